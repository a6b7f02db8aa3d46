/* link_meter.h: how fast the link from the server is, from when the pieces of a download arrive. A plain
 * value, for one thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t last_us;
    bool more_was_waiting;
    double total_bytes, total_s;
    double recent_bytes, recent_s;
} LinkMeter; /* starts zeroed */

typedef struct {
    int64_t at_us, size_bytes;
    bool
        more_is_waiting; /* at the server, so that the time to the next piece is the link's, not a source's */
    bool was_shared;     /* with another download, which took half of the link */
} Arrival;

void link_meter_add(LinkMeter *meter, Arrival arrival);
/* Over the last few seconds, or 0 after too few bytes. */
double link_meter_bytes_per_s(const LinkMeter *meter);
/* Until then, the link may be faster than it looks. */
bool link_meter_has_settled(const LinkMeter *meter, int64_t round_trip_us);
