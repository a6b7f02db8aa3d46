/* seek_index.h: which frame some of a song's packets start at. A file's own table cannot say: it is missing
 * or rounded, and it counts the container's time, not the frames that were decoded. */
#pragma once

#include <stdint.h>

#include "common/base/list.h"

typedef struct {
    int64_t frame;
    /* The packet, which is the first at its byte offset. */
    int64_t offset, timestamp;
    uint32_t checksum;
} SeekMark;

typedef LIST(SeekMark) SeekIndex; /* in order */
