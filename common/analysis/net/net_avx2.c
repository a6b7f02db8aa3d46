#define SIMD_BUILD avx2
#include "common/analysis/net/net_kernel.h"
