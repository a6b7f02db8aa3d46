#include "common/sim/input.h"

#include <math.h>

Direction input_direction_of(float x, float y)
{
    if (fabsf(x) >= fabsf(y)) return x < 0 ? DIRECTION_LEFT : DIRECTION_RIGHT;
    return y > 0 ? DIRECTION_UP : DIRECTION_DOWN;
}
