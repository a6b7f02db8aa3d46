/* Seeking in a run, passages and their laps, and music at other speeds. */
#include <math.h>

#include "client/audio/mix.h"
#include "client/audio/stretch.h"
#include "client/audio/tunes.h"
#include "client/play/practice.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/level/scramble.h"
#include "common/sim/seek.h"
#include "tests/unit/support/playing.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/tone_file.h"

static void assert_same_state(const Level *level, const Sim *sought, const Sim *played, int32_t song_ms)
{
    SimStatus status = sim_status(sought), wanted = sim_status(played);
    assert_true(status.state == wanted.state && status.score == wanted.score &&
                status.combo == wanted.combo && status.shield == wanted.shield);
    assert_memory_equal(status.grades, wanted.grades, sizeof wanted.grades);
    for (size_t i = 0; i < level->objects.count; i++) {
        Outcome a = sim_outcome(sought, i), b = sim_outcome(played, i);
        assert_true(a.grade == b.grade && a.judged_ms == b.judged_ms && a.holding == b.holding &&
                    a.dropped == b.dropped && a.shield == b.shield);
    }
    for (int back_ms = 0; back_ms <= 2000; back_ms += 500) {
        SimPose a = sim_pose(sought, song_ms - back_ms), b = sim_pose(played, song_ms - back_ms);
        assert_true(a.x == b.x && a.y == b.y && a.holding == b.holding);
    }
}

static Sim *run_by(const Level *level, bool masher)
{
    Sim *sim = sim_new(level);
    if (masher)
        bot_mash(sim, level, 7);
    else
        bot_play(sim, level);
    return sim;
}

static void check_seeks(const Level *level, bool masher)
{
    Sim *sought = run_by(level, masher), *played = run_by(level, masher);
    SimSeeker *seeker = sim_seeker_new(sought);
    for (int32_t song_ms = -1000; song_ms < level->duration_ms + 3000; song_ms += 1499) {
        sim_seek(seeker, scramble(1, (uint32_t)song_ms) % (uint32_t)level->duration_ms * US_PER_MS);
        sim_seek(seeker, song_ms * US_PER_MS);
        sim_advance(played, song_ms * US_PER_MS);
        assert_same_state(level, sought, played, song_ms);
        assert_false(sim_next_event(sought, &(SimEvent){0}));
    }
    sim_seek(seeker, 5 * US_PER_SECOND);
    sim_finish(sought);
    assert_same_state(level, sought, played, sim_seeker_end_ms(seeker));
    sim_seeker_free(seeker);
    sim_free(sought);
    sim_free(played);
}

static void test_a_seek_leaves_the_state_that_playing_would(void **state)
{
    (void)state;
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        Level levels[] = {pop_level(mode, DIFFICULTY_EXPERT),
                          tutorial_level(mode)}; /* which has every object */
        for (Level *level = levels; level < levels + COUNT_OF(levels); level++) {
            level_set_nudge(level, -35);
            check_seeks(level, false);
            check_seeks(level, true);
            level->rules.no_fail = true;
            check_seeks(level, true);
            level_release(level);
        }
    }
}

static const Lap *play_lap(Practice *practice, Sim *sim, bool by_bot)
{
    practice_start_lap(practice, sim, 50);
    Level passage = practice->level;
    passage.objects.items += passage.objects.count - practice->moves;
    passage.objects.count = practice->moves;
    if (by_bot) bot_play(sim, &passage);
    play_through(sim, practice->end_ms);
    practice_end_lap(practice, sim, 50);
    return practice->laps;
}

static void test_a_lap_judges_its_passage_alone_and_cannot_be_failed(void **state)
{
    (void)state;
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        Level level = pop_level(mode, DIFFICULTY_HARD);
        Sim *before = sim_new(&level);
        Practice practice = practice_begin(&level, before);
        size_t moves = 0;
        LIST_EACH(section, &level.sections) {
            Sim *sim = practice_choose(&practice, passage_of_section(&level, section));
            moves += practice.moves;
            assert_true(play_lap(&practice, sim, false)->misses > 0);
            assert_int_equal(sim_status(sim).hits + sim_status(sim).misses, practice.moves);
            const Lap *lap = play_lap(&practice, sim, true);
            assert_true(lap->number == 2 && lap->misses == 0 && lap->accuracy > 0.95F);
            assert_true(practice.start_ms <= section->start_ms - 1500);
            sim_free(sim);
        }
        assert_int_equal(moves, level.objects.count);
        practice_release(&practice);
        sim_free(before);
        level_release(&level);
    }
}

static void test_the_passage_round_a_miss_holds_it_in_any_song(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        Timeline song = made_up_random_song(seed, 4 + 8.0 * seed);
        Level level = level_of(&song, (LevelOpts){.difficulty = DIFFICULTY_HARD});
        for (size_t i = 0; i < level.objects.count; i++) {
            Passage passage = passage_around(&level, level.objects.items[i].time_ms);
            assert_in_range(i, passage_object_from(&level, passage.from_ms),
                            passage_object_from(&level, passage.to_ms) - 1);
            assert_true(passage.from_ms >= 0 && passage.to_ms <= level.duration_ms);
        }
        level_release(&level);
        timeline_release(&song);
    }
}

