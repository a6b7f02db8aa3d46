#include "common/analysis/simd/simd.h"

#include <stdatomic.h>

static _Atomic SimdLevel limit = SIMD_AVX512;

static SimdLevel processor_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return SIMD_AVX2;
#endif
    return SIMD_PORTABLE;
}

SimdLevel simd_level(void)
{
    SimdLevel level = processor_level(), widest = limit;
    return level < widest ? level : widest;
}

void simd_limit(SimdLevel widest)
{
    limit = widest;
}
