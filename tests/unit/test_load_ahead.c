/* Loading the next song beside the loaded one, through the hub. */
#include <unistd.h>

#include "client/app/engine.h"
#include "client/audio/tunes.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/tone_file.h"

#define PATIENCE_US (120 * US_PER_SECOND)
#define RUN_UNTIL(condition)                                                                         \
    for (int64_t deadline_us = clock_now_us() + PATIENCE_US; engine_update(engine, 0), !(condition); \
         hub_wait(hub, 10 * US_PER_MS))                                                              \
        if (clock_now_us() > deadline_us) fail_msg("gave up waiting for %s", #condition)

static GameConfig settings;
static Engine *engine;
static Hub *hub;
static const GameView *view;
static int heard[EVENT_TYPE_COUNT];

static void count(void *context, const Event *event)
{
    (void)context;
    heard[event->type]++;
}

static void write_song(const char *path, double seconds)
{
    ToneList tones = {0};
    for (int beat = 0; beat < 2 * seconds; beat++) tunes_add_sound(&tones, SOUND_CRASH, 0.1 + 0.4 * beat);
    write_tone_file(path, &tones, seconds);
}

static int load_first_song(void **state)
{
    int failed = scratch_enter(state);
    char *folder = getcwd(NULL, 0);
    setenv("XDG_DATA_HOME", folder, true);
    setenv("XDG_CONFIG_HOME", folder, true);
    free(folder);
    write_song("first.wav", 3);
    write_song("next.wav", 4);
    game_config_init(&settings);
    engine = engine_new(&(EngineOpts){.settings = &settings});
    hub = engine_hub(engine);
    view = hub_view(hub);
    hub_subscribe(hub, count, NULL);
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "first.wav");
    RUN_UNTIL(view->song.ready);
    memset(heard, 0, sizeof heard);
    return failed;
}

static int stop_engine(void **state)
{
    engine_free(engine);
    return scratch_leave(state);
}

static void test_a_song_loaded_ahead_is_ready_in_the_same_frame(void **state)
{
    (void)state;
    HUB_POST(hub, REQUEST_LOAD_AHEAD, .text = "next.wav");
    RUN_UNTIL(view->ahead.timeline);
    assert_string_equal(view->song.ref.title, "first");
    assert_int_equal(heard[NEWS_LOAD_STARTED] + heard[NEWS_SONG_READY], 0);
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "./next.wav");
    hub_dispatch(hub);
    assert_true(view->song.ready && view->song.timeline->duration == 4);
    assert_true(heard[NEWS_LOAD_STARTED] == 1 && heard[NEWS_SONG_READY] == 1);
    assert_null(view->ahead.timeline);
}

static void test_a_failure_ahead_is_silent_and_not_kept(void **state)
{
    (void)state;
    HUB_POST(hub, REQUEST_LOAD_AHEAD, .text = "late.wav");
    RUN_UNTIL(view->ahead.loading.stage == LOAD_FAILED);
    assert_true(view->song.ready && !heard[NEWS_LOAD_FAILED]);
    write_song("late.wav", 2);
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "late.wav");
    RUN_UNTIL(heard[NEWS_SONG_READY]);
    assert_string_equal(view->song.ref.title, "late");
}

static void test_a_song_ahead_follows_the_settings_and_gives_way(void **state)
{
    (void)state;
    HUB_POST(hub, REQUEST_LOAD_AHEAD, .text = "next.wav");
    RUN_UNTIL(view->ahead.timeline);
    HUB_POST(hub, REQUEST_SET_SETTING, .setting = {"detector", .trial = true}, .text = "flux");
    RUN_UNTIL(view->ahead.timeline && text_equal(view->ahead.timeline->analyzer.detector, "flux"));
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "first.wav");
    RUN_UNTIL(heard[NEWS_SONG_READY]);
    assert_true(view->song.timeline->duration == 3 && view->ahead.loading.stage == LOAD_IDLE);
}

static void test_dropped_songs_that_come_late_do_not_end_the_chosen_one(void **state)
{
    (void)state;
    HUB_POST(hub, REQUEST_OPEN_PATHS, .text = "first.wav\nnext.wav");
    HUB_POST(hub, REQUEST_LOAD_FILE, .text = "next.wav");
    RUN_UNTIL(heard[NEWS_SONG_READY]);
    assert_string_equal(view->song.ref.title, "next");
    assert_int_equal(view->queue.songs.count, 0);
}

#define LOADED_TEST(test) cmocka_unit_test_setup_teardown(test, load_first_song, stop_engine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOADED_TEST(test_a_song_loaded_ahead_is_ready_in_the_same_frame),
        LOADED_TEST(test_a_failure_ahead_is_silent_and_not_kept),
        LOADED_TEST(test_a_song_ahead_follows_the_settings_and_gives_way),
        LOADED_TEST(test_dropped_songs_that_come_late_do_not_end_the_chosen_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
