#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "common/analysis/net/dense.h"
#include "common/base/maths.h"
#include "tests/unit/support/simd_limit.h"

static Pool *pool;

enum { FRAMES = 701, PERIOD_FRAMES = 24 };

/* A burst across all bands on every beat, over noise. */
static Net *listen(SimdLevel level, size_t frame_count, size_t frames_a_push, float gain)
{
    static float mel[FRAMES][MEL_BANDS];
    unsigned short seed[3] = {1, 2, 3};
    for (int frame = 0; frame < FRAMES; frame++)
        for (int band = 0; band < MEL_BANDS; band++)
            mel[frame][band] =
                gain * (0.01F + expf(-0.5F * (float)(frame % PERIOD_FRAMES))) * (float)(0.5 + erand48(seed));
    simd_limit(level);
    Net *net = net_new(pool);
    for (size_t done = 0; done < frame_count; done += frames_a_push)
        net_push(net, mel[done], MIN(frames_a_push, frame_count - done));
    return net;
}

static void assert_same_answers(Net *one, Net *other, float tolerance)
{
    const Activations *a = net_finish(one), *b = net_finish(other);
    assert_int_equal(a->frames.count, FRAMES);
    assert_int_equal(b->frames.count, FRAMES);
    for (size_t i = 0; i < FRAMES; i++) {
        assert_true(fabsf(a->frames.items[i].beat - b->frames.items[i].beat) <= tolerance);
        assert_true(fabsf(a->frames.items[i].downbeat - b->frames.items[i].downbeat) <= tolerance);
    }
}

static void every_instruction_set_gives_one_result(void **state)
{
    (void)state;
    for (SimdLevel level = SIMD_AVX2; level <= SIMD_AVX512; level++)
        assert_same_answers(listen(SIMD_PORTABLE, FRAMES, FRAMES, 1), listen(level, FRAMES, FRAMES, 1),
                            5e-3F);
}

enum { ROWS = 16, DEPTH = 6, TAPS = 3, IN_STRIDE = 20, MOST_WIDTH = 64 };

/* Runs a layer of random weights beside the same arithmetic in floats. */
static void check_layer(const NetKernels *kernels, DenseShape shape)
{
    float weights[TAPS * DEPTH + 1][MOST_WIDTH], *flat = (float *)weights;
    int16_t in[ROWS][IN_STRIDE], residual[ROWS][MOST_WIDTH], out[ROWS][MOST_WIDTH];
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < sizeof weights / sizeof(float); i++) flat[i] = (float)erand48(seed) * 2 - 1;
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < IN_STRIDE; i++) in[row][i] = (int16_t)(jrand48(seed) / 65536);
        for (int i = 0; i < MOST_WIDTH; i++) residual[row][i] = (int16_t)(jrand48(seed) / 65536);
    }
    bool has_bias = shape.residual_range == 0;
    Dense layer = dense_read(&(WeightReader){pool, flat}, shape);
    kernels->multiply(&layer, &(DenseRows){.in = in[0],
                                           .residual = has_bias ? NULL : residual[0],
                                           .out = out[0],
                                           .count = ROWS,
                                           .in_stride = IN_STRIDE,
                                           .out_stride = MOST_WIDTH});
    for (long i = 0; i < ROWS * shape.width; i++) {
        long row = i / shape.width, column = i % shape.width;
        float sum = has_bias ? flat[shape.width * TAPS * DEPTH + column]
                             : dense_value(residual[row][column], shape.residual_range);
        for (long k = 0; k < (long)TAPS * DEPTH; k++)
            sum += dense_value(in[row][k / DEPTH * shape.tap_stride + k % DEPTH], shape.in_range) *
                   flat[k * shape.width + column];
        float wanted = CLAMP(sum, shape.rectify ? 0 : -shape.out_range, shape.out_range);
        assert_float_equal(dense_value(out[row][column], shape.out_range), wanted, 0.005);
    }
}

static void a_layer_agrees_with_floats_and_clips_at_its_range(void **state)
{
    (void)state;
    for (SimdLevel level = SIMD_PORTABLE; level <= SIMD_AVX512; level++) {
        simd_limit(level);
        for (long width = DENSE_WIDTH_MULTIPLE; width <= MOST_WIDTH; width += DENSE_WIDTH_MULTIPLE) {
            DenseShape shape = {.taps = TAPS,
                                .tap_stride = 7,
                                .depth = DEPTH,
                                .width = width,
                                .in_range = 2,
                                .out_range = 3,
                                .rectify = true};
            check_layer(SIMD_PICK(net_kernels), shape);
            shape.rectify = false;
            shape.residual_range = 1.5F;
            check_layer(SIMD_PICK(net_kernels), shape);
        }
    }
}

static void the_size_of_a_push_changes_nothing(void **state)
{
    (void)state;
    assert_same_answers(listen(SIMD_AVX512, FRAMES, FRAMES, 1), listen(SIMD_AVX512, FRAMES, 7, 1), 0);
}

static void loudness_changes_next_to_nothing(void **state)
{
    (void)state;
    assert_same_answers(listen(SIMD_AVX512, FRAMES, 16, 1), listen(SIMD_AVX512, FRAMES, 16, 0.02F), 0.01F);
}

static void bursts_are_heard_as_beats_at_their_tempo(void **state)
{
    (void)state;
    Net *net = listen(SIMD_AVX512, FRAMES, 16, 1);
    const Activations *heard = net_finish(net);
    for (size_t frame = 4L * PERIOD_FRAMES; frame + PERIOD_FRAMES < FRAMES; frame += PERIOD_FRAMES) {
        assert_true(heard->frames.items[frame].beat > 0.5F);
        assert_true(heard->frames.items[frame + PERIOD_FRAMES / 2].beat < 0.2F);
    }
    long bin =
        lrint(NET_TEMPO_BINS_PER_OCTAVE * log2(60.0 * MEL_RATE_HZ / PERIOD_FRAMES / NET_TEMPO_LOWEST_BPM));
    assert_true(heard->tempos.items[7].probability[bin] > 0.25F);
}

static void every_frame_gets_an_answer_however_few(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 2, 49, 50, 51, 96, 97};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Net *net = listen(SIMD_AVX512, counts[i], 16, 1);
        const Activations *heard = net_finish(net);
        assert_int_equal(heard->frames.count, counts[i]);
        assert_int_equal(heard->tempos.count,
                         (counts[i] + NET_TEMPO_SPAN_FRAMES - 1) / NET_TEMPO_SPAN_FRAMES);
        LIST_EACH(frame, &heard->frames) assert_true(frame->beat > 0 && frame->beat <= 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_gives_one_result),
        cmocka_unit_test(a_layer_agrees_with_floats_and_clips_at_its_range),
        cmocka_unit_test(the_size_of_a_push_changes_nothing),
        cmocka_unit_test(loudness_changes_next_to_nothing),
        cmocka_unit_test(bursts_are_heard_as_beats_at_their_tempo),
        cmocka_unit_test(every_frame_gets_an_answer_however_few),
    };
    pool = pool_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_free(pool);
    return failures;
}
