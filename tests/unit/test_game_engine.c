/* The whole engine in real time, on OpenAL's silent device,
 * driven through the hub as the screens drive it. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <unistd.h>

#include "client/app/engine.h"
#include "client/audio/tunes.h"
#include "client/play/practice.h"
#include "client/play/records.h"
#include "common/base/clock.h"
#include "common/base/embed.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "common/level/course.h"
#include "common/sim/run.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/tone_file.h"

#define PATIENCE_US (120 * US_PER_SECOND)
#define FRAME_US (50 * US_PER_MS)
#define RUN_UNTIL(condition)                                                             \
    for (int64_t deadline_us = clock_now_us() + PATIENCE_US; next_frame(), !(condition); \
         hub_wait(hub, FRAME_US))                                                        \
        if (clock_now_us() > deadline_us) fail_msg("gave up waiting for %s", #condition)

static GameConfig settings;
static Engine *engine;
static Hub *hub;
static const GameView *view;
static Error notice;

static void note(void *context, const Event *event)
{
    (void)context;
    if (event->type == NEWS_NOTICE) notice = event->error;
}

static void next_frame(void)
{
    engine_update(engine, 0);
}

static void start_engine(void)
{
    game_config_init(&settings);
    char *path = files_user_path(FOLDER_CONFIG, "tactus.ini");
    text_copy(settings.path, sizeof settings.path, path);
    assert_true(settings_load(&settings.table, files_exists(path) ? path : NULL, NULL));
    free(path);
    assert_true(settings_set(&settings.table, "game.difficulty", "hard", NULL));
    engine = engine_new(&(EngineOpts){.settings = &settings, .real_time = true});
    hub = engine_hub(engine);
    view = hub_view(hub);
    notice = (Error){0};
    hub_subscribe(hub, note, NULL);
    hub_reverse_subscribers(hub); /* the tests of the window run in the usual order */
}

static void load_file(const char *name)
{
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = name);
    RUN_UNTIL(view->song.ready);
}

static int set_up(void **state)
{
    int failed = scratch_enter(state);
    char *folder = getcwd(NULL, 0);
    setenv("XDG_DATA_HOME", folder, true);
    setenv("XDG_CONFIG_HOME", folder, true);
    free(folder);
    ToneList tones = {0};
    for (int beat = 0; beat < 9; beat++) tunes_add_sound(&tones, SOUND_CRASH, 0.1 + 0.4 * beat);
    write_tone_file("Four Bars.wav", &tones, 3.7);
    start_engine();
    return failed;
}

static int tear_down(void **state)
{
    engine_free(engine);
    return scratch_leave(state);
}

static void start_run(RunKind kind, int64_t replay_id)
{
    HUB_POST(hub, REQUEST_RUN, .run = {.kind = kind, .replay_id = replay_id});
    next_frame();
    assert_int_equal(view->run.phase, PHASE_PLAYING);
}

static void post_key(int code, bool down, int64_t clock_us)
{
    HUB_POST(hub, NEWS_INPUT, .input = {DEVICE_KEY, clock_us, code, .down = down});
}

/* Stamps a press of 10 ms on each platform ahead of time,
 * so that no load on this machine can make it late. */
static void press_every_platform(void)
{
    static const int keys[DIRECTION_COUNT] = {GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_UP, GLFW_KEY_DOWN};
    double start_ms = view->run.song_ms;
    RUN_UNTIL(view->run.song_ms > start_ms + 300);
    int64_t zero_us = 0;
    for (int64_t before_us = 0;
         clock_now_us() - before_us > 5 * US_PER_MS;) { /* again, if it was interrupted */
        before_us = clock_now_us();
        next_frame();
        zero_us = before_us - (int64_t)(view->run.song_ms * US_PER_MS);
    }
    LIST_EACH(platform, &view->run.level->objects) {
        post_key(keys[platform_direction(platform)], true, zero_us + platform->time_ms * US_PER_MS);
        post_key(keys[platform_direction(platform)], false, zero_us + (platform->time_ms + 10) * US_PER_MS);
    }
}

