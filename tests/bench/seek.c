/* Seeks about in the bot's run of each file given, with the game's own sound, simulation and renderer. The
 * level is made up, since analysing hours of audio would take far longer than the rest. Prints a JSON line a
 * file. */
#include "client/render/gl.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "client/play/run.h"
#include "client/render/renderer.h"
#include "common/audio/decoder.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/level/scramble.h"
#include "tests/unit/support/made_up_song.h"

enum { SEEKS = 15, WIDTH_PX = 1280, HEIGHT_PX = 720, COMPARED_FRAMES = 8192 };

typedef struct {
    GameConfig settings;
    Hub *hub;
    GameView *view;
    Audio *audio;
    Run *run;
    Renderer *renderer;
    clock_t most_cpu; /* that a seek took on all threads, before its frame */
} Bench;

static double ms_since(int64_t start_us)
{
    return (double)(clock_now_us() - start_us) / US_PER_MS;
}

static void update(Bench *bench)
{
    hub_wait(bench->hub, US_PER_MS);
    hub_dispatch(bench->hub);
    audio_update(bench->audio, clock_now_us());
    run_update(bench->run, 0);
}

static void draw(Bench *bench)
{
    const RunView *run = &bench->view->run;
    renderer_draw_play(bench->renderer, &(RenderView){WIDTH_PX, HEIGHT_PX, &bench->settings.video},
                       &(RenderPlay){.level = run->level, .sim = run->sim, .song_ms = run->song_ms});
    glFinish();
}

/* Until the music plays from there, and a frame has been drawn that follows it. */
static double time_seek_ms(Bench *bench, int song_ms)
{
    int64_t start_us = clock_now_us();
    clock_t start_cpu = clock();
    HUB_POST(bench->hub, REQUEST_SEEK, .amount = song_ms);
    do update(bench);
    while (!bench->view->music_zero_us && bench->view->run.phase == PHASE_PLAYING);
    clock_t spent_cpu = clock() - start_cpu;
    bench->most_cpu = MAX(bench->most_cpu, spent_cpu);
    draw(bench);
    bool is_there =
        bench->view->run.phase == PHASE_PLAYING && fabs(bench->view->run.song_ms - song_ms) < 1000;
    return is_there ? ms_since(start_us) : INFINITY;
}

/* Returns how long the seek took. */
static double read_at(SongBytes *bytes, const SeekIndex *index, double song_s, float *stereo)
{
    AudioInput input = song_bytes_input(bytes, NULL);
    Decoder *decoder = memory_require(decoder_new(&input, NULL));
    decoder_use_index(decoder, index);
    int64_t start_us = clock_now_us();
    bool ok = decoder_seek(decoder, llround(song_s * decoder_format(decoder).rate_hz), NULL) &&
              decoder_read_stereo(decoder, stereo, COMPARED_FRAMES, NULL) == COMPARED_FRAMES;
    decoder_free(decoder);
    audio_input_close(&input);
    return ok ? ms_since(start_us) : INFINITY;
}

/* How many frames the second lies from the first, by the best fit. Codecs that invent noise never match
 * exactly. */
static int frames_out(const float *wanted, const float *found)
{
    enum { REACH = COMPARED_FRAMES / 3 };
    int best = REACH;
    double least = INFINITY;
    for (int shift = -REACH; shift <= REACH; shift++) {
        double error = 0;
        for (ptrdiff_t i = REACH; i < COMPARED_FRAMES - REACH; i++)
            error += fabsf(wanted[2 * i] - found[2 * (i + shift)]);
        if (error < least || (error == least && shift == 0)) least = error, best = shift;
    }
    return best;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(Bench *bench, const char *path)
{
    static float walked[2 * COMPARED_FRAMES], jumped[2 * COMPARED_FRAMES];
    SongView *song = &bench->view->song;
    song->bytes = memory_require(song_bytes_open(path, NULL));
    int64_t start_us = clock_now_us();
    do update(bench);
    while (audio_seek_index(bench->audio)->count == 0 && ms_since(start_us) < 120000);
    double index_ms = ms_since(start_us), seeks_ms[SEEKS], middle_s = song->level->duration_ms / 1900.0;
    HUB_POST(bench->hub, REQUEST_RUN, .run = {.kind = RUN_AUTOPLAY});
    do update(bench);
    while (bench->view->run.song_ms < -400);
    draw(bench);
    bench->most_cpu = 0;
    for (uint32_t i = 0; i < SEEKS; i++)
        seeks_ms[i] =
            time_seek_ms(bench, i ? (int)(scramble(3, i) % (uint32_t)(song->level->duration_ms - 5000))
                                  : song->level->duration_ms - 5000);
    HUB_POST(bench->hub, REQUEST_END_RUN);
    update(bench);
    qsort(seeks_ms, SEEKS, sizeof *seeks_ms, by_value);
    double walk_ms = read_at(song->bytes, NULL, middle_s, walked);
    read_at(song->bytes, audio_seek_index(bench->audio), middle_s, jumped);
    printf("{\"index_ms\": %.0f, \"median_ms\": %.1f, \"worst_ms\": %.1f, \"walk_ms\": %.0f, \"frames_out\": "
           "%d, \"cpu_ms\": %.1f}\n",
           index_ms, seeks_ms[SEEKS / 2], seeks_ms[SEEKS - 1], walk_ms, frames_out(walked, jumped),
           1000.0 * (double)bench->most_cpu / CLOCKS_PER_SEC);
    fflush(stdout);
    song_bytes_drop(song->bytes);
}

static bool open_window(Error *err)
{
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(WIDTH_PX, HEIGHT_PX, "seek", NULL, NULL) : NULL;
    glfwMakeContextCurrent(window);
    return (window && gladLoadGL(glfwGetProcAddress)) || error_set(err, ERROR_DEVICE, "cannot open a window");
}

int main(int argc, char **argv)
{
    static Bench bench;
    game_config_init(&bench.settings);
    bench.settings.game.mode = MODE_ROAD; /* whose simulation costs more */
    settings_set(&bench.settings.table, "video.quality", "low", NULL);
    Error error = {ERROR_USAGE, "usage: seek SECONDS FILE..."};
    Timeline timeline = made_up_random_song(1, argc > 2 ? strtod(argv[1], NULL) : 1);
    Level level = {0};
    if (argc < 3 || !open_window(&error) || !(bench.renderer = renderer_new(&error)) ||
        !level_build(&timeline, &(LevelOpts){.mode = MODE_ROAD}, &bench.settings.level, &level, &error)) {
        fprintf(stderr, "%s\n", error.msg);
        return 1;
    }
    bench.view = hub_view(bench.hub = hub_new());
    bench.view->song = (SongView){.ready = true, .timeline = &timeline, .level = &level};
    bench.audio = audio_new(bench.hub, &bench.settings.game);
    bench.run = run_new(&(RunOpts){.hub = bench.hub, .audio = bench.audio, .settings = &bench.settings});
    for (int i = 2; i < argc; i++) measure(&bench, argv[i]);
    run_free(bench.run);
    audio_free(bench.audio);
    hub_free(bench.hub);
    renderer_free(bench.renderer);
    level_release(&level);
    timeline_release(&timeline);
    return 0;
}
