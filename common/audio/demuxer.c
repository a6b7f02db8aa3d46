#include "common/audio/demuxer.h"

#include <stdio.h>

#include <libavutil/intreadwrite.h>

#include "common/audio/head.h"
#include "common/audio/trailing_tags.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum {
    HEAD_BYTES = 2048,
    BUFFER_BYTES = 32768,
    PROBE_BYTES = 1 << 20,
    SKIP_SAMPLES_BYTES = 10,
    OPUS_LEAD_IN_AT = 10,
    MP3_DECODER_DELAY_FRAMES = 529,
    MOST_ERRORS_IN_A_ROW = 64,
};

struct DemuxerSource {
    AudioInput input;
    DemuxerUse use;
    const AVInputFormat *kind; /* NULL until it is recognised */
    AVIOContext *io;
    AVIOContext *untagged; /* when set, FFmpeg reads `io` through it */
    FILE *spool;           /* when set, `input` reads it and is ours to close */
    bool failed;
    uint8_t head[HEAD_BYTES]; /* looked at before FFmpeg starts, then handed to it first */
    size_t head_size, head_served;
};

static bool input_failed(Error *err)
{
    return error_set(err, ERROR_IO, "the audio could not be read to its end");
}

static int source_read(void *context, uint8_t *buffer, int capacity)
{
    DemuxerSource *source = context;
    size_t from_head = MIN(source->head_size - source->head_served, (size_t)capacity);
    if (from_head > 0) {
        memcpy(buffer, source->head + source->head_served, from_head);
        source->head_served += from_head;
        return (int)from_head;
    }
    int64_t got = source->failed ? -1 : source->input.read(source->input.context, buffer, capacity);
    source->failed = got < 0;
    return got < 0 ? AVERROR(EIO) : got == 0 ? AVERROR_EOF : (int)got;
}

static int64_t source_seek(void *context, int64_t offset, int whence)
{
    DemuxerSource *source = context;
    const AudioInput *input = &source->input;
    if (whence & AVSEEK_SIZE) return input->size_bytes;
    bool possible = input->size_bytes > 0 && (whence & ~AVSEEK_FORCE) == SEEK_SET && offset >= 0;
    if (!possible || !input->seek(input->context, offset)) return AVERROR(ESPIPE);
    source->head_served = source->head_size;
    return offset;
}

static bool read_head(DemuxerSource *source, Error *err)
{
    int64_t got = 1;
    while (got > 0 && source->head_size < HEAD_BYTES) {
        got = source->input.read(source->input.context, source->head + source->head_size,
                                 HEAD_BYTES - source->head_size);
        if (got < 0) return input_failed(err);
        source->head_size += got;
    }
    return source->head_size > 0 || error_set(err, ERROR_NOT_AUDIO, "not audio: the file is empty");
}

static bool spool(DemuxerSource *source, Error *err)
{
    FILE *file = tmpfile();
    if (!file) return error_set_errno(err, "cannot make a temporary file for the audio");
    uint8_t buffer[BUFFER_BYTES];
    bool written = true;
    for (int got; written && (got = source_read(source, buffer, sizeof buffer)) > 0;)
        written = fwrite(buffer, 1, got, file) == (size_t)got;
    written = written && fflush(file) == 0;
    if (!written) error_fill_errno(err, "cannot write the audio to a temporary file");
    source->spool = file;
    audio_input_from_fd(fileno(file), &source->input);
    return source->failed ? input_failed(err) : written;
}

static bool prepare_source(DemuxerSource *source, Error *err)
{
    const AudioInput *input = &source->input;
    if (input->seek && !input->seek(input->context, 0)) return input_failed(err);
    if (!read_head(source, err)) return false;
    if (head_mend_piped_aiff(source->head, source->head_size) || !input->seek) source->input.size_bytes = 0;
    if (input->size_bytes > 0 || !head_needs_seeking(source->head, source->head_size)) return true;
    if (input->may_spool) return spool(source, err);
    return error_set(err, ERROR_NEEDS_SEEK, "this file has its index at the end, so it must be read whole");
}

/* Left to itself, FFmpeg takes whatever follows a large cover in an ID3 tag for MP3. */
static const AVInputFormat *recognise(DemuxerSource *source)
{
    const AVInputFormat *kind = NULL;
    unsigned start = (unsigned)head_id3_bytes(source->head, source->head_size);
    /* A score of 1 is FFmpeg's last resort, which any bytes can earn by chance. */
    return av_probe_input_buffer2(source->io, &kind, "", NULL, start, start + PROBE_BYTES) > 1 ? kind : NULL;
}