static void test_short_presses_count_at_their_own_time_and_the_run_is_kept(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    assert_string_equal(view->song.ref.title, "Four Bars");
    start_run(RUN_PLAYER, 0);
    size_t platforms = view->run.level->objects.count;
    assert_true(platforms >= 2);
    press_every_platform();
    RUN_UNTIL(view->run.phase == PHASE_OVER);
    assert_int_equal(view->run.results.status.grades[GRADE_PERFECT], platforms);
    assert_true(view->run.new_best);
    int64_t score = view->run.results.status.score, replay_id = view->run.replay_id;
    assert_true(records_write_replay(&view->run, "replay", NULL));
    char *replay = files_read("replay", 1 << 20, NULL, NULL);
    assert_text_has(replay, "\n10r");
    free(replay);

    /* Neither a restart of the game nor a nudge loses the best, its ghost or its replay. */
    HUB_POST(hub, REQUEST_NUDGE, .amount = 40);
    next_frame();
    engine_free(engine);
    start_engine();
    assert_int_equal(view->lists.history.count, 1);
    HUB_POST(hub, REQUEST_LOAD_SONG, .song = view->lists.history.items[0]);
    RUN_UNTIL(view->song.ready);
    assert_int_equal(view->song.best.score, score);
    start_run(RUN_PLAYER, 0);
    assert_int_equal(view->run.level->nudge_ms, 40);
    assert_non_null(view->run.ghost);
    start_run(RUN_REPLAY, replay_id);
    engine_play_until(engine, 10 * US_PER_SECOND);
    assert_int_equal(view->run.results.status.score, score);
    assert_int_equal(view->song.runs.count, 1);
}

static void test_a_replay_ends_on_its_score_however_it_is_watched(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    press_every_platform();
    HUB_POST(hub, REQUEST_SPEED, .amount = 50);
    HUB_POST(hub, REQUEST_SEEK, .amount = 3500, .on = true);
    next_frame();
    assert_true(view->run.speed_percent == 100 && view->run.phase == PHASE_PLAYING); /* not for a real run */
    RUN_UNTIL(view->run.phase == PHASE_OVER);
    int64_t score = view->run.results.status.score;
    assert_true(score > 0);

    start_run(RUN_REPLAY, view->run.replay_id);
    HUB_POST(hub, REQUEST_SEEK, .amount = INT32_MAX, .on = true);
    next_frame();
    assert_true(view->run.phase == PHASE_PAUSED && sim_status(view->run.sim).score == score);
    HUB_POST(hub, REQUEST_SEEK, .amount = 500);
    HUB_POST(hub, REQUEST_SPEED, .amount = 1000);
    next_frame();
    assert_true(view->run.song_ms == 500 && sim_status(view->run.sim).score == 0);
    assert_int_equal(view->run.speed_percent, 200);
    HUB_POST(hub, REQUEST_RESUME);
    RUN_UNTIL(view->run.phase == PHASE_OVER);
    assert_int_equal(view->run.results.status.score, score);
    assert_int_equal(view->song.runs.count, 1);
}

static void test_practice_of_the_whole_song_never_becomes_a_run(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    HUB_POST(hub, REQUEST_PRACTISE, .passage = {INT32_MIN, INT32_MAX});
    HUB_POST(hub, REQUEST_SPEED, .amount = 200);
    HUB_POST(hub, REQUEST_RESTART);
    next_frame();
    assert_int_equal(view->run.speed_percent, 100);
    press_every_platform();
    RUN_UNTIL(view->run.practice->lap_count == 1);
    assert_true(view->run.practice->laps[0].accuracy == 1 && view->run.phase == PHASE_PLAYING);
    HUB_POST(hub, REQUEST_SPEED, .amount = 50);
    HUB_POST(hub, REQUEST_RESTART);
    next_frame();
    assert_int_equal(view->run.kind, RUN_PRACTICE);
    start_run(RUN_PLAYER, 0);
    assert_true(view->run.speed_percent == 100 && !view->run.level->rules.no_fail && !view->run.ghost);
    assert_true(view->song.runs.count == 0 && sim_status(view->run.sim).score == 0);
}

