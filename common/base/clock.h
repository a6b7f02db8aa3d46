/* clock.h: time in 64-bit microseconds. */
#pragma once

#include <stdint.h>

#define US_PER_MS INT64_C(1000)
#define US_PER_SECOND INT64_C(1000000)

/* Never steps back; its zero means nothing. */
int64_t clock_now_us(void);
/* Since 1970, for dates that are stored or shown. */
int64_t clock_wall_us(void);
/* CPU time of the calling thread. */
int64_t clock_thread_cpu_us(void);
void clock_sleep_us(int64_t duration_us);
