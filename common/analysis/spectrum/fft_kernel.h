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

/* A real frame goes in as a complex one of half its size: even samples real, odd ones imaginary. */
static void load_frames(const Fft *fft, const float *samples, int hop, Complex *z)
{
    const float *window = fft->window;
    const int *reversed = fft->reversed;
    for (int first = 0, size = fft->size; first < size; first += VEC_LANES) {
        Vec columns[VEC_LANES];
        vec_load_columns(samples + first, hop, columns);
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i += 2) {
            Complex *to = &z[reversed[(first + i) / 2]];
            to->re = columns[i] * window[first + i];
            to->im = columns[i + 1] * window[first + i + 1];
        }
    }
}

static void first_stage(Complex *z, int count)
{
    for (int i = 0; i < count; i += 2) {
        Complex even = z[i], odd = z[i + 1];
        z[i] = add(even, odd);
        z[i + 1] = subtract(even, odd);
    }
}

/* Two radix-2 stages in one pass over memory: four transforms of `span` points become one. */
static void two_stages(const Fft *fft, Complex *z, long count, long span)
{
    const Twiddle *twiddles = fft->twiddles;
    long step = fft->size / (4 * span);
    for (Complex *group = z; group < z + count; group += 4 * span) {
        for (long k = 0; k < span; k++) {
            Twiddle inner = twiddles[2 * k * step], outer = twiddles[k * step];
            Complex *at = group + k;
            Complex a = at[0], b = rotate(at[span], inner), c = at[2 * span], d = rotate(at[3 * span], inner);
            Complex sum = add(a, b), difference = subtract(a, b);
            Complex upper = rotate(add(c, d), outer), lower = rotate(subtract(c, d), outer);
            Complex quarter_turned = {lower.im, -lower.re};
            at[0] = add(sum, upper);
            at[span] = add(difference, quarter_turned);
            at[2 * span] = subtract(sum, upper);
            at[3 * span] = subtract(difference, quarter_turned);
        }
    }
}

/* Depth first, so that all but the last passes work within the nearest cache. */
static void butterflies(const Fft *fft, Complex *z, int count)
{
    int block = count;
    while (block * sizeof(Complex) > 16384) block /= 4;
    for (Complex *part = z; part < z + count; part += block) {
        long span = 1;
        if (__builtin_ctz(block) % 2) {
            first_stage(part, block);
            span = 2;
        }
        for (; span < block; span *= 4) two_stages(fft, part, block, span);
    }
    for (long span = block; span < count; span *= 4) two_stages(fft, z, count, span);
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
    for (int k = 1; k <= count / 2; k++) {
        Complex low = z[k], high = z[count - k];
        Complex even = {low.re + high.re, low.im - high.im};
        Complex odd = rotate((Complex){low.im + high.im, high.re - low.re}, fft->twiddles[k]);
        z[k] = magnitude_and_power(add(even, odd));
        z[count - k] = magnitude_and_power(subtract(even, odd));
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
        Vec sum = {0}, other_sum = {0};
        int left = filter.bin_count;
        for (; left >= 2; left -= 2, value += 4, weight += 2) {
            sum = vec_fma(value[0], vec_splat(weight[0]), sum);
            other_sum = vec_fma(value[2], vec_splat(weight[1]), other_sum);
        }
        if (left) sum = vec_fma(value[0], vec_splat(*weight++), sum);
        sum += other_sum;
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
