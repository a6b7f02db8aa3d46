#include "client/net/link_meter.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/maths.h"

#define MEMORY_S 2.0
/* TCP doubles its speed with each round trip, so a distant server looks slow at first. */
#define SETTLING_ROUND_TRIPS 4
#define SHORTEST_SETTLING_US (400 * US_PER_MS)
#define LONGEST_SETTLING_US US_PER_SECOND

enum { FEWEST_BYTES = 32 << 10 };

void link_meter_add(LinkMeter *meter, Arrival arrival)
{
    if (meter->more_was_waiting) {
        double gap_s = (double)(arrival.at_us - meter->last_us) / US_PER_SECOND,
               kept = exp(-gap_s / MEMORY_S);
        meter->total_bytes += (double)arrival.size_bytes;
        meter->total_s += gap_s;
        meter->recent_bytes = kept * meter->recent_bytes + (double)arrival.size_bytes;
        meter->recent_s = kept * meter->recent_s + (arrival.was_shared ? gap_s / 2 : gap_s);
    }
    meter->last_us = arrival.at_us;
    meter->more_was_waiting = arrival.more_is_waiting;
}

double link_meter_bytes_per_s(const LinkMeter *meter)
{
    bool has_enough = meter->total_bytes >= FEWEST_BYTES || link_meter_has_settled(meter, 0);
    return has_enough ? meter->recent_bytes / MAX(meter->recent_s, 1e-3) : 0;
}

bool link_meter_has_settled(const LinkMeter *meter, int64_t round_trip_us)
{
    int64_t settling_us =
        CLAMP(SETTLING_ROUND_TRIPS * round_trip_us, SHORTEST_SETTLING_US, LONGEST_SETTLING_US);
    return meter->total_s * US_PER_SECOND >= (double)settling_us;
}
