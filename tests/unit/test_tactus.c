/* The library's public interface. mk/library.mk links this test with the allocator wrapped. */
#include <math.h>
#include <stdatomic.h>

#include "common/analysis/tactus.h"
#include "common/base/maths.h"
#include "common/timeline/timeline.h"
#include "tests/unit/support/scratch.h"

static atomic_long allocations, live_blocks, failing_allocation = -1;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);

void *__wrap_realloc(void *block, size_t size)
{
    if (allocations++ == failing_allocation) return NULL;
    live_blocks += !block;
    return __real_realloc(block, size);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (allocations++ == failing_allocation) return 1;
    live_blocks++;
    return __real_posix_memalign(block, alignment, size);
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Thumps at 120 BPM from 0.25 s, over a held tone. Each channel is quieter than the one before. */
static float *thumps(int rate_hz, int channels, size_t frames)
{
    float *samples = NEW_ARRAY(float, frames *channels);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < frames; i++) {
        double time_s = (double)i / rate_hz, since_s = fmod(time_s + 0.25, 0.5);
        double thump = exp(-30 * since_s) * (sin(2 * M_PI * 70 * since_s) + erand48(seed) - 0.5);
        double sample = 0.5 * thump * (time_s >= 0.25) + 0.1 * sin(2 * M_PI * 440 * time_s);
        for (int c = 0; c < channels; c++) samples[i * channels + c] = (float)(sample / (c + 1));
    }
    return samples;
}

/* Goes on calling after a failure, as a careless program would. */
static TactusStatus run(const TactusOptions *options, const float *samples, size_t frames)
{
    Tactus *tactus;
    TactusStatus status = tactus_new(options, &tactus);
    if (status) {
        assert_null(tactus);
        return status;
    }
    TactusStatus pushed = tactus_push(tactus, samples, frames);
    const TactusTimeline *timeline;
    status = tactus_finish(tactus, &timeline);
    if (pushed) assert_int_equal(status, pushed);
    assert_int_equal(timeline == NULL, status != TACTUS_OK);
    tactus_free(tactus);
    return status;
}

static void fail_each_allocation(TactusOptions options, double seconds)
{
    options.rate_hz = 22050;
    options.channels = 1;
    size_t frames = (size_t)(seconds * options.rate_hz);
    float *samples = thumps(options.rate_hz, 1, frames);
    long blocks_before = live_blocks;
    for (long failing = 0;; failing++) {
        allocations = 0;
        failing_allocation = failing;
        TactusStatus status = run(&options, samples, frames);
        failing_allocation = -1;
        assert_int_equal(live_blocks, blocks_before);
        assert_int_equal(status, allocations > failing ? TACTUS_NO_MEMORY : TACTUS_OK);
        if (status == TACTUS_OK) break;
    }
    assert_true(allocations > 50);
    free(samples);
}

static void any_failed_allocation_is_an_error_without_a_leak(void **state)
{
    (void)state;
    fail_each_allocation((TactusOptions){.threads = 3, .want_detail = true}, 3.2);
}

static void so_it_is_for_the_other_detectors_and_without_threads(void **state)
{
    (void)state;
    fail_each_allocation((TactusOptions){.detector = "flux"}, 2.2);
    fail_each_allocation((TactusOptions){.detector = "grid"}, 2.2);
}

/* The caller frees the JSON. */
static char *analyse(const TactusOptions *options, double seconds, size_t frames_a_push, bool planar)
{
    size_t frames = (size_t)(seconds * options->rate_hz), channels = options->channels;
    float *samples = thumps(options->rate_hz, options->channels, frames);
    float *planes = NEW_ARRAY(float, frames *channels);
    for (size_t i = 0; i < frames * channels; i++) planes[i % channels * frames + i / channels] = samples[i];
    Tactus *tactus;
    assert_int_equal(tactus_new(options, &tactus), TACTUS_OK);
    for (size_t done = 0; done < frames; done += frames_a_push) {
        const float *starts[TACTUS_MAX_CHANNELS];
        for (size_t c = 0; c < channels; c++) starts[c] = planes + c * frames + done;
        size_t count = MIN(frames_a_push, frames - done);
        assert_int_equal(planar ? tactus_push_planar(tactus, starts, count)
                                : tactus_push(tactus, samples + done * channels, count),
                         TACTUS_OK);
    }
    const TactusTimeline *timeline;
    assert_int_equal(tactus_finish(tactus, &timeline), TACTUS_OK);
    assert_float_equal(timeline->duration, seconds, 1e-3);
    assert_float_equal(timeline->tempo, 120, 0.2);
    LIST_EACH(beat, &timeline->beats) assert_float_equal(remainder(beat->time - 0.25, 0.5), 0, 0.005);
    assert_string_equal(timeline->analyzer.revision, tactus_revision());
    char *json = timeline_to_json(timeline, NULL);
    tactus_free(tactus);
    free(planes);
    free(samples);
    return json;
}

static void any_rate_and_channel_count_gives_the_beats(void **state)
{
    (void)state;
    free(analyse(&(TactusOptions){.rate_hz = 8000, .channels = TACTUS_MAX_CHANNELS}, 6, 1000, false));
    free(analyse(&(TactusOptions){.rate_hz = 96001, .channels = 1}, 6, SIZE_MAX / 2, false));
    free(analyse(&(TactusOptions){.rate_hz = 48000, .channels = 3}, 6, 4096, true));
}

