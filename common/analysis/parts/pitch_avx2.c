#define SIMD_BUILD avx2
#include "common/analysis/parts/pitch_kernel.h"
