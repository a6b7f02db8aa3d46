#include "client/audio/playhead.h"

#include <string.h>

#include "common/audio/decoder.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

/* More than a stream decodes ahead, with the device's latency and the largest offset on top. */
enum { REMEMBERED_S = 4 };

struct Playhead {
    SongBytes *bytes;
    Cancel cancel;
    AudioInput input;
    Decoder *decoder;
    int64_t position;
    /* The frames from ring_start to the decoder's position, as far as they fit, each at its remainder. */
    float *ring;
    int64_t ring_frames, ring_start;
};

Playhead *playhead_new(SongBytes *bytes)
{
    Playhead *playhead = NEW(Playhead);
    playhead->bytes = song_bytes_hold(bytes);
    return playhead;
}

static void close_decoder(Playhead *playhead)
{
    decoder_free(playhead->decoder);
    audio_input_close(&playhead->input);
    free(playhead->ring);
    playhead->decoder = NULL;
    playhead->ring = NULL;
}

void playhead_free(Playhead *playhead)
{
    if (!playhead) return;
    close_decoder(playhead);
    song_bytes_drop(playhead->bytes);
    free(playhead);
}

SongBytes *playhead_bytes(const Playhead *playhead)
{
    return playhead->bytes;
}

void playhead_interrupt(Playhead *playhead, bool on)
{
    playhead->cancel.raised = on;
}

int playhead_open(Playhead *playhead, Error *err)
{
    if (!playhead->decoder) {
        playhead->input = song_bytes_input(playhead->bytes, &playhead->cancel);
        playhead->decoder = decoder_new(&playhead->input, err);
        if (!playhead->decoder) {
            close_decoder(playhead);
            return 0;
        }
        playhead->position = playhead->ring_start = 0;
        playhead->ring_frames = (int64_t)REMEMBERED_S * decoder_format(playhead->decoder).rate_hz;
        playhead->ring = NEW_ARRAY(float, 2 * (size_t)playhead->ring_frames);
    }
    return decoder_format(playhead->decoder).rate_hz;
}

bool playhead_seek(Playhead *playhead, int64_t frame, Error *err)
{
    int64_t decoded = decoder_position_frames(playhead->decoder);
    playhead->position = frame;
    if (frame <= decoded && frame >= MAX(playhead->ring_start, decoded - playhead->ring_frames)) return true;
    if (!decoder_seek(playhead->decoder, frame, err)) {
        close_decoder(playhead);
        return false;
    }
    playhead->position = playhead->ring_start = decoder_position_frames(playhead->decoder);
    return true;
}

int64_t playhead_read(Playhead *playhead, float *stereo, int64_t frames, Error *err)
{
    int64_t given = 0;
    while (given < frames) {
        int64_t place = playhead->position % playhead->ring_frames;
        int64_t wanted = MIN(frames - given, playhead->ring_frames - place);
        int64_t remembered = decoder_position_frames(playhead->decoder) - playhead->position;
        int64_t got = remembered > 0
                          ? MIN(wanted, remembered)
                          : decoder_read_stereo(playhead->decoder, playhead->ring + 2 * place, wanted, err);
        if (got < 0) {
            close_decoder(playhead);
            return -1;
        }
        if (got == 0) break;
        memcpy(stereo + 2 * given, playhead->ring + 2 * place, 2 * (size_t)got * sizeof *stereo);
        playhead->position += got;
        given += got;
    }
    return given;
}
