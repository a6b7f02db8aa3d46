#include "server/opus/encoder.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include "common/audio/decoder.h"
#include "common/base/memory.h"
#include "common/base/opus_copy.h"

enum {
    READ_FRAMES = 4096,
    PAGE_US = 500000, /* a page can be played only once all of it has arrived */
    OUTPUT_BUFFER_BYTES = 32768,
};

/* FFmpeg 7 made the bytes that it hands to a writer const. */
#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t *WrittenBytes;
#else
typedef const uint8_t *WrittenBytes;
#endif

typedef struct {
    Decoder *decoder;
    SwrContext *resampler;
    AVCodecContext *codec;
    AVFormatContext *ogg;
    AVFrame *frame;
    AVPacket *packet;
    int filled_frames; /* of `frame` */
    int64_t encoded_frames;
} Encoding;

static const AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO;

static bool check(int status, Error *err)
{
    return status >= 0 || error_set(err, ERROR_INTERNAL, "cannot encode Opus: %s", av_err2str(status));
}

static bool open_codec(Encoding *self, Error *err)
{
    const AVCodec *libopus = avcodec_find_encoder_by_name("libopus");
    if (!libopus) return error_set(err, ERROR_TOOL_MISSING, "this server's FFmpeg was built without libopus");
    AVCodecContext *codec = self->codec = memory_require(avcodec_alloc_context3(libopus));
    codec->sample_rate = OPUS_COPY_RATE_HZ;
    codec->time_base = (AVRational){1, OPUS_COPY_RATE_HZ};
    codec->sample_fmt = AV_SAMPLE_FMT_FLT;
    codec->ch_layout = stereo;
    codec->bit_rate = OPUS_COPY_BITS_PER_S;
    /* No passage then takes more than its share of the bytes, so the game can tell how much music it has. */
    av_opt_set(codec->priv_data, "vbr", "constrained", 0);
    return check(avcodec_open2(codec, libopus, NULL), err);
}

static int write_bytes(void *context, WrittenBytes bytes, int size)
{
    const OpusOutput *output = context;
    return output->write(output->context, bytes, (size_t)size) ? size : AVERROR(EIO);
}

static bool open_container(Encoding *self, const OpusOutput *output, Error *err)
{
    if (!check(avformat_alloc_output_context2(&self->ogg, NULL, "opus", NULL), err)) return false;
    AVFormatContext *ogg = self->ogg;
    ogg->pb =
        memory_require(avio_alloc_context(memory_require(av_malloc(OUTPUT_BUFFER_BYTES)), OUTPUT_BUFFER_BYTES,
                                          1, (void *)output, NULL, write_bytes, NULL));
    ogg->flags |= AVFMT_FLAG_BITEXACT; /* or each encoding would get a random serial number */
    av_opt_set_int(ogg->priv_data, "page_duration", PAGE_US, 0);
    AVStream *stream = memory_require(avformat_new_stream(ogg, NULL));
    stream->time_base = self->codec->time_base;
    return check(avcodec_parameters_from_context(stream->codecpar, self->codec), err) &&
           check(avformat_write_header(ogg, NULL), err);
}

static bool open_resampler(Encoding *self, Error *err)
{
    AVChannelLayout layout = stereo;
    AVFrame *frame = self->frame;
    frame->format = AV_SAMPLE_FMT_FLT;
    frame->ch_layout = stereo;
    frame->nb_samples = self->codec->frame_size;
    return check(av_frame_get_buffer(frame, 0), err) &&
           check(swr_alloc_set_opts2(&self->resampler, &layout, AV_SAMPLE_FMT_FLT, OPUS_COPY_RATE_HZ, &layout,
                                     AV_SAMPLE_FMT_FLT, decoder_format(self->decoder).rate_hz, 0, NULL),
                 err) &&
           check(swr_init(self->resampler), err);
}

/* NULL drains the encoder. */
static bool encode(Encoding *self, const AVFrame *frame, Error *err)
{
    if (!check(avcodec_send_frame(self->codec, frame), err)) return false;
    while (avcodec_receive_packet(self->codec, self->packet) == 0)
        if (!check(av_write_frame(self->ogg, self->packet), err)) return false;
    return true;
}

static bool encode_filled(Encoding *self, Error *err)
{
    AVFrame *frame = self->frame;
    frame->nb_samples = self->filled_frames;
    frame->pts = self->encoded_frames;
    self->encoded_frames += self->filled_frames;
    self->filled_frames = 0;
    return encode(self, frame, err) && check(av_frame_make_writable(frame), err);
}

/* Encodes every whole frame that these samples complete. NULL drains the resampler. */
static bool add_samples(Encoding *self, const float *samples, int frames, Error *err)
{
    for (const uint8_t *in = (const uint8_t *)samples;; frames = 0) {
        uint8_t *out = self->frame->data[0] + 2 * sizeof(float) * (size_t)self->filled_frames;
        int room = self->codec->frame_size - self->filled_frames;
        int got = swr_convert(self->resampler, &out, room, in ? &in : NULL, frames);
        if (!check(got, err)) return false;
        self->filled_frames += got;
        if (got < room) return true;
        if (!encode_filled(self, err)) return false;
    }
}

static bool encode_all(Encoding *self, Error *err)
{
    float samples[2 * READ_FRAMES];
    for (int64_t frames; (frames = decoder_read_stereo(self->decoder, samples, READ_FRAMES, err));)
        if (frames < 0 || !add_samples(self, samples, (int)frames, err)) return false;
    return add_samples(self, NULL, 0, err) && (!self->filled_frames || encode_filled(self, err)) &&
           encode(self, NULL, err) && check(av_write_trailer(self->ogg), err);
}

bool opus_encode_song(const AudioInput *input, const OpusOutput *output, Error *err)
{
    Encoding self = {.decoder = decoder_new(input, err),
                     .frame = memory_require(av_frame_alloc()),
                     .packet = memory_require(av_packet_alloc())};
    bool ok = self.decoder && open_codec(&self, err) && open_resampler(&self, err) &&
              open_container(&self, output, err) && encode_all(&self, err);
    if (self.ogg) {
        av_freep(&self.ogg->pb->buffer);
        avio_context_free(&self.ogg->pb);
    }
    avformat_free_context(self.ogg);
    avcodec_free_context(&self.codec);
    swr_free(&self.resampler);
    av_packet_free(&self.packet);
    av_frame_free(&self.frame);
    decoder_free(self.decoder);
    return ok;
}
