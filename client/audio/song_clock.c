#include "client/audio/song_clock.h"

#include <stdlib.h>

#include "common/base/maths.h"

#define NS_PER_US 1000
#define JUMP_NS 33000000 /* further than any step of a device's position */
/* Long enough to average out steps of 23 ms, and short enough that a device 100 ppm off leads by 0.1 ms. */
#define EASING_US 1000000.0

SongClock song_clock_start(int64_t clock_us, int64_t song_us)
{
    return (SongClock){
        .offset_ns = (song_us - clock_us) * NS_PER_US, .observed_at_us = clock_us, .shown_us = song_us};
}

void song_clock_observe(SongClock *clock, int64_t clock_us, int64_t heard_us)
{
    int64_t error_ns = (heard_us - clock_us) * NS_PER_US - clock->offset_ns;
    if (llabs(error_ns) > JUMP_NS) clock->observations = 0;
    clock->observations++;
    /* A plain mean at first, which settles at once, and then a moving one. */
    double elapsed_us = (double)(clock_us - clock->observed_at_us);
    double weight = MAX(1.0 / (double)clock->observations, elapsed_us / (elapsed_us + EASING_US));
    clock->offset_ns += (int64_t)((double)error_ns * weight);
    clock->observed_at_us = clock_us;
}

int64_t song_clock_at(const SongClock *clock, int64_t clock_us)
{
    return clock_us + clock->offset_ns / NS_PER_US;
}

int64_t song_clock_advance(SongClock *clock, int64_t clock_us)
{
    clock->shown_us = MAX(clock->shown_us, song_clock_at(clock, clock_us));
    return clock->shown_us;
}
