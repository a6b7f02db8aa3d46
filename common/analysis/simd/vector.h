/* vector.h: the widest vector of floats that the including file is built for. C's operators work on it
 * lane by lane, and a comparison gives a VecInt of 0 or -1. See simd.h. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "common/analysis/simd/simd.h"

#if defined(__AVX512F__)
#define VEC_LANES 16
#elif defined(__AVX2__)
#define VEC_LANES 8
#else
#define VEC_LANES 4
#endif

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define SIMD_JOIN_WORDS(name, build) name##_##build
#define SIMD_JOIN(name, build) SIMD_JOIN_WORDS(name, build)
#define SIMD_NAME(name) SIMD_JOIN(name, SIMD_BUILD)

/* Aligned only as a float is, so that any array of floats can be read through it. */
typedef float Vec __attribute__((vector_size(VEC_LANES * 4), aligned(4), may_alias));
typedef int32_t VecInt __attribute__((vector_size(VEC_LANES * 4), aligned(4), may_alias));

static inline Vec vec_load(const float *from)
{
    return *(const Vec *)from;
}

static inline void vec_store(float *to, Vec value)
{
    *(Vec *)to = value;
}

static inline Vec vec_splat(float value)
{
    return value - (Vec){0}; /* unlike adding zero, this changes no value, so it costs nothing */
}

/* a * b + c */
static inline Vec vec_fma(Vec a, Vec b, Vec c)
{
#if VEC_LANES == 16
    return _mm512_fmadd_ps(a, b, c);
#elif VEC_LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#else
    return a * b + c;
#endif
}

static inline Vec vec_select(VecInt mask, Vec if_set, Vec if_clear)
{
    return (Vec)((mask & (VecInt)if_set) | (~mask & (VecInt)if_clear));
}

static inline Vec vec_max(Vec a, Vec b)
{
#if VEC_LANES == 16
    return _mm512_max_ps(a, b);
#elif VEC_LANES == 8
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#elif defined(__wasm_simd128__)
    return (Vec)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return vec_select(a > b, a, b);
#endif
}

static inline Vec vec_min(Vec a, Vec b)
{
#if VEC_LANES == 16
    return _mm512_min_ps(a, b);
#elif VEC_LANES == 8
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#elif defined(__wasm_simd128__)
    return (Vec)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return vec_select(a < b, a, b);
#endif
}

