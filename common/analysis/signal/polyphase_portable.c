#define SIMD_BUILD portable
#include "common/analysis/signal/polyphase_kernel.h"
