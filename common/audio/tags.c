#include "common/audio/tags.h"

#include "common/audio/demuxer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum { PACKETS_FOR_BIT_RATE = 32 };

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

/* Without a header that says, the rest of the file is taken to be like its first packets. */
static double guess_duration_s(Demuxer *demuxer, int64_t size_bytes)
{
    AVCodecContext *codec = demuxer_open_codec(demuxer, NULL);
    AVPacket *packet = memory_require(av_packet_alloc());
    AVFrame *frame = memory_require(av_frame_alloc());
    double bytes = 0, duration_s = 0, audio_bytes = (double)(size_bytes - avio_tell(demuxer->format->pb));
    for (int i = 0; codec && i < PACKETS_FOR_BIT_RATE && demuxer_read(demuxer, packet, NULL); i++) {
        if (avcodec_send_packet(codec, packet) == 0) bytes += packet->size;
        while (avcodec_receive_frame(codec, frame) == 0)
            duration_s += (double)frame->nb_samples / MAX(frame->sample_rate, 1);
    }
    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&codec);
    return bytes > 0 && audio_bytes > 0 ? duration_s * audio_bytes / bytes : 0;
}

bool tags_read(const AudioInput *input, AudioTags *out, Error *err)
{
    Demuxer demuxer;
    if (!demuxer_open(input, DEMUX_FOR_TAGS, &demuxer, err)) return false;
    *out = (AudioTags){.duration_s = demuxer_stated_duration_s(&demuxer),
                       .media_type = audio_media_type(&demuxer),
                       .has_cover = find_cover(&demuxer) != NULL};
    copy_tag(&demuxer, "title", out->title);
    copy_tag(&demuxer, "album", out->album);
    copy_tag(&demuxer, "artist", out->artist);
    if (!out->artist[0]) copy_tag(&demuxer, "album_artist", out->artist);
    if (out->duration_s <= 0) out->duration_s = guess_duration_s(&demuxer, input->size_bytes);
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
