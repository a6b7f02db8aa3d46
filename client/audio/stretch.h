/* stretch.h: sound at another speed with its pitch kept, by SoundTouch. Frames are left, right pairs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Stretch Stretch; /* used by one thread at a time */

Stretch *stretch_new(int rate_hz, int speed_percent);
void stretch_free(Stretch *stretch); /* accepts NULL */

/* Begin the input this many frames early. A sound at frame N is then heard at N / speed, give or take a few
 * milliseconds, however long it goes on. */
int64_t stretch_lead_frames(const Stretch *stretch);

void stretch_put(Stretch *stretch, const float *stereo, int64_t frames);
/* False, with nothing taken, until enough has been put. */
bool stretch_take(Stretch *stretch, float *stereo, int64_t frames);