static void test_a_pause_resumes_in_place_after_a_count_in(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    RUN_UNTIL(view->run.song_ms > 0);
    HUB_POST(hub, NEWS_FOCUS, .on = false);
    next_frame();
    assert_int_equal(view->run.phase, PHASE_PAUSED);
    assert_int_equal(view->run.pause_cause, PAUSE_FOCUS);
    double paused_ms = view->run.song_ms;
    HUB_POST(hub, REQUEST_RESUME);
    next_frame();
    assert_int_equal(view->run.phase, PHASE_COUNT_IN);
    assert_float_equal(view->run.count_in_ms, COUNT_IN_TICKS * COUNT_IN_TICK_MS, 0);
    RUN_UNTIL(view->run.phase != PHASE_COUNT_IN || view->run.song_ms != paused_ms);
    assert_int_not_equal(view->run.phase, PHASE_COUNT_IN);

    post_key(GLFW_KEY_EQUAL, true, clock_now_us());
    post_key(GLFW_KEY_BACKSPACE, true, clock_now_us());
    next_frame();
    assert_true(view->run.song_ms < 0);
    assert_int_equal(view->run.level->nudge_ms, 5);
}

static void test_another_detector_or_meter_loads_again_and_is_kept_for_the_song(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    double tempo_bpm = view->song.level->tempo_bpm;
    HUB_POST(hub, REQUEST_PREVIEW, .preview = {.from_s = -1, .click = true});
    HUB_POST(hub, REQUEST_FIX_SONG, .fixes = {.level = {.tempo = TEMPO_HALF}});
    next_frame();
    assert_float_equal(view->song.level->tempo_bpm, tempo_bpm / 2, 0.1);
    assert_true(view->preview.playing);
    HUB_POST(hub, REQUEST_FIX_SONG, .fixes = {.meter = "3"});
    RUN_UNTIL(view->song.ready);
    assert_int_equal(view->song.timeline->meter, 3);
    HUB_POST(hub, REQUEST_FIX_SONG, .fixes = {.detector = "grid"});
    RUN_UNTIL(view->song.ready);
    assert_string_equal(view->song.timeline->analyzer.detector, "grid");
    assert_false(view->preview.playing);
    load_file("Four Bars.wav");
    assert_string_equal(view->song.timeline->analyzer.detector, "grid");
}

static void test_a_song_known_from_a_server_plays_from_the_players_own_file(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    SongRef song = view->song.ref;
    text_copy(song.id, sizeof song.id, "archive-gone");
    HUB_POST(hub, REQUEST_LOAD_SONG, .song = song);
    RUN_UNTIL(view->song.ready || view->loading.stage == LOAD_FAILED);
    assert_int_equal(view->loading.stage, LOAD_DONE);
}

static void test_only_what_the_player_changed_is_saved(void **state)
{
    (void)state;
    HUB_POST(hub, REQUEST_SET_SETTING, .setting = {"audio.offset"}, .text = "650");
    HUB_POST(hub, REQUEST_SET_SETTING, .setting = {"look.glow", .trial = true}, .text = "2");
    HUB_POST(hub, REQUEST_SET_SETTING, .setting = {"net.server"}, .text = "https://host/");
    next_frame();
    assert_text_has(notice.msg, "no token");
    RUN_UNTIL(files_exists(settings.path));
    char *saved = files_read(settings.path, 1 << 20, NULL, NULL);
    assert_text_has(saved, "offset = 650");
    assert_false(strstr(saved, "difficulty") || strstr(saved, "server") || strstr(saved, "glow"));
    free(saved);
    HUB_POST(hub, REQUEST_SAVE_TRIALS);
    next_frame();
    engine_free(engine);
    start_engine();
    assert_float_equal(settings.video.glow, 2, 0);
}

