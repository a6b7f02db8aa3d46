/* One run has one score: at any frame rate, across a sync nudge, and read back from a replay. */
#include <math.h>

#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/level/scramble.h"
#include "common/sim/replay.h"
#include "tests/unit/support/playing.h"

typedef LIST(Input) Inputs;

static Level short_level(LevelMode mode, int nudge_ms)
{
    Timeline song = made_up_pop_song(240);
    Level level = level_of(&song, (LevelOpts){mode, DIFFICULTY_EXPERT, .fixes.nudge_ms = nudge_ms});
    level.rules.no_fail = 1;
    timeline_release(&song);
    return level;
}

/* A fallible player: presses 10 ms long and up to 100 ms off, and on the road a trembling mouse. */
static Inputs sloppy_inputs(const Level *level)
{
    Inputs inputs = {0};
    int64_t song_us = 0;
    LIST_EACH(object, &level->objects) {
        int64_t pressed_us =
            (int64_t)object->time_ms * 1000 - 100000 + scramble(1, (uint32_t)object->time_ms) % 200000;
        for (; level->mode == MODE_ROAD && song_us < pressed_us; song_us += 3777)
            LIST_PUSH(&inputs,
                      (Input){song_us, INPUT_STEER, object->lane * 700 + (int)(song_us % 301) - 150});
        song_us = MAX(song_us, pressed_us);
        if (object->kind != OBJECT_PLATFORM && object->kind != OBJECT_WALL && object->kind != OBJECT_RAMP)
            continue;
        LIST_PUSH(&inputs, (Input){song_us, INPUT_PRESS, (int)platform_direction(object)});
        song_us += 10000;
        LIST_PUSH(&inputs, (Input){song_us, INPUT_RELEASE, (int)platform_direction(object)});
    }
    return inputs;
}

/* As the game does: each frame hands over what has happened, then advances. */
static void play_frames(Sim *sim, const Inputs *inputs, double frames_a_second)
{
    size_t next = 0;
    for (int frame = 0; sim_status(sim).state == SIM_PLAYING; frame++) {
        int64_t song_us = (int64_t)(frame * 1e6 / frames_a_second);
        while (next < inputs->count && inputs->items[next].song_us <= song_us)
            sim_input(sim, inputs->items[next++]);
        sim_advance(sim, song_us);
    }
}

static void assert_same_run(const Level *level, const Sim *a, const Sim *b)
{
    assert_int_equal(sim_status(a).score, sim_status(b).score);
    for (size_t i = 0; i < level->objects.count; i++) {
        assert_int_equal(sim_outcome(a, i).grade, sim_outcome(b, i).grade);
        assert_int_equal(sim_outcome(a, i).error_ms, sim_outcome(b, i).error_ms);
    }
}

static void assert_replay_gives(const char *replay, size_t size, double frames_a_second, const Sim *original)
{
    Level level;
    Sim *sim = replay_load(replay, size, &level, NULL);
    assert_non_null(sim);
    play_frames(sim, &(Inputs){0}, frames_a_second);
    assert_same_run(&level, sim, original);
    sim_free(sim);
    level_release(&level);
}

static void one_score_at_fifty_frame_rates(void **state)
{
    (void)state;
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        Level level = short_level(mode, 0);
        Inputs inputs = sloppy_inputs(&level);
        Sim *original = sim_new(&level), *live = sim_new(&level);
        play_frames(original, &inputs, 60);
        assert_true(sim_status(original).hits > 100 && sim_status(original).accuracy < 1);
        size_t size;
        char *replay = replay_save(&level, original, &size);
        for (int i = 0; i < 50; i++) {
            double frames_a_second = 15 * pow(1000.0 / 15, i / 49.0);
            sim_restart(live);
            play_frames(live, &inputs, frames_a_second);
            assert_same_run(&level, live, original);
            assert_replay_gives(replay, size, frames_a_second, original);
        }
        free(replay);
        sim_free(live);
        sim_free(original);
        LIST_RELEASE(&inputs);
        level_release(&level);
    }
}

static void a_nudge_in_mid_run_keeps_the_run_and_its_replay(void **state)
{
    (void)state;
    enum { NUDGE_MS = -120 };
    Level before = short_level(MODE_TUNNEL, 0), after = short_level(MODE_TUNNEL, NUDGE_MS);
    assert_int_equal(after.objects.count, before.objects.count);
    Sim *sim = sim_new(&before);
    for (size_t i = 0; i < before.objects.count; i++) {
        if (i == 60) sim_set_nudge(sim, NUDGE_MS);
        const LevelObject *platform = &(i < 60 ? &before : &after)->objects.items[i];
        assert_int_equal(after.objects.items[i].time_ms - before.objects.items[i].time_ms, NUDGE_MS);
        send_input(sim, platform->time_ms, INPUT_PRESS, (int)platform_direction(platform));
        play_through(sim, platform->time_ms);
        assert_int_equal(sim_outcome(sim, i).judged_ms, platform->time_ms);
    }
    sim_finish(sim);
    assert_int_equal(sim_status(sim).grades[GRADE_PERFECT], before.objects.count);
    size_t size;
    char *replay = replay_save(&after, sim, &size);
    assert_replay_gives(replay, size, 60, sim);
    free(replay);
    sim_free(sim);
    level_release(&before);
    level_release(&after);
}

