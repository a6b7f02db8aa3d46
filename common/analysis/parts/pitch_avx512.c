#define SIMD_BUILD avx512
#include "common/analysis/parts/pitch_kernel.h"
