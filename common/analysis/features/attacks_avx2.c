#define SIMD_BUILD avx2
#include "common/analysis/features/attacks_kernel.h"
