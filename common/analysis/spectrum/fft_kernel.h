/* fft_kernel.h: the one source of fft.h's kernels. See simd.h. */
#pragma once

#include "common/analysis/simd/vector.h"
#include "common/analysis/spectrum/fft.h"

typedef struct {
    Vec re, im;
} Complex;

static inline Complex rotate(Complex z, Twiddle by)
{
    Vec re = vec_splat(by.re), im = vec_splat(by.im);
    return (Complex){vec_fma(z.re, re, -(z.im * im)), vec_fma(z.re, im, z.im * re)};
}

static inline Complex add(Complex a, Complex b)
{
    return (Complex){a.re + b.re, a.im + b.im};
}

static inline Complex subtract(Complex a, Complex b)
{
    return (Complex){a.re - b.re, a.im - b.im};
}

/* Four transforms of `span` points become one. These are the same point of each, already rotated. */
static inline void butterfly(Complex *at, long span, Complex a, Complex b, Complex c, Complex d)
{
    Complex sum = add(a, b), difference = subtract(a, b), upper = add(c, d);
    Complex quarter_turned = {c.im - d.im, d.re - c.re};
    at[0] = add(sum, upper);
    at[span] = add(difference, quarter_turned);
    at[2 * span] = subtract(sum, upper);
    at[3 * span] = subtract(difference, quarter_turned);
}

/* A real frame goes in as a complex one of half its size: even samples real, odd ones imaginary. The samples
 * are read in bit-reversed order, so that the writes run in order and the processor sees them coming. */
static void load_frames(const Fft *fft, const float *samples, int hop, Complex *z)
{
    enum { PAIRS = VEC_LANES / 2 };
    const int *reversed = fft->reversed;
    for (long i = 0, count = fft->size / VEC_LANES; i < count; i++) {
        const float *window = fft->window + 2L * reversed[i];
        Vec columns[VEC_LANES];
        vec_load_columns(samples + 2L * reversed[i], hop, columns);
#pragma GCC unroll 8
        for (long pair = 0; pair < PAIRS; pair++) {
            Complex *to = z + i + reversed[pair];
            to->re = columns[2 * pair] * window[2 * pair];
            to->im = columns[2 * pair + 1] * window[2 * pair + 1];
        }
    }
}

static inline Complex eighth_turned(Complex z)
{
    return (Complex){(z.re + z.im) * (float)M_SQRT1_2, (z.im - z.re) * (float)M_SQRT1_2};
}

/* The first passes need no table of rotations. */
static void make_fours(Complex *z, long count)
{
    for (Complex *at = z; at < z + count; at += 4) butterfly(at, 1, at[0], at[1], at[2], at[3]);
}

static void make_eights(Complex *z, long count)
{
    for (Complex *at = z; at < z + count; at += 8) {
        Complex a = subtract(at[0], at[1]), b = subtract(at[2], at[3]);
        Complex c = subtract(at[4], at[5]), d = subtract(at[6], at[7]);
        butterfly(at, 2, add(at[0], at[1]), add(at[2], at[3]), add(at[4], at[5]), add(at[6], at[7]));
        butterfly(at + 1, 2, a, (Complex){b.im, -b.re}, eighth_turned(c),
                  eighth_turned((Complex){d.im, -d.re}));
    }
}

static void join_fours(const Fft *fft, Complex *z, long count, long span)
{
    const Twiddle *twiddles = fft->twiddles;
    long step = fft->size / (4 * span);
    for (Complex *group = z; group < z + count; group += 4 * span) {
        butterfly(group, span, group[0], group[span], group[2 * span], group[3 * span]);
        for (long k = 1; k < span; k++) {
            Complex *at = group + k;
            butterfly(at, span, at[0], rotate(at[span], twiddles[2 * k * step]),
                      rotate(at[2 * span], twiddles[k * step]), rotate(at[3 * span], twiddles[3 * k * step]));
        }
    }
}

/* Depth first, so that all but the last passes work within the nearest cache. */
static void butterflies(const Fft *fft, Complex *z, int count)
{
    int block = count;
    while (block * sizeof(Complex) > 16384) block /= 4;
    long first_span = __builtin_ctz(block) % 2 ? 8 : 4;
    for (Complex *part = z; part < z + count; part += block) {
        (first_span == 8 ? make_eights : make_fours)(part, block);
        for (long span = first_span; span < block; span *= 4) join_fours(fft, part, block, span);
    }
    for (long span = block; span < count; span *= 4) join_fours(fft, z, count, span);
}

static inline Complex magnitude_and_power(Complex z)
{
    Vec power = vec_fma(z.re, z.re, z.im * z.im);
    return (Complex){vec_sqrt(power), power};
}

/* Untangles the real frame's spectrum, and leaves each bin's magnitude in re and its power in im. */
static void untangle(const Fft *fft, Complex *z, int count)
{
    z[0] = magnitude_and_power((Complex){.re = 2 * (z[0].re + z[0].im)});
    for (int k = 1; k <= count / 2 && k < fft->bin_count; k++) {
        Complex low = z[k], high = z[count - k];
        Complex even = {low.re + high.re, low.im - high.im};
        Complex odd = rotate((Complex){low.im + high.im, high.re - low.re}, fft->twiddles[k]);
        z[k] = magnitude_and_power(add(even, odd));
        if (count - k < fft->bin_count) z[count - k] = magnitude_and_power(subtract(even, odd));
    }
}

static void transform(Fft *fft, const float *samples, int hop)
{
    Complex *z = (Complex *)fft->work;
    load_frames(fft, samples, hop, z);
    butterflies(fft, z, fft->size / 2);
    untangle(fft, z, fft->size / 2);
}

/* Bin k is values[2 * k]. */
static void apply_filters(const Vec *values, const Filterbank *bank, float *rows)
{
    const float *weight = bank->weights.items;
    size_t count = bank->filters.count;
    for (size_t f = 0; f < count; f++) {
        Filter filter = bank->filters.items[f];
        const Vec *value = values + 2L * filter.first_bin;
        Vec sums[4] = {0}; /* so that no addition waits for the one before */
        int left = filter.bin_count;
        for (; left >= 4; left -= 4, value += 8, weight += 4)
#pragma GCC unroll 4
            for (long i = 0; i < 4; i++) sums[i] = vec_fma(value[2 * i], vec_splat(weight[i]), sums[i]);
        for (; left > 0; left--, value += 2) sums[0] = vec_fma(*value, vec_splat(*weight++), sums[0]);
        Vec sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
#pragma GCC unroll 16
        for (int lane = 0; lane < VEC_LANES; lane++) rows[lane * count + f] = sum[lane];
    }
}

static void filter_magnitudes(const Fft *fft, const Filterbank *bank, float *rows)
{
    apply_filters((const Vec *)fft->work, bank, rows);
}

static void filter_powers(const Fft *fft, const Filterbank *bank, float *rows)
{
    apply_filters((const Vec *)fft->work + 1, bank, rows);
}

const FftKernel SIMD_NAME(fft_kernel) = {VEC_LANES, transform, filter_magnitudes, filter_powers};