static inline Vec vec_sqrt(Vec value)
{
#if VEC_LANES == 16
    return _mm512_sqrt_ps(value);
#elif VEC_LANES == 8
    return _mm256_sqrt_ps(value);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(value);
#elif defined(__wasm_simd128__)
    return (Vec)wasm_f32x4_sqrt((v128_t)value);
#else
    for (int lane = 0; lane < VEC_LANES; lane++) value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

/* The natural logarithm of positive, normal numbers, to within 1e-5. */
static inline Vec vec_log(Vec value)
{
    const int32_t root_half_bits = 0x3f3504f3;
    VecInt exponent = ((VecInt)value - root_half_bits) >> 23;
    Vec mantissa = (Vec)((VecInt)value - exponent * (1 << 23));
    Vec ratio = (mantissa - 1.0F) / (mantissa + 1.0F), square = ratio * ratio;
    Vec series = vec_fma(square, vec_fma(square, vec_splat(2.0F / 5), vec_splat(2.0F / 3)), vec_splat(2));
    return vec_fma(__builtin_convertvector(exponent, Vec), vec_splat((float)M_LN2), ratio * series);
}

/* e to the power of numbers from -80 to 80, to within 1e-5 of itself. */
static inline Vec vec_exp(Vec value)
{
    const float only_whole_numbers = 0x1.8p23F; /* adding it rounds, and leaves the result in the low bits */
    Vec shifted = value * (float)M_LOG2E + only_whole_numbers;
    Vec rest = value - (shifted - only_whole_numbers) * (float)M_LN2;
    Vec series =
        1 + rest * (1 + rest * (0.5F + rest * (1.0F / 6 + rest * (1.0F / 24 + rest * (1.0F / 120)))));
    return (Vec)((VecInt)series + ((VecInt)shifted - (VecInt)vec_splat(only_whole_numbers)) * (1 << 23));
}

static inline float vec_sum(Vec value)
{
#if VEC_LANES == 16
    return _mm512_reduce_add_ps(value);
#elif VEC_LANES == 8
    __m128 half = _mm256_castps256_ps128(value) + _mm256_extractf128_ps(value, 1);
    return (half[0] + half[2]) + (half[1] + half[3]);
#else
    return (value[0] + value[2]) + (value[1] + value[3]);
#endif
}

#if VEC_LANES == 16
#define VEC_EVERY_SECOND(i)                                                                              \
    (i), (i) + 2, (i) + 4, (i) + 6, (i) + 8, (i) + 10, (i) + 12, (i) + 14, (i) + 16, (i) + 18, (i) + 20, \
        (i) + 22, (i) + 24, (i) + 26, (i) + 28, (i) + 30
#elif VEC_LANES == 8
#define VEC_EVERY_SECOND(i) (i), (i) + 2, (i) + 4, (i) + 6, (i) + 8, (i) + 10, (i) + 12, (i) + 14
#else
#define VEC_EVERY_SECOND(i) (i), (i) + 2, (i) + 4, (i) + 6
#endif

#ifdef __clang__
#define VEC_PICK __builtin_shufflevector
#else
#define VEC_PICK(a, b, ...) __builtin_shuffle(a, b, (VecInt){__VA_ARGS__})
#endif

/* The even lanes of a, then those of b. */
static inline Vec vec_evens(Vec a, Vec b)
{
    return VEC_PICK(a, b, VEC_EVERY_SECOND(0));
}

static inline Vec vec_odds(Vec a, Vec b)
{
    return VEC_PICK(a, b, VEC_EVERY_SECOND(1));
}

/* Lane i of the result is the sum of the lanes of values[i]. It overwrites them. */
static inline Vec vec_sum_each(Vec values[VEC_LANES])
{
    /* Each pair is folded into one, which joins the back of the queue. */
#pragma GCC unroll 16
    for (int i = 0; i < VEC_LANES - 1; i++) {
        Vec a = values[2 * i % VEC_LANES], b = values[(2 * i + 1) % VEC_LANES];
        values[i] = vec_evens(a, b) + vec_odds(a, b);
    }
    return values[VEC_LANES - 2];
}

/* Reads a square of floats whose rows lie `stride` apart, so that lane r of columns[c] is row r's float c. */
static inline void vec_load_columns(const float *rows, long stride, Vec columns[VEC_LANES])
{
#pragma GCC unroll 4
    for (int first = 0; first < VEC_LANES; first += 4) {
        /* Four floats of every row, rows 0, 4, 8... in the first: what is left stays within 128 bits. */
        Vec quad[4];
#pragma GCC unroll 4
        for (int r = 0; r < 4; r++) {
            const float *from = rows + r * stride + first;
#if VEC_LANES == 16
            __m512 all = _mm512_castps128_ps512(_mm_loadu_ps(from));
            all = _mm512_insertf32x4(all, _mm_loadu_ps(from + 4 * stride), 1);
            all = _mm512_insertf32x4(all, _mm_loadu_ps(from + 8 * stride), 2);
            quad[r] = _mm512_insertf32x4(all, _mm_loadu_ps(from + 12 * stride), 3);
#elif VEC_LANES == 8
            quad[r] = _mm256_loadu2_m128(from + 4 * stride, from);
#else
            quad[r] = vec_load(from);
#endif
        }
#if VEC_LANES == 4
        for (int c = 0; c < 4; c++) columns[c] = (Vec){quad[0][c], quad[1][c], quad[2][c], quad[3][c]};
#else
#if VEC_LANES == 16
#define VEC_SHUFFLE _mm512_shuffle_ps
#else
#define VEC_SHUFFLE _mm256_shuffle_ps
#endif
        Vec front01 = VEC_SHUFFLE(quad[0], quad[1], 0x44), back01 = VEC_SHUFFLE(quad[0], quad[1], 0xee);
        Vec front23 = VEC_SHUFFLE(quad[2], quad[3], 0x44), back23 = VEC_SHUFFLE(quad[2], quad[3], 0xee);
        columns[first] = VEC_SHUFFLE(front01, front23, 0x88);
        columns[first + 1] = VEC_SHUFFLE(front01, front23, 0xdd);
        columns[first + 2] = VEC_SHUFFLE(back01, back23, 0x88);
        columns[first + 3] = VEC_SHUFFLE(back01, back23, 0xdd);
#endif
    }
}
