/* encoder.h: makes a song's Opus copy. Its samples are those that the game would play from the original, at
 * 48 kHz, with the same time 0 and the same length. Runs in a worker. */
#pragma once

#include "common/audio/input.h"

typedef struct {
    bool (*write)(void *context, const uint8_t *bytes, size_t size);
    void *context;
} OpusOutput;

/* Writes Ogg pages as they are made. The same audio gives the same bytes, so a download can be resumed from a
 * later encoding. */
bool opus_encode_song(const AudioInput *input, const OpusOutput *output, Error *err);