static void test_leaving_at_any_step_of_a_load_leaves_nothing_behind(void **state)
{
    (void)state;
    for (int frames = 0; frames < 4; frames++) {
        HUB_POST(hub, REQUEST_LOAD_FILE, .text = "Four Bars.wav");
        for (int i = 0; i < frames; i++, hub_wait(hub, FRAME_US)) next_frame();
        HUB_POST(hub, REQUEST_RUN);
        HUB_POST(hub, REQUEST_CLOSE_SONG);
        next_frame();
        assert_int_equal(view->loading.stage, LOAD_IDLE);
        assert_int_equal(view->run.phase, PHASE_NONE);
        assert_false(view->song.ready);
    }
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "Four Bars.wav");
    next_frame();
}

EMBED(first_store, "tests/data/game-1/player.sqlite");
EMBED(first_song, "tests/data/game-1/drive.mp3");

static void retag(const char *from, const char *to)
{
    const char *const argv[] = {"ffmpeg", "-v",        "error",           "-i", from, "-c",
                                "copy",   "-metadata", "genre=Synthwave", to,   NULL};
    Process ffmpeg;
    assert_true(process_start(&ffmpeg, &(ProcessOpts){.argv = argv}, NULL));
    assert_int_equal(process_wait(&ffmpeg), 0);
}

static void test_an_older_course_stays_playable_through_an_upgrade_and_a_retag(void **state)
{
    (void)state;
    engine_free(engine);
    assert_true(files_write_atomic("tactus/player.sqlite", first_store, EMBED_SIZE(first_store), 0600, NULL));
    assert_true(files_write_atomic("old.mp3", first_song, EMBED_SIZE(first_song), 0600, NULL));
    retag("old.mp3", "new.mp3");
    start_engine();
    settings.game.difficulty = DIFFICULTY_NORMAL;
    load_file("old.mp3");
    load_file("new.mp3");
    assert_true(view->song.ref.favourite);
    assert_int_equal(view->song.fixes.level.nudge_ms, 10);
    assert_int_equal(view->song.runs.count, 1);
    PastRun old = view->song.runs.items[0];
    assert_int_equal(old.score, 132);

    /* Whatever the composer makes of this song now, another tempo is another course. */
    HUB_POST(hub, REQUEST_FIX_SONG, .fixes = {.level = {TEMPO_HALF, .nudge_ms = 10}});
    next_frame();
    assert_int_equal(view->song.best.id, 0);
    assert_true(view->song.runs.items[0].on_other_course);
    start_run(RUN_PLAYER, 0);
    assert_null(view->run.ghost);

    char watched[COURSE_ID_SIZE], played[COURSE_ID_SIZE];
    start_run(RUN_REPLAY, old.id);
    course_identify(view->run.level, watched);
    start_run(RUN_PLAYER, old.id);
    course_identify(view->run.level, played);
    assert_string_equal(played, watched);
    assert_int_equal(view->run.level->nudge_ms, 10);
    assert_non_null(view->run.ghost);
    press_every_platform();
    next_frame();
    engine_play_until(engine, 20 * US_PER_SECOND);
    assert_int_equal(view->run.previous_best, 132);
    assert_true(view->run.new_best);
    assert_int_equal(view->song.runs.items[0].score, view->run.results.status.score);
    assert_int_equal(view->song.best.id, 0);
}

static void test_the_chosen_world_is_kept_for_the_song_and_changes_no_course(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    char before[COURSE_ID_SIZE], after[COURSE_ID_SIZE];
    course_identify(view->song.level, before);
    WorldId other = (view->song.level->look.world + 1) % WORLD_COUNT;
    SongFixes fixes = {0};
    text_copy(fixes.world, sizeof fixes.world, world_names[other]);
    HUB_POST(hub, REQUEST_FIX_SONG, .fixes = fixes);
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    assert_int_equal(view->run.level->look.world, other);
    course_identify(view->run.level, after);
    assert_string_equal(after, before);
}

