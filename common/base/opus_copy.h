/* opus_copy.h: what the daemon and the game agree on about the Opus copy that a slow link gets. */
#pragma once

enum {
    OPUS_COPY_RATE_HZ = 48000,
    OPUS_COPY_BITS_PER_S = 96000,
    OPUS_COPY_BYTES_PER_S = 12300, /* at most, with Ogg's pages */
};