enum { SONG_S = 12, DRUMS = 20, NOTE_HZ = 220 };

static double drum_s(int index)
{
    return 2 + 0.4137 * index;
}

/* From one second into the song. The caller frees the samples. */
static float *play_at(int speed_percent, int *rate_hz, int64_t *frames)
{
    enum { BLOCK = 2000 };
    MixOpts opts = {song_bytes_open("song.wav", NULL), US_PER_SECOND, .speed_percent = speed_percent,
                    .song_gain = 1};
    Playhead *playhead = playhead_new(opts.bytes);
    Mix *mix = mix_new(&opts, playhead);
    SoundFeed feed = mix_feed(mix);
    *rate_hz = feed.open(mix, NULL);
    *frames = (int64_t)(SONG_S - 2) * *rate_hz * 100 / speed_percent / BLOCK * BLOCK;
    float *stereo = NEW_ARRAY(float, 2 * (size_t)*frames);
    for (int64_t at = 0; at < *frames; at += BLOCK) assert_true(feed.read(mix, stereo + 2 * at, BLOCK, NULL));
    mix_free(mix);
    playhead_free(playhead);
    song_bytes_drop(opts.bytes);
    return stereo;
}

/* By the first and last upward crossings of zero. */
static double pitch_hz(const float *stereo, int64_t from, int64_t to, int rate_hz)
{
    int64_t first = 0, last = 0, cycles = -1;
    for (int64_t i = from; i < to; i++) {
        if (!(stereo[2 * i] < 0 && stereo[2 * i + 2] >= 0)) continue;
        last = i;
        if (++cycles == 0) first = i;
    }
    return (double)(cycles * rate_hz) / (double)(last - first);
}

static void test_at_any_speed_the_pitch_is_kept_and_drums_stay_on_their_beats(void **state)
{
    (void)state;
    ToneList tones = {0};
    for (int half = 0; half < 2; half++)
        LIST_PUSH(&tones, (Tone){6.0 * half, NOTE_HZ, .hold_s = 6, .decay_s = 0.001F, .gain = 0.1F});
    for (int i = 0; i < DRUMS; i++)
        LIST_PUSH(&tones, (Tone){drum_s(i), .decay_s = 0.02F, .gain = 0.8F, .noise = 1});
    write_tone_file("song.wav", &tones, SONG_S);
    const int speeds[] = {50, 65, 80, 95, 100, 150, 200};
    for (const int *percent = speeds; percent < speeds + COUNT_OF(speeds); percent++) {
        int rate_hz;
        int64_t frames;
        float *stereo = play_at(*percent, &rate_hz, &frames);
        double frames_a_second = rate_hz * 100.0 / *percent, sum_ms = 0;
        assert_near(
            pitch_hz(stereo, (int64_t)(0.1 * frames_a_second), (int64_t)(0.9 * frames_a_second), rate_hz),
            NOTE_HZ, 0.3);
        for (int i = 0; i < DRUMS; i++) {
            int64_t due = llround((drum_s(i) - 1) * frames_a_second), heard = due - rate_hz / 12;
            while (heard < frames - 1 && fabsf(stereo[2 * heard + 2] - stereo[2 * heard]) < 0.05F) heard++;
            double late_song_ms = (double)(heard - due) / frames_a_second * 1000;
            assert_near(late_song_ms, 0, *percent > 100 ? 25 : 15);
            sum_ms += late_song_ms;
        }
        assert_near(sum_ms / DRUMS, 0, *percent > 100 ? 12 : 4);
        free(stereo);
    }
}

static void test_a_song_of_any_rate_can_be_slowed(void **state)
{
    (void)state;
    const int rates_hz[] = {1000, 192000, 352800, 1536000};
    for (const int *rate_hz = rates_hz; rate_hz < rates_hz + COUNT_OF(rates_hz); rate_hz++) {
        int64_t frames = *rate_hz / 8;
        float *stereo = NEW_ARRAY(float, 2 * (size_t)frames);
        Stretch *stretch = stretch_new(*rate_hz, 75);
        stretch_put(stretch, stereo, frames);
        assert_true(stretch_take(stretch, stereo, frames / 4));
        stretch_free(stretch);
        free(stereo);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_seek_leaves_the_state_that_playing_would),
        cmocka_unit_test(test_a_lap_judges_its_passage_alone_and_cannot_be_failed),
        cmocka_unit_test(test_the_passage_round_a_miss_holds_it_in_any_song),
        cmocka_unit_test(test_a_song_of_any_rate_can_be_slowed),
        scratch_test(test_at_any_speed_the_pitch_is_kept_and_drums_stay_on_their_beats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
