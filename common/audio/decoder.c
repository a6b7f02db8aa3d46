#include "common/audio/decoder.h"

#include <assert.h>
#include <libavcodec/vorbis_parser.h>
#include <libavutil/adler32.h>

#include "common/audio/converter.h"
#include "common/audio/pieces.h"
#include "common/audio/recording.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

enum {
    LONGEST_PACKET_FRAMES = 65536,
    SEEK_RUN_UP_FRAMES = 2 * LONGEST_PACKET_FRAMES, /* decoded before a seek's target, to settle the codec */
    MARK_SPACING_FRAMES = LONGEST_PACKET_FRAMES,
    LEAD_IN_PACKETS = 4, /* which the codec may trim */
    PACKETS_TO_TRUST = 16,
    SILENCE_FRAMES = 1024,
};

struct Decoder {
    AudioInput input;
    Demuxer demuxer;
    int threads;           /* 0 to decode in one pass */
    AVCodecContext *codec; /* either this or `pieces` decodes */
    Pieces *pieces;
    AVVorbisParseContext *vorbis;
    Hash *recording; /* of the packets so far; NULL for playback */
    AVPacket *packet, *previous;
    int64_t packet_frames; /* its stated length, or 0 */
    AVFrame *frame;
    Converter converter;
    AudioFormat format;
    AudioBlock pending; /* decoded and not yet returned */
    int64_t gap_frames; /* silence owed before `pending`, for packets that would not decode */
    int64_t position;   /* of the next frame to be returned */
    bool draining;
    int64_t packets_decoded;
    int64_t missing_frames;  /* the last packet's stated length, less the frames decoded from it */
    bool is_chained;         /* another Vorbis stream followed, with code books that a jump would miss */
    bool stated_length;      /* the last packet did */
    bool lengths_unreliable; /* some packet did not decode to the length it stated */
    const SeekIndex *index;  /* or NULL */
    SeekIndex *new_index;    /* that is being made, or NULL */
};

/* A packet's duration in frames, or 0 if that is not a whole, likely number. */
static int64_t frames_in(const Decoder *self, int64_t duration)
{
    AVRational unit = self->demuxer.stream->time_base;
    if (duration <= 0 || duration > INT32_MAX || unit.num != 1 || unit.den <= 0) return 0;
    int64_t scaled = duration * self->converter.rate_hz;
    return scaled % unit.den == 0 && scaled / unit.den <= LONGEST_PACKET_FRAMES ? scaled / unit.den : 0;
}

/* What the packet should decode to, or 0 if only decoding can tell. Call it once for each. */
static int64_t stated_frames(Decoder *self)
{
    const AVPacket *packet = self->packet;
    if (packet->size == 0 || self->pieces) return 0;
    int64_t frames = frames_in(self, packet->duration);
    if (self->codec->codec_id == AV_CODEC_ID_AAC && self->codec->sample_rate == self->converter.rate_hz)
        frames = self->codec->frame_size;
    if (self->codec->codec_id == AV_CODEC_ID_VORBIS) {
        /* The Ogg reader's durations are wrong where a short block follows a long one. */
        frames = self->vorbis ? av_vorbis_parse_frame(self->vorbis, packet->data, packet->size) : -1;
        if (frames < 0) self->lengths_unreliable = self->is_chained = true;
    }
    return av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, NULL) ? 0 : MAX(frames, 0);
}

static uint32_t checksum_of(const AVPacket *packet)
{
    return (uint32_t)av_adler32_update(1, packet->data, (size_t)packet->size);
}

static void mark_packet(Decoder *self)
{
    const AVPacket *packet = self->packet;
    SeekIndex *index = self->new_index;
    int64_t frame = self->position + self->gap_frames;
    if (packet->size > 0 && packet->pos > self->previous->pos &&
        frame >= (index->count ? LIST_LAST(index).frame : 0) + MARK_SPACING_FRAMES)
        LIST_PUSH(index, (SeekMark){frame, packet->pos, packet->pts, checksum_of(packet)});
}

static bool read_packet(Decoder *self, Error *err)
{
    FFSWAP(AVPacket *, self->packet, self->previous);
    if (!demuxer_read(&self->demuxer, self->packet, err)) return false;
    if (self->new_index) mark_packet(self);
    self->packet_frames = stated_frames(self);
    if (self->recording) recording_add_packet(self->recording, &self->demuxer, self->packet);
    return true;
}

/* A damaged packet becomes silence of its length, so that what follows keeps its place in time. */
static void send_packet(Decoder *self)
{
    self->draining = self->packet->size == 0;
    if (self->pieces) {
        pieces_send(self->pieces, self->packet);
        return;
    }
    if (self->packets_decoded++ > LEAD_IN_PACKETS && self->missing_frames != 0 && self->stated_length)
        self->lengths_unreliable = true;
    self->stated_length = self->packet_frames != 0; /* not at the joins of a mix, which are trimmed */
    self->missing_frames = self->packet_frames;
    if (avcodec_send_packet(self->codec, self->draining ? NULL : self->packet) < 0) {
        self->gap_frames += self->missing_frames;
        self->missing_frames = 0;
    }
}

