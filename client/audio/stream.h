/* stream.h: a mix flowing to the open sound device, decoded a second ahead on a thread of its own. */
#pragma once

#include "client/audio/mix.h"

typedef struct Stream Stream;

typedef enum {
    STREAM_FILLING,
    STREAM_PLAYING,
    STREAM_DRY,    /* the samples did not come in time, and it will not go on */
    STREAM_FAILED, /* the audio cannot be decoded */
} StreamState;

typedef struct {
    StreamState state;
    int64_t heard_us; /* while playing: the song time at the speaker, the device's latency taken off */
    Error error;
} StreamReport;

/* Borrows what mix_new does. The device must stay open until the stream is freed. */
Stream *stream_start(const MixOpts *opts, Playhead *playhead, double gain);
void stream_free(Stream *stream); /* accepts NULL */
void stream_set_gain(Stream *stream, double gain);
void stream_report(Stream *stream, StreamReport *report);
