#include "common/base/clock.h"

#include <errno.h>
#include <time.h>

static int64_t read_us(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * US_PER_SECOND + now.tv_nsec / 1000;
}

int64_t clock_now_us(void)
{
    return read_us(CLOCK_MONOTONIC);
}

int64_t clock_wall_us(void)
{
    return read_us(CLOCK_REALTIME);
}

int64_t clock_thread_cpu_us(void)
{
    return read_us(CLOCK_THREAD_CPUTIME_ID);
}

void clock_sleep_us(int64_t duration_us)
{
    if (duration_us <= 0) return;
    struct timespec left = {duration_us / US_PER_SECOND, duration_us % US_PER_SECOND * 1000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}
