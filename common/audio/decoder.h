/* decoder.h: encoded bytes in, floats out. Analysis and playback share it, so both count the same
 * samples: frame 0 is the first one decoded. Memory does not grow with the audio. */
#pragma once

#include "common/audio/input.h"
#include "common/audio/seek_index.h"
#include "common/base/hash.h"

enum { DECODER_MAX_CHANNELS = 64 };
#define DECODER_LOUDEST_SAMPLE 64.0F /* a value beyond this, or one that is not a number, is damage */

typedef struct Decoder Decoder; /* used by one thread at a time */

typedef struct {
    int rate_hz;              /* of everything the decoder returns, even if the stream changes rate midway */
    int channels;             /* of decoder_next_block */
    double stated_duration_s; /* as a header states it, or 0; only the count of frames is exact */
} AudioFormat;

typedef struct {
    const float *channels[DECODER_MAX_CHANNELS]; /* one plane each; full scale is 1 */
    int frames;                                  /* 0 at the end */
} AudioBlock;

/* Copies *input, whose context must outlive the decoder, and reads as far as the first sound. It starts
 * no thread. Fails with ERROR_NOT_AUDIO, ERROR_NEEDS_SEEK (see input.h) or, when read fails, ERROR_IO. */
Decoder *decoder_new(const AudioInput *input, Error *err);
/* For decoding a whole song at full speed: reads far ahead, and decodes the slow codecs on up to `threads`
 * threads; with 1 it starts none. The frames are counted as decoder_new's are, however many threads there
 * are. */
Decoder *decoder_new_parallel(const AudioInput *input, int threads, Error *err);
void decoder_free(Decoder *decoder); /* accepts NULL */

AudioFormat decoder_format(const Decoder *decoder);
int64_t decoder_position_frames(const Decoder *decoder); /* of the next frame to be returned */
int64_t decoder_position_bytes(const Decoder *decoder);  /* roughly; for progress */

/* The next run of frames with every channel apart, valid until the next call on this decoder. */
bool decoder_next_block(Decoder *decoder, AudioBlock *out, Error *err);

/* The id that recording_identify would give, without reading the song again. Call it once, on a decoder from
 * decoder_new_parallel that has reached the end. */
void decoder_recording(Decoder *decoder, char id[static HASH_HEX_SIZE]);

/* Fills `out` with left, right pairs, whatever the stream's channels. Returns the frames written, fewer
 * than asked only at the end, or -1 on failure. */
int64_t decoder_read_stereo(Decoder *decoder, float *out, int64_t frames, Error *err);

/* Moves to exactly that frame, or to the end if there are fewer. Going back needs the input's seek.
 * Without an index, it walks the packets between without decoding them: 2 to 20 ms for each minute passed. */
bool decoder_seek(Decoder *decoder, int64_t frame, Error *err);

/* Walks a whole input once, and fills an empty *index: 80 kB an hour at 44.1 kHz. Chained Vorbis gets none.
 */
bool decoder_make_index(const AudioInput *input, SeekIndex *index, Error *err);
/* Borrows the index of its input, which may be filled later. Seeks then jump, if the input is whole. After a
 * jump, an MP3 keeps its encoder's padding at the end. */
void decoder_use_index(Decoder *decoder, const SeekIndex *index);
