/* Analyses that run at once. `make bench B=python` also runs this under ThreadSanitizer. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/analysis/tactus.h"

enum { CALLERS = 8, RATE_HZ = 44100, FRAMES = 6 * RATE_HZ };

static float clicks[FRAMES]; /* at 120 BPM */

typedef struct {
    int threads;
    bool only_beats;
    Tactus *tactus;
    const TactusTimeline *song;
} Caller;

static void *analyse(void *context)
{
    Caller *caller = context;
    TactusOptions options = {
        .rate_hz = RATE_HZ, .channels = 1, .threads = caller->threads, .want_detail = true};
    if (!(caller->only_beats ? tactus_new_for_beats : tactus_new)(&options, &caller->tactus) &&
        !tactus_push(caller->tactus, clicks, FRAMES))
        tactus_finish(caller->tactus, &caller->song);
    return NULL;
}

static void eight_at_once_find_the_same_beats(void **state)
{
    (void)state;
    for (int i = 0; i < FRAMES; i++) {
        float since_s = (float)((i + RATE_HZ / 4) % (RATE_HZ / 2)) / RATE_HZ;
        clicks[i] = expf(-40 * since_s) * sinf(4000 * since_s);
    }
    Caller callers[CALLERS];
    pthread_t threads[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (Caller){.threads = 1 + i % 3, .only_beats = i % 2};
        assert_int_equal(pthread_create(&threads[i], NULL, analyse, &callers[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < CALLERS; i++) {
        assert_non_null(callers[i].song);
        const TactusBeats *beats = &callers[i].song->beats;
        assert_int_equal(beats->count, 12);
        assert_memory_equal(beats->items, callers[0].song->beats.items, beats->count * sizeof(TactusBeat));
    }
    for (int i = 0; i < CALLERS; i++) tactus_free(callers[i].tactus);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(eight_at_once_find_the_same_beats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
