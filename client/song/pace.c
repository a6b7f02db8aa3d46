#include "client/song/pace.h"

#include "common/base/maths.h"
#include "common/base/opus_copy.h"

#define SHORTEST_LEAD_S 2.0
#define LONGEST_LEAD_S 15.0
#define SAFE_SHARE 0.8        /* of the song's length, within which the rest must be expected */
#define WORTH_WAITING_S 1.5   /* for the original */
#define TAKE_OVER_LEAD_S 30.0 /* leaves the copy time to catch up */

static bool is_known(const Pace *pace)
{
    return pace->total_bytes > 0 && pace->duration_s > 0 && pace->link_bytes_per_s > 0;
}

double pace_arrived_s(const Pace *pace)
{
    return pace->total_bytes > 0 ? pace->duration_s * pace->done_bytes / pace->total_bytes : 0;
}

/* The closer the link's speed is to the song's, the more music must be in hand, since both vary. */
static double wait_s(const Pace *pace)
{
    double link = pace->link_bytes_per_s, song = pace->total_bytes / pace->duration_s;
    double left_bytes = pace->total_bytes - pace->done_bytes;
    if (pace->needs_all) return left_bytes / link;
    double lead_s = CLAMP(LONGEST_LEAD_S * (song / link) * (song / link), SHORTEST_LEAD_S, LONGEST_LEAD_S);
    double missing_bytes =
        MAX(lead_s * song - pace->done_bytes, left_bytes - SAFE_SHARE * pace->duration_s * link);
    return CLAMP(missing_bytes, 0, left_bytes) / link;
}

bool pace_is_safe(const Pace *pace)
{
    return is_known(pace) && wait_s(pace) <= 0;
}

static Pace of_copy(const Pace *original)
{
    return (Pace){.total_bytes = original->duration_s * OPUS_COPY_BYTES_PER_S,
                  .duration_s = original->duration_s,
                  .link_bytes_per_s = original->link_bytes_per_s};
}

bool pace_opus_starts_sooner(const Pace *pace)
{
    Pace copy = of_copy(pace);
    return is_known(pace) && wait_s(pace) > wait_s(&copy) + WORTH_WAITING_S;
}

bool pace_opus_must_take_over(const Pace *pace, double played_s)
{
    double left_bytes = pace->total_bytes - pace->done_bytes;
    return is_known(pace) && pace_arrived_s(pace) < played_s + TAKE_OVER_LEAD_S &&
           left_bytes > pace->link_bytes_per_s * (pace->duration_s - played_s) &&
           left_bytes > of_copy(pace).total_bytes;
}
