/* pace.h: when a song that is still arriving can start, and when its Opus copy is the better one to fetch. */
#pragma once

#include <stdbool.h>

typedef struct {
    double done_bytes, total_bytes, duration_s;
    double link_bytes_per_s;
    bool needs_all; /* it cannot be played from its first bytes */
} Pace;             /* while the total, the duration or the link's speed is 0, every answer is no */

/* How much music has arrived. */
double pace_arrived_s(const Pace *pace);
/* Whether it can start now and never run dry. */
bool pace_is_safe(const Pace *pace);
/* Before play: whether the copy would start clearly sooner. */
bool pace_opus_starts_sooner(const Pace *pace);
/* During play: whether the original is about to run dry, and the copy is the way out. */
bool pace_opus_must_take_over(const Pace *pace, double played_s);