static bool receive_frame(Decoder *self)
{
    if (!self->pieces) return avcodec_receive_frame(self->codec, self->frame) == 0;
    for (int64_t lost_duration; pieces_receive(self->pieces, self->frame, &lost_duration);) {
        if (self->frame->nb_samples > 0) return true;
        self->gap_frames += frames_in(self, lost_duration);
    }
    return false;
}

/* Leaves `pending` empty only at the end. */
static bool refill(Decoder *self, Error *err)
{
    while (self->pending.frames == 0) {
        if (receive_frame(self)) {
            if (!self->converter.rate_hz && !converter_init(&self->converter, self->frame, err)) return false;
            self->pending = converter_convert(&self->converter, self->frame);
            self->missing_frames -= self->pending.frames;
        } else if (self->draining) {
            self->gap_frames = 0; /* what fails at the very end is a tag or a cut, not lost sound */
            break;
        } else {
            if (!read_packet(self, err)) return false;
            send_packet(self);
        }
    }
    return true;
}

static bool take(Decoder *self, int64_t most_frames, AudioBlock *out, Error *err)
{
    static const float silence[SILENCE_FRAMES];
    if (!refill(self, err)) return false;
    bool in_gap = self->gap_frames > 0;
    out->frames =
        (int)MIN(most_frames, in_gap ? MIN(self->gap_frames, SILENCE_FRAMES) : self->pending.frames);
    for (int c = 0; c < self->format.channels && out->frames > 0; c++) {
        out->channels[c] = in_gap ? silence : self->pending.channels[c];
        if (!in_gap) self->pending.channels[c] += out->frames;
    }
    if (in_gap)
        self->gap_frames -= out->frames;
    else
        self->pending.frames -= out->frames;
    self->position += out->frames;
    return true;
}

static void close_stream(Decoder *self)
{
    converter_release(&self->converter);
    av_frame_free(&self->frame);
    av_packet_free(&self->packet);
    av_packet_free(&self->previous);
    avcodec_free_context(&self->codec);
    pieces_free(self->pieces);
    hash_free(self->recording);
    av_vorbis_parse_free(&self->vorbis);
    demuxer_close(&self->demuxer);
    *self = (Decoder){
        .input = self->input, .threads = self->threads, .format = self->format, .index = self->index};
}

static bool open_codec(Decoder *self, Error *err)
{
    if (self->threads > 0 && pieces_suit(self->demuxer.stream))
        self->pieces = pieces_new(&self->demuxer, self->threads, err);
    else
        self->codec = demuxer_open_codec(&self->demuxer, err);
    if (self->codec && self->codec->codec_id == AV_CODEC_ID_VORBIS)
        self->vorbis = av_vorbis_parse_init(self->codec->extradata, self->codec->extradata_size);
    return self->pieces || self->codec;
}

static bool open_stream(Decoder *self, Error *err)
{
    self->packet = memory_require(av_packet_alloc());
    self->previous = memory_require(av_packet_alloc());
    self->frame = memory_require(av_frame_alloc());
    self->recording = self->threads > 0 ? hash_new() : NULL;
    if (!demuxer_open(&self->input, DEMUX_FOR_DECODING, &self->demuxer, err) || !open_codec(self, err) ||
        !refill(self, err))
        return false;
    if (self->pending.frames == 0)
        return error_set(err, ERROR_NOT_AUDIO, "not audio: the file holds no samples");
    self->format = (AudioFormat){.rate_hz = self->converter.rate_hz,
                                 .channels = self->converter.layout.nb_channels,
                                 .stated_duration_s = demuxer_stated_duration_s(&self->demuxer)};
    return true;
}

Decoder *decoder_new(const AudioInput *input, Error *err)
{
    return decoder_new_parallel(input, 0, err);
}

Decoder *decoder_new_parallel(const AudioInput *input, int threads, Error *err)
{
    Decoder *self = NEW(Decoder);
    self->threads = threads;
    self->input = *input;
    if (open_stream(self, err)) return self;
    decoder_free(self);
    return NULL;
}

void decoder_free(Decoder *decoder)
{
    if (!decoder) return;
    close_stream(decoder);
    free(decoder);
}

AudioFormat decoder_format(const Decoder *decoder)
{
    return decoder->format;
}

int64_t decoder_position_frames(const Decoder *decoder)
{
    return decoder->position;
}

int64_t decoder_position_bytes(const Decoder *decoder)
{
    return decoder->demuxer.format ? avio_tell(decoder->demuxer.format->pb) : 0;
}

void decoder_recording(Decoder *decoder, char id[static HASH_HEX_SIZE])
{
    assert(decoder->recording && decoder->draining);
    hash_finish(decoder->recording, id);
}

