#define SIMD_BUILD portable
#include "common/analysis/net/net_kernel.h"
