#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/timeline/formats/tempo_map.h"
#include "tests/unit/support/made_up_song.h"
#include "tests/unit/support/scratch.h"

static Error err;

static void json_gives_back_the_very_same_values(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 20; seed++) {
        Timeline made = made_up_random_song(seed, 60), read = {0};
        timeline_round(&made);
        size_t size = 0;
        char *json = timeline_to_json(&made, &size);
        if (!timeline_from_json(json, size, &read, &err)) fail_msg("seed %u: %s", seed, err.msg);
        assert_true(read.duration == made.duration && read.tempo == made.tempo &&
                    read.loudness == made.loudness);
        assert_int_equal(read.beats.count, made.beats.count);
        assert_int_equal(read.onsets.count, made.onsets.count);
        assert_memory_equal(read.beats.items, made.beats.items, made.beats.count * sizeof(Beat));
        assert_memory_equal(read.onsets.items, made.onsets.items, made.onsets.count * sizeof(Onset));
        assert_new_text(timeline_to_json(&read, NULL), json);
        free(json);
        timeline_release(&made);
        timeline_release(&read);
    }
}

static void a_faulty_timeline_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"\"version\":2", "has version 2"},
        {"\"duration\":1e300", "\"duration\" is out of order or range"},
        {"\"beats\":7", "\"beats\" is not a list"},
        {"\"beats\":[{\"time\":2,\"bar_position\":1,\"strength\":1},{\"time\":1}]",
         "\"time\" in beats is out of order"},
        {"\"onsets\":[{\"time\":2,\"band\":\"sub\",\"strength\":1}]", "\"band\" in onsets"},
        {"\"energy\":{\"rate\":10,\"low\":[0],\"mid\":[],\"high\":[]}", "has another length"},
        {"\"tempo\":", "is not JSON"},
    };
    Timeline song = made_up_pop_song(120), read = {0};
    timeline_round(&song);
    char *sound = timeline_to_json(&song, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++) { /* of two members with one name, the last counts */
        char *faulty = text_format("%.*s,%s}", (int)(strrchr(sound, '}') - sound), sound, faults[i][0]);
        assert_false(timeline_from_json(faulty, strlen(faulty), &read, &err));
        assert_text_has(err.msg, faults[i][1]);
        free(faulty);
    }
    free(sound);
    timeline_release(&song);
}

/* Returns how many runs it took. */
static size_t walk_tempo_runs(const Timeline *song)
{
    TempoStepList steps = tempo_steps(song, true);
    size_t runs = 0, beats = 0;
    int64_t now_us = steps.count ? steps.items[0].time_us : 0;
    for (size_t next = 0; next < steps.count; runs++) {
        TempoRun run = tempo_run(&steps, next, steps.count, now_us, tempo_usual_step_us(song));
        assert_in_range(run.step_us, 1, 0xFFFFFF);
        for (size_t i = 0; i < run.steps; i++, next++, now_us += run.step_us) {
            assert_in_range(llabs(now_us - steps.items[next].time_us), 0, 500);
            beats += steps.items[next].beat != NULL;
        }
    }
    assert_int_equal(beats, song->beats.count);
    LIST_RELEASE(&steps);
    return runs;
}

static void rounding_never_piles_up_in_a_tempo_map(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 100; seed++) {
        Timeline song = made_up_random_song(seed, 240);
        walk_tempo_runs(&song);
        timeline_release(&song);
    }
}

static void a_steady_song_has_one_tempo(void **state)
{
    (void)state;
    Timeline song = {.duration = 300, .tempo = 127.3, .meter = 4};
    for (int i = 0; i < 630; i++) LIST_PUSH(&song.beats, (Beat){0.1 + i * 60 / song.tempo, i % 4 + 1, 1});
    timeline_round(&song);
    assert_int_equal(walk_tempo_runs(&song), 1);
    timeline_release(&song);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_gives_back_the_very_same_values),
        cmocka_unit_test(a_faulty_timeline_is_refused_by_name),
        cmocka_unit_test(rounding_never_piles_up_in_a_tempo_map),
        cmocka_unit_test(a_steady_song_has_one_tempo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
