#include "client/audio/playhead.h"

#include <string.h>

#include "common/audio/decoder.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

/* More than a stream decodes ahead, with the device's latency and the largest offset on top. */
enum { REMEMBERED_S = 4 };
/* Opening again means seeking again, so after running dry it waits for this much more. */
enum { RETRY_BYTES = 16 << 10 };

#define NOT_ARRIVED "that part of the song has not arrived"

struct Playhead {
    SongBytes *bytes;
    Cancel cancel;
    AudioInput input;
    Decoder *decoder;
    SeekIndex index;
    _Atomic int64_t retry_at_size;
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
    playhead->input = (AudioInput){0};
    free(playhead->ring);
    playhead->decoder = NULL;
    playhead->ring = NULL;
}

/* After a call on the decoder, which cannot go on once a read has failed. */
static bool check_decoder(Playhead *playhead, bool ok, const Error *why, Error *err)
{
    bool is_early = song_bytes_input_ran_dry(&playhead->input) || (!ok && why->code == ERROR_NEEDS_SEEK);
    if (ok && !is_early) return true;
    close_decoder(playhead);
    if (!is_early) return error_set(err, why->code, "%s", why->msg);
    playhead->retry_at_size = song_bytes_size(playhead->bytes) + RETRY_BYTES;
    return error_set(err, ERROR_STALLED, NOT_ARRIVED);
}

void playhead_free(Playhead *playhead)
{
    if (!playhead) return;
    close_decoder(playhead);
    LIST_RELEASE(&playhead->index);
    song_bytes_drop(playhead->bytes);
    free(playhead);
}

SongBytes *playhead_bytes(const Playhead *playhead)
{
    return playhead->bytes;
}

void playhead_set_index(Playhead *playhead, const SeekIndex *index)
{
    if (playhead->index.count || !index->count) return;
    LIST_APPEND(&playhead->index, index->items, index->count);
    if (!playhead->input.size_bytes)
        close_decoder(playhead); /* opened while they arrived, so it cannot jump */
}

void playhead_interrupt(Playhead *playhead, bool on)
{
    playhead->cancel.raised = on;
}

bool playhead_is_starved(const Playhead *playhead)
{
    return !song_bytes_is_whole(playhead->bytes) &&
           song_bytes_size(playhead->bytes) < playhead->retry_at_size;
}

int playhead_open(Playhead *playhead, Error *err)
{
    if (!playhead->decoder) {
        if (playhead_is_starved(playhead)) return error_set(err, ERROR_STALLED, NOT_ARRIVED);
        Error why = {0};
        playhead->input = song_bytes_input(playhead->bytes, &playhead->cancel);
        playhead->decoder = decoder_new(&playhead->input, &why);
        if (!check_decoder(playhead, playhead->decoder != NULL, &why, err)) return 0;
        decoder_use_index(playhead->decoder, &playhead->index);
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
    Error why = {0};
    if (!check_decoder(playhead, decoder_seek(playhead->decoder, frame, &why), &why, err)) return false;
    playhead->position = playhead->ring_start = decoder_position_frames(playhead->decoder);
    return true;
}

int64_t playhead_read(Playhead *playhead, float *stereo, int64_t frames, Error *err)
{
    int64_t given = 0;
    Error why = {0};
    while (given < frames) {
        int64_t place = playhead->position % playhead->ring_frames;
        int64_t wanted = MIN(frames - given, playhead->ring_frames - place);
        int64_t remembered = decoder_position_frames(playhead->decoder) - playhead->position;
        int64_t got = remembered > 0
                          ? MIN(wanted, remembered)
                          : decoder_read_stereo(playhead->decoder, playhead->ring + 2 * place, wanted, &why);
        if (!check_decoder(playhead, got >= 0, &why, err)) return -1;
        if (got == 0) break;
        memcpy(stereo + 2 * given, playhead->ring + 2 * place, 2 * (size_t)got * sizeof *stereo);
        playhead->position += got;
        given += got;
    }
    return given;
}
