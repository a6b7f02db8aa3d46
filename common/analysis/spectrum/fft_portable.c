#define SIMD_BUILD portable
#include "common/analysis/spectrum/fft_kernel.h"
