/* simd.h: picks, at run time, among the builds of a kernel.
 *
 * A kernel is written once, in NAME_kernel.h, on the types of vector.h, and names what it exports with
 * SIMD_NAME. Three files build it: NAME_portable.c, NAME_avx2.c and NAME_avx512.c each define SIMD_BUILD as
 * their last word and include it. The Makefile builds the last two on x86-64 only. */
#pragma once

typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

enum { SIMD_MAX_LANES = 16 }; /* memory laid out in multiples of this suits every build */

/* The widest that this processor runs. */
static inline SimdLevel simd_processor_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vnni"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return SIMD_AVX2;
#endif
    return SIMD_PORTABLE;
}

/* The same. It has a file to itself, so that a test can link its own in its place and try narrower builds. */
SimdLevel simd_level(void);

/* Declares the three builds of an exported object, usually a struct of functions. */
#define SIMD_DECLARE(type, name) extern const type name##_portable, name##_avx2, name##_avx512
/* The address of the one to use. */
#ifdef __x86_64__
#define SIMD_PICK(name)                           \
    (simd_level() == SIMD_AVX512 ? &name##_avx512 \
     : simd_level() == SIMD_AVX2 ? &name##_avx2   \
                                 : &name##_portable)
#else
#define SIMD_PICK(name) (&name##_portable)
#endif
