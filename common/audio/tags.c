#include "common/audio/tags.h"

#include "common/audio/demuxer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum { PACKETS_TO_DECODE = 32, SAMPLE_BYTES = 192 << 10 };

/* Ogg keeps tags with the stream; elsewhere a stream's title is a name such as "Stereo". */
static void copy_tag(const Demuxer *demuxer, const char *key, char out[TAG_SIZE])
{
    const AVDictionaryEntry *entry = av_dict_get(demuxer->format->metadata, key, NULL, 0);
    if (!entry && text_equal(demuxer->format->iformat->name, "ogg"))
        entry = av_dict_get(demuxer->stream->metadata, key, NULL, 0);
    text_copy(out, TAG_SIZE, entry ? entry->value : NULL);
}

static const char *audio_media_type(const Demuxer *demuxer)
{
    static const struct {
        const char *format, *type;
    } types[] = {{"mp3", "audio/mpeg"},    {"mov", "audio/mp4"},       {"aac", "audio/aac"},
                 {"ogg", "audio/ogg"},     {"matroska", "audio/webm"}, {"flac", "audio/flac"},
                 {"wav", "audio/wav"},     {"aiff", "audio/aiff"},     {"asf", "audio/x-ms-wma"},
                 {"wv", "audio/x-wavpack"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_starts_with(demuxer->format->iformat->name, types[i].format)) return types[i].type;
    return "application/octet-stream";
}

static const char *picture_media_type(const AVStream *stream)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    return codec && codec->mime_types ? codec->mime_types[0] : NULL;
}

static const AVStream *find_cover(const Demuxer *demuxer)
{
    const AVStream *found = NULL;
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
        const AVStream *stream = demuxer->format->streams[i];
        if (stream->attached_pic.size == 0 || !picture_media_type(stream)) continue;
        const AVDictionaryEntry *role = av_dict_get(stream->metadata, "comment", NULL, 0);
        if (role && text_equal(role->value, "Cover (front)")) return stream;
        if (!found) found = stream;
    }
    return found;
}

/* Decodes a few, from the one that was last read on. */
static double mean_packet_s(Demuxer *demuxer, AVPacket *packet)
{
    AVCodecContext *codec = demuxer_open_codec(demuxer, NULL);
    AVFrame *frame = memory_require(av_frame_alloc());
    double seconds = 0, frames = 0;
    for (int i = 0; codec && packet->size > 0 && i < PACKETS_TO_DECODE; i++) {
        avcodec_send_packet(codec, packet);
        for (; avcodec_receive_frame(codec, frame) == 0; frames++)
            seconds += (double)frame->nb_samples / MAX(frame->sample_rate, 1);
        if (!demuxer_read(demuxer, packet, NULL)) break;
    }
    av_frame_free(&frame);
    avcodec_free_context(&codec);
    return frames > 0 ? seconds / frames : 0;
}

/* False at the end. */
static bool pass_sample(Demuxer *demuxer, AVPacket *packet)
{
    for (int64_t bytes = 0; bytes < SAMPLE_BYTES; bytes += packet->size)
        if (!demuxer_read(demuxer, packet, NULL) || packet->size == 0) return false;
    return true;
}

/* The rest of a long file is taken to be like its second sample: the first may be silence, whose packets are
 * tiny. */
static double count_packets(Demuxer *demuxer, AVPacket *packet, int64_t size_bytes)
{
    if (!pass_sample(demuxer, packet)) return (double)demuxer->packets_read;
    int64_t packets_before = demuxer->packets_read, bytes_before = avio_tell(demuxer->format->pb);
    if (!pass_sample(demuxer, packet)) return (double)demuxer->packets_read;
    int64_t sampled_bytes = MAX(avio_tell(demuxer->format->pb) - bytes_before, 1);
    double samples = (double)(size_bytes - bytes_before) / (double)sampled_bytes;
    return samples > 0 ? (double)packets_before + samples * (double)(demuxer->packets_read - packets_before)
                       : 0;
}

static double find_duration_s(Demuxer *demuxer, int64_t size_bytes)
{
    AVPacket *packet = memory_require(av_packet_alloc());
    demuxer_read(demuxer, packet, NULL);
    double duration_s = demuxer_stated_duration_s(demuxer);
    if (duration_s <= 0) {
        double packet_s = mean_packet_s(demuxer, packet);
        duration_s = packet_s * count_packets(demuxer, packet, size_bytes);
    }
    av_packet_free(&packet);
    return duration_s;
}

bool tags_read(const AudioInput *input, AudioTags *out, Error *err)
{
    Demuxer demuxer;
    if (!demuxer_open(input, DEMUX_FOR_TAGS, &demuxer, err)) return false;
    *out = (AudioTags){.media_type = audio_media_type(&demuxer), .has_cover = find_cover(&demuxer) != NULL};
    copy_tag(&demuxer, "title", out->title);
    copy_tag(&demuxer, "album", out->album);
    copy_tag(&demuxer, "artist", out->artist);
    if (!out->artist[0]) copy_tag(&demuxer, "album_artist", out->artist);
    out->duration_s = find_duration_s(&demuxer, input->size_bytes);
    demuxer_close(&demuxer);
    return true;
}

bool tags_read_cover(const AudioInput *input, CoverArt *out, Error *err)
{
    Demuxer demuxer;
    if (!demuxer_open(input, DEMUX_FOR_TAGS, &demuxer, err)) return false;
    const AVStream *cover = find_cover(&demuxer);
    bool found = cover != NULL;
    if (found)
        *out = (CoverArt){.bytes = memory_copy(cover->attached_pic.data, cover->attached_pic.size),
                          .size = cover->attached_pic.size,
                          .media_type = picture_media_type(cover)};
    demuxer_close(&demuxer);
    return found || error_set(err, ERROR_NOT_FOUND, "the file has no cover art");
}
