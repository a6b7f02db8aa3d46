/* tap_offset.h: how late a player taps to a known pattern. The pattern repeats, so it can be learnt, but is
 * uneven and longer than the range of offsets, so a long delay never looks like a short one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TAP_CUES = 32, TAP_CUES_PER_FIGURE = 4, TAP_OFFSET_LIMIT_MS = 1000 };

typedef struct {
    bool found; /* false when the taps are too few, or follow no pattern */
    int offset_ms;
    int spread_ms; /* the median distance from that */
} TapOffset;

void tap_offset_cues(int32_t cues_ms[TAP_CUES]);
TapOffset tap_offset_find(const int32_t *taps_ms, int count);
