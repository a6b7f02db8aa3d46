#define SIMD_BUILD avx512
#include "common/analysis/signal/polyphase_kernel.h"
