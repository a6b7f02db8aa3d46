#define SIMD_BUILD avx2
#include "common/analysis/spectrum/fft_kernel.h"