static void threads_and_the_shape_of_pushes_change_nothing(void **state)
{
    (void)state;
    char *plain = analyse(&(TactusOptions){.rate_hz = 44100, .channels = 2}, 6, 1000, true);
    char *other = analyse(&(TactusOptions){.rate_hz = 44100, .channels = 2, .threads = 3}, 6, 77, false);
    assert_string_equal(plain, other);
    free(plain);
    free(other);
}

static void asking_for_beats_gives_the_same_beats_and_nothing_else(void **state)
{
    (void)state;
    enum { RATE_HZ = 22050, FRAMES = 8 * RATE_HZ };
    float *samples = thumps(RATE_HZ, 1, FRAMES);
    const char *detectors[] = {"net", "flux", "grid"};
    for (size_t d = 0; d < COUNT_OF(detectors); d++) {
        TactusOptions options = {
            .rate_hz = RATE_HZ, .channels = 1, .want_detail = true, .detector = detectors[d]};
        Tactus *both[2];
        const TactusTimeline *songs[2];
        assert_int_equal(tactus_new(&options, &both[0]), TACTUS_OK);
        assert_int_equal(tactus_new_for_beats(&options, &both[1]), TACTUS_OK);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(tactus_push(both[i], samples, FRAMES), TACTUS_OK);
            assert_int_equal(tactus_finish(both[i], &songs[i]), TACTUS_OK);
        }
        const TactusTimeline *whole = songs[0];
        assert_true(whole->beats.count >= 15);
        TactusTimeline part = {.analyzer = whole->analyzer,
                               .duration = whole->duration,
                               .tempo = whole->tempo,
                               .meter = whole->meter,
                               .confidence = whole->confidence,
                               .alternatives = whole->alternatives,
                               .beats = whole->beats};
        char *wanted = timeline_to_json(&part, NULL), *found = timeline_to_json(songs[1], NULL);
        assert_string_equal(found, wanted);
        assert_null(songs[1]->detail);
        free(wanted);
        free(found);
        for (int i = 0; i < 2; i++) tactus_free(both[i]);
    }
    free(samples);
}

static void bad_options_are_named(void **state)
{
    (void)state;
    const TactusOptions formats[] = {{.channels = 1},
                                     {.rate_hz = 8000},
                                     {.rate_hz = -1, .channels = 1},
                                     {.rate_hz = TACTUS_MAX_RATE_HZ + 1, .channels = 1},
                                     {.rate_hz = 8000, .channels = TACTUS_MAX_CHANNELS + 1}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_int_equal(run(&formats[i], NULL, 0), TACTUS_BAD_FORMAT);
    TactusOptions options = {.rate_hz = 8000, .channels = 1, .detector = "best"};
    assert_int_equal(run(&options, NULL, 0), TACTUS_BAD_DETECTOR);
    options.detector = "flux";
    const TactusSetting bad[] = {{"tempo", 1},       {"tracker.tempo_hint", NAN}, {"tracker.tempo_hint", -1},
                                 {"flux.hop", 99.5}, {"flux.fft_size", 1000},     {"tracker.meter", 1}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        options.settings = (TactusSetting[]){{"flux.fft_size", 512}, bad[i], {0}};
        assert_int_equal(run(&options, NULL, 0), TACTUS_BAD_SETTING);
    }
    options.settings = (TactusSetting[]){{"flux.fft_size", 512}, {"tracker.meter", 0}, {0}};
    assert_int_equal(run(&options, NULL, 0), TACTUS_OK);
}

static void calls_out_of_turn_are_refused_and_harm_nothing(void **state)
{
    (void)state;
    Tactus *tactus;
    const TactusTimeline *first, *again;
    const float damaged[] = {NAN, INFINITY, 1e30F};
    assert_int_equal(tactus_new(NULL, &tactus), TACTUS_MISUSE);
    assert_int_equal(tactus_push(NULL, damaged, 1), TACTUS_MISUSE);
    assert_int_equal(tactus_new(&(TactusOptions){.rate_hz = 1, .channels = 1}, &tactus), TACTUS_OK);
    assert_int_equal(tactus_push(tactus, NULL, 1), TACTUS_MISUSE);
    assert_int_equal(tactus_push(tactus, damaged, (size_t)TACTUS_MAX_SECONDS + 1), TACTUS_TOO_LONG);
    assert_int_equal(tactus_push(tactus, damaged, COUNT_OF(damaged)), TACTUS_OK);
    assert_int_equal(tactus_finish(tactus, &first), TACTUS_OK);
    assert_int_equal(tactus_push(tactus, damaged, 1), TACTUS_MISUSE);
    assert_int_equal(tactus_finish(tactus, &again), TACTUS_OK);
    assert_ptr_equal(first, again);
    assert_true(first->duration == 3 && first->beats.count == 0 && first->loudness == -70 &&
                !first->key.found);
    tactus_free(tactus);
    tactus_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_failed_allocation_is_an_error_without_a_leak),
        cmocka_unit_test(so_it_is_for_the_other_detectors_and_without_threads),
        cmocka_unit_test(any_rate_and_channel_count_gives_the_beats),
        cmocka_unit_test(threads_and_the_shape_of_pushes_change_nothing),
        cmocka_unit_test(asking_for_beats_gives_the_same_beats_and_nothing_else),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(calls_out_of_turn_are_refused_and_harm_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
