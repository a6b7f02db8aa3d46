#define SIMD_BUILD avx512
#include "common/analysis/features/attacks_kernel.h"
