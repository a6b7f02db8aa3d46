#include "client/app/frames.h"

#include <math.h>
#include <stdio.h>

#include "client/app/adaptive_quality.h"
#include "client/app/frame_log.h"
#include "client/app/shader_warmup.h"
#include "client/platform/window.h"
#include "client/render/gl.h"
#include "client/render/renderer.h"
#include "client/render/screenshot.h"
#include "client/screens/screens.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

#define SCREENSHOT_STEP_US (50 * US_PER_MS)
#define SCREENSHOT_SETTLE_US US_PER_SECOND /* for which the screens are drawn beforehand, as they animate */
#define WARM_UP_S 0.25                     /* about what one world takes on a software renderer */

enum { SYNC_MARKER_PX = 48, SYNC_MARKER_MS = 50 };

typedef struct {
    Engine *engine;
    LaunchRequest *launch;
    const GameConfig *settings;
    GameView *view;
    Renderer *renderer;
    Screens *screens;
    FILE *log;
    AdaptiveQuality quality; /* in a browser, whose player may have any device and no wish to tune it */
    int64_t engine_cpu_us, draw_cpu_us; /* of the last frame */
    bool has_shown, warmed_up[MODE_COUNT][WORLD_COUNT];
    int cover_serial; /* of the cover that the renderer has; 0 for none */
    bool quitting;
    Error error; /* of a screenshot */
} Frames;

static void handle(void *context, const Event *event)
{
    Frames *frames = context;
    frame_log_event(frames->log, event);
    if (event->type == REQUEST_QUIT) frames->quitting = true;
}

static void update_cover(Frames *frames)
{
    const GameView *game = frames->view;
    bool in_lesson = game->run.phase != PHASE_NONE && game->run.kind == RUN_TUTORIAL;
    int serial = game->song.ready && game->song.cover.rgba && !in_lesson ? game->song.cover_serial : 0;
    if (serial != frames->cover_serial)
        renderer_set_cover(frames->renderer, serial ? &game->song.cover : NULL);
    frames->cover_serial = serial;
}

static bool download_leaves_time(const LoadingView *loading)
{
    double bytes_left = (double)(loading->total_bytes - loading->done_bytes);
    return loading->stage == LOAD_DOWNLOADING && loading->bytes_per_s > 0 &&
           bytes_left > loading->bytes_per_s * WARM_UP_S;
}

/* A song's world is known only after its last byte, so a slow download is used to get every world ready. */
static void warm_up_a_world(Frames *frames, const RenderView *view, const Look *look)
{
    bool *warmed_up = frames->warmed_up[frames->settings->game.mode];
    WorldId world = look ? look->world : 0;
    if (!look && download_leaves_time(&frames->view->loading))
        while (warmed_up[world] && world + 1 < WORLD_COUNT) world++;
    if (warmed_up[world]) return;
    shader_warmup_draw(frames->renderer, view, frames->settings, world, look ? look->seed : 0);
    warmed_up[world] = true;
}

/* So that the next song of a queue does not wait for its shaders. */
static void warm_up_ahead(Frames *frames, const RenderView *view)
{
    const Timeline *timeline = frames->view->ahead.timeline;
    if (timeline) warm_up_a_world(frames, view, &(Look){.world = world_for(song_traits(timeline))});
}

static void draw_scene(Frames *frames, int64_t clock_us)
{
    const RunView *run = &frames->view->run;
    if (frames->view->in_browser)
        adaptive_quality_note_frame(&frames->quality, clock_us, frames->settings->game.fps_limit,
                                    run->phase != PHASE_PLAYING);
    VideoSettings video = adaptive_quality_apply(&frames->quality, frames->settings->video);
    RenderView view = {frames->view->width_px, frames->view->height_px, &video};
    const Look *look = screens_backdrop_look(frames->screens);
    if (run->phase == PHASE_NONE && frames->has_shown) warm_up_a_world(frames, &view, look);
    if (run->phase == PHASE_OVER && screens_want_backdrop(frames->screens)) warm_up_ahead(frames, &view);
    update_cover(frames);
    double clock_s = (double)clock_us / US_PER_SECOND;
    if (!screens_want_backdrop(frames->screens))
        renderer_draw_play(frames->renderer, &view,
                           &(RenderPlay){run->level, run->sim, run->ghost, run->song_ms});
    else if (look)
        renderer_draw_song_backdrop(frames->renderer, &view, look, clock_s);
    else
        renderer_draw_backdrop(frames->renderer, &view, clock_s);
}

/* Lit for as long before the beat as after, so that the middle of the blink is the beat at any frame rate. */
static void draw_sync_marker(const GameView *view)
{
    const RunView *run = &view->run;
    size_t beat = level_beat_from(run->level, run->song_ms - SYNC_MARKER_MS);
    float lit = beat < run->level->beats.count &&
                run->level->beats.items[beat].time_ms < run->song_ms + SYNC_MARKER_MS;
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, view->height_px - SYNC_MARKER_PX, SYNC_MARKER_PX, SYNC_MARKER_PX);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){lit, lit, lit, 1});
    glDisable(GL_SCISSOR_TEST);
}

