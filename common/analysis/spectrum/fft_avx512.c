#define SIMD_BUILD avx512
#include "common/analysis/spectrum/fft_kernel.h"
