#define SIMD_BUILD avx2
#include "common/analysis/signal/polyphase_kernel.h"
