/* input.h: what a player can do, whatever the device. Both modes use the same four directions.
 *
 *             tunnel                                        road
 *   LEFT      jump to a platform on the left, however far   while held, the left lane
 *   RIGHT     the same on the right                         while held, the right lane; neither: the middle
 *   UP        jump across, to the ceiling                   jump
 *   DOWN      hop straight on, along the floor              jump
 *
 *   keys      arrows and WASD are the directions, and Space is DOWN. Send each press and release, no repeats.
 *   pad       the d-pad and the four face buttons by position; the shoulders are LEFT and RIGHT.
 *   stick     tunnel: a flick past 0.6 presses input_direction_of(x, y); back under 0.4, or into another
 *             direction, releases it. Road: INPUT_STEER with its x, sent only when that changes.
 *   mouse     tunnel: any button presses input_direction_of(pointer - window centre). Road: INPUT_STEER with
 *             the pointer's x across the middle half of the window, and any button is DOWN. */
#pragma once

#include <stdint.h>

#include "common/level/level.h"

enum { INPUT_STEER_LIMIT = 1000 };

typedef enum { INPUT_PRESS, INPUT_RELEASE, INPUT_STEER, INPUT_KIND_COUNT } InputKind;

typedef struct {
    int64_t song_us; /* when it happened, on the clock of what the player hears */
    InputKind kind;
    int value; /* a Direction; for INPUT_STEER, -INPUT_STEER_LIMIT (far left) to INPUT_STEER_LIMIT */
} Input;

/* The direction nearest to a vector whose y points up. */
Direction input_direction_of(float x, float y);