static void test_a_lesson_is_repeated_when_nothing_was_pressed(void **state)
{
    (void)state;
    start_run(RUN_TUTORIAL, 0);
    const LevelPrompt *lesson = view->run.level->prompts.items;
    for (; !lesson->directions; lesson++) engine_play_until(engine, lesson->end_ms * US_PER_MS);
    engine_play_until(engine, lesson->end_ms * US_PER_MS);
    assert_int_equal(view->run.lesson_repeats, 1);
    assert_float_equal(view->run.song_ms, lesson->start_ms, 0);
    RUN_UNTIL(view->run.song_ms > lesson->start_ms + 100);
    assert_true(view->run.song_ms < lesson->end_ms);
}

static void test_no_music_is_lost_to_a_slow_first_frame(void **state)
{
    (void)state;
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    double start_ms = view->run.song_ms;
    clock_sleep_us(US_PER_SECOND); /* the frame */
    next_frame();
    assert_float_equal(view->run.song_ms, start_ms, 200);
}

static void test_presses_that_arrive_after_their_frame_keep_their_times(void **state)
{
    (void)state;
    enum { LATE_MS = 25 };
    load_file("Four Bars.wav");
    start_run(RUN_PLAYER, 0);
    double pressed_ms = 0;
    for (int press = 0; press < 2; press++) { /* the first shows how late they come */
        RUN_UNTIL(view->run.song_ms > pressed_ms + 200);
        int64_t frame_us = 0;
        while (clock_now_us() - frame_us > 3 * US_PER_MS) {
            frame_us = clock_now_us();
            next_frame();
        }
        pressed_ms = view->run.song_ms - LATE_MS;
        post_key(GLFW_KEY_DOWN, true, frame_us - LATE_MS * US_PER_MS);
        post_key(GLFW_KEY_DOWN, false, frame_us - LATE_MS * US_PER_MS);
        next_frame();
    }
    const Sim *sim = view->run.sim;
    assert_float_equal(sim->log.items[sim->log.count - 1].tick, pressed_ms, 6);
}

static void count_and_leave(void *context, const Event *event)
{
    (void)event;
    ++*(int *)context;
    hub_unsubscribe(hub, context);
}

static void test_a_handler_may_unsubscribe_while_it_is_called(void **state)
{
    (void)state;
    int first = 0, second = 0;
    hub_subscribe(hub, count_and_leave, &first);
    hub_subscribe(hub, count_and_leave, &second);
    for (int i = 0; i < 3; i++) HUB_POST(hub, REQUEST_STOP_PREVIEW);
    next_frame();
    assert_true(first == 1 && second == 1);
}

#define engine_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    setenv("ALSOFT_DRIVERS", "null", true);
    const struct CMUnitTest tests[] = {
        engine_test(test_short_presses_count_at_their_own_time_and_the_run_is_kept),
        engine_test(test_a_replay_ends_on_its_score_however_it_is_watched),
        engine_test(test_practice_of_the_whole_song_never_becomes_a_run),
        engine_test(test_a_pause_resumes_in_place_after_a_count_in),
        engine_test(test_another_detector_or_meter_loads_again_and_is_kept_for_the_song),
        engine_test(test_a_song_known_from_a_server_plays_from_the_players_own_file),
        engine_test(test_an_older_course_stays_playable_through_an_upgrade_and_a_retag),
        engine_test(test_a_handler_may_unsubscribe_while_it_is_called),
        engine_test(test_the_chosen_world_is_kept_for_the_song_and_changes_no_course),
        engine_test(test_a_lesson_is_repeated_when_nothing_was_pressed),
        engine_test(test_no_music_is_lost_to_a_slow_first_frame),
        engine_test(test_presses_that_arrive_after_their_frame_keep_their_times),
        engine_test(test_only_what_the_player_changed_is_saved),
        engine_test(test_leaving_at_any_step_of_a_load_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