static bool open_format(Demuxer *demuxer)
{
    DemuxerSource *source = demuxer->source;
    if (source->use == DEMUX_FOR_DECODING && demuxer->file_format->is_bare)
        source->untagged = trailing_tags_hide(source->io);
    demuxer->format = memory_require(avformat_alloc_context());
    demuxer->format->pb = source->untagged ? source->untagged : source->io;
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "none", 0);
    int status = avformat_open_input(&demuxer->format, "", source->kind, &options);
    av_dict_free(&options);
    return status >= 0;
}

static bool refuse_format(const Demuxer *demuxer, Error *err)
{
    static const char expected[] = "expected MP3, M4A, AAC, Opus, Vorbis, FLAC, WAV, AIFF or the like";
    const DemuxerSource *source = demuxer->source;
    const char *other_kind = head_name_other_kind(source->head, source->head_size);
    if (!other_kind) other_kind = head_name_text_kind(source->head, source->head_size);
    if (other_kind) return error_set(err, ERROR_NOT_AUDIO, "this is %s: %s", other_kind, expected);
    if (source->kind && source->kind->long_name && !demuxer->file_format)
        return error_set(err, ERROR_NOT_AUDIO, "this is not audio that Tactus reads, but %s: %s",
                         source->kind->long_name, expected);
    return error_set(err, ERROR_NOT_AUDIO, "not audio, or damaged: %s", expected);
}

static bool open_container(Demuxer *demuxer, Error *err)
{
    DemuxerSource *source = demuxer->source;
    source->io = memory_require(avio_alloc_context(memory_require(av_malloc(BUFFER_BYTES)), BUFFER_BYTES, 0,
                                                   source, source_read, NULL, source_seek));
    source->io->seekable = source->input.size_bytes > 0 ? AVIO_SEEKABLE_NORMAL : 0;
    if (!head_name_other_kind(source->head, source->head_size)) source->kind = recognise(source);
    demuxer->file_format = source->kind ? file_format_of_demuxer(source->kind->name) : NULL;
    bool opened = demuxer->file_format && open_format(demuxer);
    if (source->failed) return input_failed(err);
    return opened || refuse_format(demuxer, err);
}

/* av_find_best_stream passes over audio whose rate is unknown until it is decoded, as MP3's is. */
static bool choose_stream(Demuxer *demuxer, Error *err)
{
    int best_rank = 0;
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
        AVStream *stream = demuxer->format->streams[i];
        stream->discard = AVDISCARD_ALL;
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) continue;
        int rank = 1 + (stream->disposition & AV_DISPOSITION_DEFAULT ? 1 : 0) +
                   (avcodec_find_decoder(stream->codecpar->codec_id) ? 2 : 0);
        if (rank <= best_rank) continue;
        best_rank = rank;
        demuxer->stream = stream;
    }
    if (!demuxer->stream) return error_set(err, ERROR_NOT_AUDIO, "not audio: the file has no sound in it");
    demuxer->stream->discard = AVDISCARD_DEFAULT;
    return true;
}

/* FFmpeg's own messages would land among ours on stderr. */
__attribute__((constructor)) static void silence_ffmpeg(void)
{
    av_log_set_level(AV_LOG_QUIET);
}

bool demuxer_open(const AudioInput *input, DemuxerUse use, Demuxer *out, Error *err)
{
    Demuxer demuxer = {.source = NEW(DemuxerSource)};
    demuxer.source->input = *input;
    demuxer.source->use = use;
    if (!prepare_source(demuxer.source, err) || !open_container(&demuxer, err) ||
        !choose_stream(&demuxer, err)) {
        demuxer_close(&demuxer);
        return false;
    }
    *out = demuxer;
    return true;
}

void demuxer_close(Demuxer *demuxer)
{
    DemuxerSource *source = demuxer->source;
    if (!source) return;
    avformat_close_input(&demuxer->format);
    trailing_tags_free(source->untagged);
    if (source->io) av_freep(&source->io->buffer);
    avio_context_free(&source->io);
    if (source->spool) {
        audio_input_close(&source->input);
        (void)fclose(source->spool);
    }
    free(source);
    *demuxer = (Demuxer){0};
}

AVCodecContext *demuxer_open_codec(const Demuxer *demuxer, Error *err)
{
    const AVCodecParameters *parameters = demuxer->stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    AVCodecContext *context = memory_require(avcodec_alloc_context3(codec));
    context->pkt_timebase = demuxer->stream->time_base;
    /* Of FLAC's layouts, pieces.c takes the planar ones. Deeper samples keep their depth. */
    if (parameters->codec_id == AV_CODEC_ID_FLAC) context->request_sample_fmt = AV_SAMPLE_FMT_S16P;
    if (codec && avcodec_parameters_to_context(context, parameters) >= 0 &&
        avcodec_open2(context, codec, NULL) == 0)
        return context;
    avcodec_free_context(&context);
    error_fill(err, ERROR_NOT_AUDIO, "unsupported or damaged audio (codec: %s)",
               avcodec_get_name(parameters->codec_id));
    return NULL;
}

