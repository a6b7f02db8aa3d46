#define SIMD_BUILD avx512
#include "common/analysis/net/net_kernel.h"