static void a_flood_of_input_neither_grows_the_run_nor_breaks_its_replay(void **state)
{
    (void)state;
    Level level = tutorial_level(MODE_ROAD);
    Sim *sim = sim_new(&level);
    for (int32_t song_ms = 0; song_ms < level.duration_ms; song_ms++) {
        send_input(sim, song_ms - 5, (InputKind)(song_ms % INPUT_KIND_COUNT), song_ms % 5);
        play_through(sim, song_ms);
    }
    sim_finish(sim);
    size_t size;
    char *replay = replay_save(&level, sim, &size);
    assert_true(size < 100000);
    assert_replay_gives(replay, size, 60, sim);
    free(replay);
    sim_free(sim);
    level_release(&level);
}

static void assert_refused(const char *bytes, size_t size, ErrorCode code, const char *cause)
{
    Level level = {0};
    Error err = {0};
    assert_null(replay_load(bytes, size, &level, &err));
    assert_int_equal(err.code, code);
    if (!strstr(err.msg, cause)) fail_msg("\"%s\" does not say \"%s\"", err.msg, cause);
}

static void a_bad_replay_is_refused_with_its_cause(void **state)
{
    (void)state;
    size_t size;
    char *replay = files_read("tests/fuzz/seeds/replay/road.replay", 1 << 20, &size, NULL);
    assert_non_null(replay);
    assert_refused("ID3", 3, ERROR_INVALID, "not a Tactus replay");
    assert_refused("tactus-replay 3\n", 16, ERROR_VERSION, "version 3");
    assert_refused(replay, 500, ERROR_DAMAGED, "cut short");
    assert_refused(replay, size - 2, ERROR_DAMAGED, "cut short");
    strstr(replay, "\"lane\":0")[7] = '7';
    assert_refused(replay, size, ERROR_DAMAGED, "\"lane\"");
    strstr(replay, "\"version\":1")[10] = '9';
    assert_refused(replay, size, ERROR_VERSION, "version 9");
    free(replay);
}

/* If this fails, a change of the rules has rescored every replay that players have kept. */
static void replays_of_version_1_keep_their_scores(void **state)
{
    (void)state;
    const char *paths[] = {"tests/fuzz/seeds/replay/tunnel.replay", "tests/fuzz/seeds/replay/road.replay"};
    const int64_t scores[] = {8310, 2948};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        char *replay = files_read(paths[i], 1 << 20, &size, NULL);
        assert_non_null(replay);
        Level level;
        Sim *sim = replay_load(replay, size, &level, NULL);
        assert_non_null(sim);
        sim_finish(sim);
        assert_int_equal(sim_status(sim).score, scores[i]);
        sim_free(sim);
        level_release(&level);
        free(replay);
    }
}

static void a_replay_keeps_its_origin_and_is_not_whole_without_it(void **state)
{
    (void)state;
    Level level = tutorial_level(MODE_TUNNEL), loaded;
    Sim *sim = sim_new(&level);
    *sim_origin(sim) = (RunOrigin){"0123abcd", {TEMPO_HALF, -2, "grid", "rock", "3"}, .practice = true};
    size_t size;
    char *replay = replay_save(&level, sim, &size), fix[BEAT_FIX_TEXT_SIZE];
    Sim *again = replay_load(replay, size, &loaded, NULL);
    const RunOrigin *origin = sim_origin(again);
    beat_fix_format(&origin->fix, fix);
    assert_string_equal(fix, "tempo:half,downbeat:-2,detector:grid,preset:rock,meter:3");
    assert_string_equal(origin->recording, "0123abcd");
    assert_true(origin->practice && !origin->autoplay);
    assert_refused(replay, size - strlen("practice=1\n"), ERROR_DAMAGED, "cut short");
    free(replay);
    sim_free(again);
    sim_free(sim);
    level_release(&loaded);
    level_release(&level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_score_at_fifty_frame_rates),
        cmocka_unit_test(a_nudge_in_mid_run_keeps_the_run_and_its_replay),
        cmocka_unit_test(a_flood_of_input_neither_grows_the_run_nor_breaks_its_replay),
        cmocka_unit_test(a_bad_replay_is_refused_with_its_cause),
        cmocka_unit_test(replays_of_version_1_keep_their_scores),
        cmocka_unit_test(a_replay_keeps_its_origin_and_is_not_whole_without_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