/* How many frames at the start are the encoder's own and no part of the song. Which of the ways to state
 * this FFmpeg obeys depends on its version, so they are all read here. */
static int64_t stated_lead_in(const Demuxer *demuxer, const AVPacket *first)
{
    const AVStream *stream = demuxer->stream;
    const AVCodecParameters *codec = stream->codecpar;
    const uint8_t *skip = av_packet_get_side_data(first, AV_PKT_DATA_SKIP_SAMPLES, NULL);
    int64_t frames = skip ? AV_RL32(skip) : 0;
    /* A program that adds a header to a bare MP3 does not know the lead-in, and must not move time 0. */
    if (codec->codec_id == AV_CODEC_ID_MP3 && frames == MP3_DECODER_DELAY_FRAMES) return 0;
    if (frames > 0) return frames;
    /* A fragmented MP4 with an edit list starts before 0. */
    if (text_equal(demuxer->file_format->demuxer, "mov") && first->pts < 0 && first->pts > INT32_MIN &&
        codec->sample_rate > 0)
        return av_rescale_q(-first->pts, stream->time_base, (AVRational){1, codec->sample_rate});
    return codec->initial_padding;
}

static void begin_packets(Demuxer *demuxer, AVPacket *first)
{
    demuxer->start_s = (double)MAX(first->pts, 0) * av_q2d(demuxer->stream->time_base);
    /* These two drop their lead-in by themselves. */
    const AVCodecParameters *codec = demuxer->stream->codecpar;
    if (codec->codec_id == AV_CODEC_ID_OPUS && codec->extradata_size >= OPUS_LEAD_IN_AT + 2)
        demuxer->lead_in_frames = AV_RL16(codec->extradata + OPUS_LEAD_IN_AT);
    if (codec->codec_id == AV_CODEC_ID_OPUS || codec->codec_id == AV_CODEC_ID_VORBIS) return;
    demuxer->lead_in_frames = stated_lead_in(demuxer, first);
    uint8_t *skip = av_packet_get_side_data(first, AV_PKT_DATA_SKIP_SAMPLES, NULL);
    if (!skip && demuxer->lead_in_frames > 0)
        skip = memory_require(av_packet_new_side_data(first, AV_PKT_DATA_SKIP_SAMPLES, SKIP_SAMPLES_BYTES));
    if (skip) AV_WL32(skip, (uint32_t)demuxer->lead_in_frames);
}

bool demuxer_read(Demuxer *demuxer, AVPacket *packet, Error *err)
{
    for (int errors = 0; errors < MOST_ERRORS_IN_A_ROW;) {
        av_packet_unref(packet);
        int status = av_read_frame(demuxer->format, packet);
        if (demuxer->source->failed) return input_failed(err);
        if (status == AVERROR_EOF) break;
        errors += status < 0;
        if (status < 0 || packet->stream_index != demuxer->stream->index || packet->size == 0) continue;
        if (demuxer->packets_read++ == 0) begin_packets(demuxer, packet);
        return true;
    }
    av_packet_unref(packet);
    return true;
}

bool demuxer_seek(Demuxer *demuxer, int64_t offset, int64_t timestamp)
{
    AVIOContext *untagged = demuxer->source->untagged;
    if (untagged) return avformat_flush(demuxer->format) >= 0 && trailing_tags_seek(untagged, offset);
    return av_seek_frame(demuxer->format, demuxer->stream->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

double demuxer_stated_duration_s(const Demuxer *demuxer)
{
    const AVStream *stream = demuxer->stream;
    /* Programs that write plain samples to a pipe put any large number in the header. */
    bool plain_samples = av_get_exact_bits_per_sample(stream->codecpar->codec_id) > 0;
    if (plain_samples && demuxer->source->input.size_bytes == 0) return 0;
    double end_s = stream->duration > 0 ? (double)stream->duration * av_q2d(stream->time_base)
                                        : (double)MAX(demuxer->format->duration, 0) / AV_TIME_BASE;
    /* A cut from a live stream is timed from the stream's start. FFmpeg subtracts that only in Ogg Vorbis. */
    bool allowed_for =
        stream->codecpar->codec_id == AV_CODEC_ID_VORBIS && text_equal(demuxer->source->kind->name, "ogg");
    return allowed_for || end_s <= demuxer->start_s ? end_s : end_s - demuxer->start_s;
}