static bool is_open(const Decoder *self, Error *err)
{
    return self->demuxer.format ||
           error_set(err, ERROR_IO, "the audio could not be read again from its start");
}

bool decoder_next_block(Decoder *decoder, AudioBlock *out, Error *err)
{
    return is_open(decoder, err) && take(decoder, INT32_MAX, out, err);
}

int64_t decoder_read_stereo(Decoder *decoder, float *out, int64_t frames, Error *err)
{
    int64_t written = 0;
    for (AudioBlock block; written < frames; written += block.frames) {
        if (!is_open(decoder, err) || !take(decoder, frames - written, &block, err)) return -1;
        if (block.frames == 0) break;
        converter_to_stereo(&decoder->converter, &block, out + 2 * written);
    }
    return written;
}

static bool can_skip_packets(const Decoder *self)
{
    return self->pending.frames == 0 && self->missing_frames == 0 && !self->draining &&
           !self->lengths_unreliable && self->packets_decoded >= PACKETS_TO_TRUST;
}

static void decode_and_drop(Decoder *self, const AVPacket *packet)
{
    if (avcodec_send_packet(self->codec, packet) == 0)
        while (avcodec_receive_frame(self->codec, self->frame) == 0) continue;
}

/* Counts packets by their stated lengths until just past `frame`, or until one states none. The last that is
 * skipped is decoded too, because the length of a Vorbis packet depends on the one before. */
static bool skip_packets(Decoder *self, int64_t frame, Error *err)
{
    for (bool has_skipped = false; self->position < frame; has_skipped = true) {
        if (!read_packet(self, err)) return false;
        if (self->packet_frames == 0) {
            if (has_skipped) decode_and_drop(self, self->previous);
            send_packet(self);
            return true;
        }
        self->position += self->packet_frames;
    }
    decode_and_drop(self, self->packet);
    return true;
}

static bool rewind_stream(Decoder *self, Error *err)
{
    if (!self->input.seek) return error_set(err, ERROR_NEEDS_SEEK, "cannot go back in audio from a pipe");
    close_stream(self);
    if (open_stream(self, err)) return true;
    close_stream(self);
    return false;
}

/* The last mark that is not after `frame`, if going by it saves work. It is never the first. */
static const SeekMark *mark_for(const Decoder *self, int64_t frame)
{
    if (!self->index || !self->codec || self->input.size_bytes == 0) return NULL;
    size_t count = self->index->count;
    while (count > 1 && self->index->items[count - 1].frame > frame) count--;
    if (count < 2) return NULL;
    const SeekMark *mark = &self->index->items[count - 1];
    return frame < self->position || mark[-1].frame > self->position ? mark : NULL;
}

/* The codec settles on the packets from the mark before. Wherever the container lands, only the mark's own
 * packet sets the position. On failure the decoder is nowhere, and must be rewound. */
static bool jump_to(Decoder *self, const SeekMark *mark)
{
    const SeekMark *before = mark - 1;
    if (!demuxer_seek(&self->demuxer, before->offset, before->timestamp)) return false;
    avcodec_flush_buffers(self->codec);
    int settling = 0;
    for (; read_packet(self, NULL) && self->packet->size > 0 && self->packet->pos < mark->offset; settling++)
        if (self->packet->pos >= before->offset || self->packet->pos < 0) decode_and_drop(self, self->packet);
    if (settling == 0 || self->packet->pos != mark->offset || checksum_of(self->packet) != mark->checksum)
        return false;
    self->position = mark->frame;
    self->pending.frames = 0;
    self->gap_frames = self->missing_frames = 0;
    send_packet(self);
    return true;
}

bool decoder_seek(Decoder *decoder, int64_t frame, Error *err)
{
    const SeekMark *mark = mark_for(decoder, frame);
    bool must_rewind = mark ? !jump_to(decoder, mark) : frame < decoder->position || !decoder->demuxer.format;
    if (must_rewind && !rewind_stream(decoder, err)) return false;
    while (decoder->position < frame) {
        bool far = frame - decoder->position > SEEK_RUN_UP_FRAMES;
        if (far && can_skip_packets(decoder) && !skip_packets(decoder, frame - SEEK_RUN_UP_FRAMES, err))
            return false;
        AudioBlock dropped;
        if (!take(decoder, frame - decoder->position, &dropped, err)) return false;
        if (dropped.frames == 0) break;
    }
    return true;
}

bool decoder_make_index(const AudioInput *input, SeekIndex *index, Error *err)
{
    Decoder *decoder = decoder_new(input, err);
    if (!decoder) return false;
    decoder->new_index = index;
    bool ok = decoder_seek(decoder, INT64_MAX, err);
    if (decoder->is_chained) index->count = 0;
    decoder_free(decoder);
    return ok;
}

void decoder_use_index(Decoder *decoder, const SeekIndex *index)
{
    decoder->index = index;
}
