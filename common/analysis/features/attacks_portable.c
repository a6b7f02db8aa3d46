#define SIMD_BUILD portable
#include "common/analysis/features/attacks_kernel.h"
