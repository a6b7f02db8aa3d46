/* gather.h: collects a stream into a buffer that is acted on each time it fills. */
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct {
    float *values;
    size_t filled, capacity;
} Gather;

/* Takes what fits from *values and *count, and says whether the buffer is now full. */
static inline bool gather_take(Gather *gather, const float **values, size_t *count)
{
    size_t room = gather->capacity - gather->filled, taken = *count < room ? *count : room;
    memcpy(gather->values + gather->filled, *values, taken * sizeof(float));
    gather->filled += taken;
    *values += taken;
    *count -= taken;
    return taken == room;
}

static inline void gather_fill_with_silence(Gather *gather)
{
    memset(gather->values + gather->filled, 0, (gather->capacity - gather->filled) * sizeof(float));
}

/* Drops the first `used` values of a full buffer. */
static inline void gather_drop(Gather *gather, size_t used)
{
    gather->filled = gather->capacity - used;
    memmove(gather->values, gather->values + used, gather->filled * sizeof(float));
}
