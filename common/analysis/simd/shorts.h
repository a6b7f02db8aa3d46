/* shorts.h: vector.h's arithmetic on 16-bit integers, of which a processor multiplies twice as many at once
 * as of floats. Every build gives exactly the same results. */
#pragma once

#include "common/analysis/simd/vector.h"

#ifdef __ARM_NEON
#include <arm_neon.h>
#endif

typedef int16_t VecShort __attribute__((vector_size(VEC_LANES * 2), aligned(2), may_alias));
typedef uint32_t VecBits __attribute__((vector_size(VEC_LANES * 4), aligned(4), may_alias));

/* One to a lane. */
static inline VecInt shorts_load(const int16_t *from)
{
#if VEC_LANES == 16
    return (VecInt)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
#elif VEC_LANES == 8
    return (VecInt)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
#elif defined(__SSE2__)
    __m128i four = _mm_loadl_epi64((const __m128i *)from);
    return (VecInt)_mm_unpacklo_epi16(four, four) >> 16;
#elif defined(__wasm_simd128__)
    return (VecInt)wasm_i32x4_load16x4(from);
#else
    return __builtin_convertvector(*(const VecShort *)from, VecInt);
#endif
}

static inline Vec shorts_load_as_floats(const int16_t *from)
{
    return __builtin_convertvector(shorts_load(from), Vec);
}

/* Stores each lane, held between `lowest` and INT16_MAX. */
static inline void shorts_store(int16_t *to, VecInt values, int16_t lowest)
{
#if VEC_LANES == 16
    *(VecShort *)to =
        (VecShort)_mm256_max_epi16(_mm512_cvtsepi32_epi16((__m512i)values), _mm256_set1_epi16(lowest));
#elif VEC_LANES == 8
    __m128i low = _mm256_castsi256_si128((__m256i)values),
            high = _mm256_extracti128_si256((__m256i)values, 1);
    *(VecShort *)to = (VecShort)_mm_max_epi16(_mm_packs_epi32(low, high), _mm_set1_epi16(lowest));
#elif defined(__SSE2__)
    __m128i narrow = _mm_packs_epi32((__m128i)values, (__m128i)values);
    _mm_storel_epi64((__m128i *)to, _mm_max_epi16(narrow, _mm_set1_epi16(lowest)));
#elif defined(__wasm_simd128__)
    v128_t narrow = wasm_i16x8_narrow_i32x4((v128_t)values, (v128_t)values);
    wasm_v128_store64_lane(to, wasm_i16x8_max(narrow, wasm_i16x8_splat(lowest)), 0);
#elif defined(__ARM_NEON)
    vst1_s16(to, vmax_s16(vqmovn_s32((int32x4_t)values), vdup_n_s16(lowest)));
#else
    for (int lane = 0; lane < VEC_LANES; lane++)
        to[lane] = (int16_t)(values[lane] < lowest      ? lowest
                             : values[lane] > INT16_MAX ? INT16_MAX
                                                        : values[lane]);
#endif
}

/* The nearest that 16 bits hold, one to a lane. */
static inline VecInt shorts_round(Vec values)
{
    const Vec only_whole_numbers = vec_splat(0x1.8p23F);
    Vec held = vec_max(vec_min(values, vec_splat(INT16_MAX)), vec_splat(-INT16_MAX));
    return (VecInt)(held + only_whole_numbers) - (VecInt)only_whole_numbers;
}

/* Two to a lane, in the order in which memory holds them. */
static inline VecInt shorts_pair(VecInt first, VecInt second)
{
    return (VecInt)(((VecBits)first & 0xffff) | (VecBits)second << 16);
}

/* The same two in every lane. */
static inline VecInt shorts_splat_pair(const int16_t *from)
{
    typedef int32_t Pair __attribute__((aligned(2), may_alias));
    return *(const Pair *)from + (VecInt){0};
}

/* Adds to each lane of `sums` the dot product of that lane's two pairs. A sum that overflows wraps round. */
static inline VecInt shorts_dot(VecInt sums, VecInt a, VecInt b)
{
#if VEC_LANES == 16
    return (VecInt)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
#elif VEC_LANES == 8
    return (VecInt)_mm256_add_epi32((__m256i)sums, _mm256_madd_epi16((__m256i)a, (__m256i)b));
#elif defined(__SSE2__)
    return (VecInt)_mm_add_epi32((__m128i)sums, _mm_madd_epi16((__m128i)a, (__m128i)b));
#elif defined(__wasm_simd128__)
    return (VecInt)wasm_i32x4_add((v128_t)sums, wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b));
#elif defined(__ARM_NEON)
    int32x4_t firsts = vmlal_s16((int32x4_t)sums, vmovn_s32((int32x4_t)a), vmovn_s32((int32x4_t)b));
    return (VecInt)vmlal_s16(firsts, vshrn_n_s32((int32x4_t)a, 16), vshrn_n_s32((int32x4_t)b, 16));
#else
    VecInt firsts = ((VecInt)((VecBits)a << 16) >> 16) * ((VecInt)((VecBits)b << 16) >> 16);
    return (VecInt)((VecBits)sums + (VecBits)firsts + (VecBits)((a >> 16) * (b >> 16)));
#endif
}
