#define SIMD_BUILD portable
#include "common/analysis/parts/pitch_kernel.h"
