/* smoothstep.h: from 0 to 1 with a gentle start and end. */
#pragma once

#include "common/base/maths.h"

static inline float smoothstep(double share)
{
    share = CLAMP(share, 0, 1);
    return (float)(share * share * (3 - 2 * share));
}
