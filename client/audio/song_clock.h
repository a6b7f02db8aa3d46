/* song_clock.h: song time that runs smoothly with the system's clock, eased toward what the sound device
 * reports, which moves in steps. */
#pragma once

#include <stdint.h>

typedef struct {
    int64_t offset_ns; /* song time less system time */
    int64_t observed_at_us;
    int64_t observations; /* since the last jump */
    int64_t shown_us;
} SongClock;

SongClock song_clock_start(int64_t clock_us, int64_t song_us);
/* At that system time the device said that this much of the song had been heard. */
void song_clock_observe(SongClock *clock, int64_t clock_us, int64_t heard_us);
/* For stamping something that happened a moment ago. */
int64_t song_clock_at(const SongClock *clock, int64_t clock_us);
/* The same, but it stands still rather than step back. */
int64_t song_clock_advance(SongClock *clock, int64_t clock_us);