static void draw_screens(Frames *frames, int64_t clock_us)
{
    const GameView *view = frames->view;
    screens_draw(frames->screens, view->width_px, view->height_px, clock_us);
    if (frames->settings->game.sync_marker && view->run.phase == PHASE_PLAYING) draw_sync_marker(view);
}

/* Advances the game by one frame, and draws it. It waits for nothing. */
static bool advance_frame(void *context, int64_t clock_us, int64_t lead_us)
{
    Frames *frames = context;
    int64_t start_cpu_us = clock_thread_cpu_us();
    engine_update(frames->engine, lead_us);
    frames->engine_cpu_us = clock_thread_cpu_us() - start_cpu_us;
    draw_scene(frames, clock_us);
    draw_screens(frames, clock_us);
    frames->draw_cpu_us = clock_thread_cpu_us() - start_cpu_us - frames->engine_cpu_us;
    return !frames->quitting;
}

static void note_shown(void *context)
{
    Frames *frames = context;
    frames->has_shown = true;
    frame_log_frame(frames->log, frames->view, frames->engine_cpu_us, frames->draw_cpu_us);
}

/* So that a hit sounds, and a load takes its next step, without waiting for a frame. */
static void update_between_frames(void *context)
{
    Frames *frames = context;
    engine_update(frames->engine, 0);
}

static bool take_screenshot(Frames *frames, const Command *command, Error *err)
{
    const GameView *view = frames->view;
    if (!launch_wait(frames->launch, frames->engine, err)) return false;
    double length_s = view->run.level->duration_ms / 1000.0;
    if (command->screenshot_s > length_s)
        return error_set(err, ERROR_INVALID, "there is no moment %g s in a song of %.1f s",
                         command->screenshot_s, length_s);
    int64_t moment_us = llround(command->screenshot_s * US_PER_SECOND);
    int64_t steps = (moment_us - (int64_t)(view->run.song_ms * US_PER_MS)) / SCREENSHOT_STEP_US;
    int64_t clock_us = 0;
    for (int64_t left = steps; left >= 0; left--) {
        engine_play_until(frames->engine, moment_us - left * SCREENSHOT_STEP_US);
        clock_us += SCREENSHOT_STEP_US;
        if (left == 0) draw_scene(frames, clock_us);
        if (left * SCREENSHOT_STEP_US <= SCREENSHOT_SETTLE_US) draw_screens(frames, clock_us);
    }
    return screenshot_save(command->screenshot_path, view->width_px, view->height_px, err);
}

/* Takes the place of advance_frame for --screenshot, whose only frame waits for the song. */
static bool screenshot_frame(void *context, int64_t clock_us, int64_t lead_us)
{
    (void)clock_us, (void)lead_us;
    Frames *frames = context;
    take_screenshot(frames, frames->launch->command, &frames->error);
    return false;
}

static bool start(void *context, Error *err)
{
    Frames *frames = context;
    Hub *hub = engine_hub(frames->engine);
    const char *log_path = frames->settings->game.frame_log;
    if (log_path[0] && !(frames->log = fopen(log_path, "we")))
        return error_set_errno(err, "cannot write %s", log_path);
    if (frames->log) setlinebuf(frames->log);
    hub_subscribe(hub, handle, frames);
    frames->renderer = renderer_new(err);
    if (frames->renderer) frames->screens = screens_new(&(ScreensOpts){hub, frames->settings}, err);
    return frames->screens != NULL;
}

static bool renew_graphics(void *context, Error *err)
{
    Frames *frames = context;
    renderer_free(frames->renderer);
    frames->renderer = renderer_new(err);
    return frames->renderer && screens_renew_graphics(frames->screens, err);
}

static void stop(void *context)
{
    Frames *frames = context;
    hub_unsubscribe(engine_hub(frames->engine), frames);
    screens_free(frames->screens);
    renderer_free(frames->renderer);
    if (frames->log) fclose(frames->log);
}

bool frames_run(Engine *engine, LaunchRequest *launch, const GameConfig *settings, Error *err)
{
    Hub *hub = engine_hub(engine);
    Frames frames = {.engine = engine, .launch = launch, .settings = settings, .view = hub_view(hub)};
    bool for_screenshot = launch->command->output == OUTPUT_SCREENSHOT;
    WindowOpts opts = {.hub = hub,
                       .settings = &settings->game,
                       .for_screenshot = for_screenshot,
                       .start = start,
                       .frame = for_screenshot ? screenshot_frame : advance_frame,
                       .shown = note_shown,
                       .between = update_between_frames,
                       .renew_graphics = renew_graphics,
                       .stop = stop,
                       .context = &frames};
    if (!window_run(&opts, err)) return false;
    *err = frames.error;
    return err->code == ERROR_NONE;
}
