/* The melody and the drums, in sounds whose notes and hits are known. */
#include <math.h>

#include "common/analysis/parts/drum_network.h"
#include "common/analysis/parts/melody_network.h"
#include "common/base/maths.h"
#include "tests/unit/support/analysing.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/simd_limit.h"

#define GRID "detector=grid"
#define BPM 120
#define BEAT_S (60.0 / BPM)

static const int tune[] = {64, 67, 69, 69, 72, 71, 67, 62, 64, 60};

/* A bright tone with a little vibrato. */
static void play_note(Sound *sound, double pitch, double start_s, double length_s)
{
    double hz = 440 * exp2((pitch - 69) / 12), phase = 0;
    for (long i = 0; i < lrint(length_s * SYNTH_RATE_HZ); i++) {
        double time_s = (double)i / SYNTH_RATE_HZ, wave = 0;
        phase += 2 * M_PI * hz * (1 + 0.008 * sin(2 * M_PI * 5.5 * time_s)) / SYNTH_RATE_HZ;
        for (int harmonic = 1; harmonic <= 8; harmonic++) wave += sin(harmonic * phase) / harmonic;
        double envelope = fmin(1, fmin(time_s / 0.015, (length_s - time_s) / 0.04));
        sound->items[lrint(start_s * SYNTH_RATE_HZ) + i] += (float)(0.12 * wave * envelope);
    }
}

static Sound backing(void)
{
    Sound sound = synth_silence(8);
    synth_drums(&sound, BPM, 0.5, 14);
    for (int beat = 1; beat < 15; beat++) synth_tone(&sound, 36, beat * BEAT_S, 0.4, 0.1F);
    return sound;
}

static void a_tune_over_a_band_is_heard_note_for_note(void **state)
{
    (void)state;
    const double detune = 0.3;
    Sound sound = backing();
    for (size_t i = 0; i < COUNT_OF(tune); i++)
        play_note(&sound, tune[i] + detune, 1.25 + (double)i * BEAT_S, 0.4);
    Timeline timeline = analyse_sound(&sound, GRID);
    assert_int_equal(timeline.melody.count, COUNT_OF(tune));
    for (size_t i = 0; i < COUNT_OF(tune); i++) {
        MelodyNote note = timeline.melody.items[i];
        assert_true(fabs(note.start - (1.25 + (double)i * BEAT_S)) < 0.035);
        assert_true(fabs(note.end - note.start - 0.4) < 0.11);
        assert_true(fabs(note.pitch - tune[i] - detune) < 0.25);
        assert_true(note.strength > 0.4F && note.strength <= 1);
        if (i > 0) assert_true(note.start >= timeline.melody.items[i - 1].end);
    }
    timeline_release(&timeline);
}

static void drums_and_a_bass_have_no_melody_and_each_drum_is_named(void **state)
{
    (void)state;
    Sound sound = backing();
    Timeline timeline = analyse_sound(&sound, GRID);
    assert_int_equal(timeline.melody.count, 0);
    int counts[DRUM_COUNT] = {0};
    LIST_EACH(hit, &timeline.drums) {
        double beat = hit->time / BEAT_S - 1;
        double grid = (const double[]){[DRUM_KICK] = 1, [DRUM_SNARE] = 2, [DRUM_HAT] = 0.5}[hit->kind];
        assert_true(fabs(remainder(beat - 1, grid)) * BEAT_S < 0.015);
        counts[hit->kind]++;
    }
    assert_in_range(counts[DRUM_KICK], 12, 14);
    assert_int_equal(counts[DRUM_SNARE], 7);
    assert_true(counts[DRUM_HAT] >= 12);
    timeline_release(&timeline);
}

static void silence_and_noise_have_neither(void **state)
{
    (void)state;
    for (int noisy = 0; noisy < 2; noisy++) {
        Sound sound = synth_silence(3);
        if (noisy) synth_noise(&sound, 0, 3, 0.2F);
        Timeline timeline = analyse_sound(&sound, GRID);
        assert_int_equal(timeline.melody.count, 0);
        LIST_EACH(hit, &timeline.drums) assert_true(noisy && hit->time < 0.1);
        timeline_release(&timeline);
    }
}

enum { STEPS = 75 };

static const Heard *hear(Pool *pool, SimdLevel level, size_t step_count)
{
    static float steps[STEPS][STEP_VALUES];
    unsigned short seed[3] = {1, 2, 3};
    for (int step = 0; step < STEPS; step++)
        for (int i = 0; i < STEP_VALUES; i++) steps[step][i] = (float)erand48(seed) / (float)(1 + step % 9);
    simd_limit(level);
    Heard *heard = POOL_NEW(pool, Heard);
    MelodyNetwork *melody = melody_network_new(pool, heard);
    DrumNetwork *drums = drum_network_new(pool, heard);
    simd_limit(SIMD_AVX512);
    for (size_t step = 0; step < step_count; step++) {
        melody_network_push(melody, steps[step]);
        drum_network_push(drums, steps[step] + PITCH_BINS);
    }
    melody_network_finish(melody);
    drum_network_finish(drums);
    return heard;
}

static void every_instruction_set_gives_one_result(void **state)
{
    (void)state;
    Pool *pool = pool_new();
    const Heard *plain = hear(pool, SIMD_PORTABLE, STEPS);
    for (SimdLevel level = SIMD_AVX2; level <= SIMD_AVX512; level++) {
        const Heard *other = hear(pool, level, STEPS);
        for (Mark mark = 0; mark < MARK_COUNT; mark++)
            for (int frame = 0; frame < 2 * STEPS; frame++)
                assert_true(fabsf(plain->marks[mark].items[frame] - other->marks[mark].items[frame]) < 5e-3F);
    }
    pool_free(pool);
}

static void every_step_gets_an_answer_however_few(void **state)
{
    (void)state;
    Pool *pool = pool_new();
    const size_t counts[] = {0, 1, 8, 24, 25, 48, 49};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const Heard *heard = hear(pool, SIMD_AVX512, counts[i]);
        assert_int_equal(heard->pitches.count, counts[i]);
        for (Mark mark = 0; mark < MARK_COUNT; mark++)
            assert_int_equal(heard->marks[mark].count, 2 * counts[i]);
    }
    pool_free(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_tune_over_a_band_is_heard_note_for_note),
        scratch_test(drums_and_a_bass_have_no_melody_and_each_drum_is_named),
        scratch_test(silence_and_noise_have_neither),
        cmocka_unit_test(every_instruction_set_gives_one_result),
        cmocka_unit_test(every_step_gets_an_answer_however_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
