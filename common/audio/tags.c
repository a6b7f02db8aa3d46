#include "common/audio/tags.h"

#include <ctype.h>

#include "common/audio/raw_tags.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum { PACKETS_TO_DECODE = 32, SAMPLE_BYTES = 192 << 10, LARGEST_NUMBER = 9999 };

static const char *tag_value(const AVDictionary *tags, const char *key)
{
    const AVDictionaryEntry *entry = av_dict_get(tags, key, NULL, 0);
    return entry ? entry->value : "";
}

/* From "3" or "3/12". */
static int tag_number(const AVDictionary *tags, const char *key)
{
    long number = strtol(tag_value(tags, key), NULL, 10);
    return number > 0 && number <= LARGEST_NUMBER ? (int)number : 0;
}

void tags_tidy_isrc(const char *text, char isrc[static ISRC_SIZE])
{
    size_t length = 0;
    for (; length < ISRC_SIZE && (isalnum((unsigned char)*text) || *text == '-' || *text == ' '); text++)
        if (isalnum((unsigned char)*text)) isrc[length++] = (char)toupper((unsigned char)*text);
    isrc[length == ISRC_SIZE - 1 ? length : 0] = '\0';
}

/* Returns the size of the file without the tags at its end. */
static int64_t read_texts(const Demuxer *demuxer, AudioTags *out)
{
    AVDictionary *tags = NULL;
    /* Ogg keeps tags with the stream; elsewhere a stream's title is a name such as "Stereo". */
    if (text_equal(demuxer->file_format->demuxer, "ogg")) av_dict_copy(&tags, demuxer->stream->metadata, 0);
    av_dict_copy(&tags, demuxer->format->metadata, 0);
    int64_t size_bytes = raw_tags_complete(demuxer, &tags);
    const char *album_artist = tag_value(tags, "album_artist"), *artist = tag_value(tags, "artist");
    text_copy(out->album_artist, TAG_SIZE, *album_artist ? album_artist : tag_value(tags, "album artist"));
    text_copy(out->artist, TAG_SIZE, *artist ? artist : out->album_artist);
    text_copy(out->title, TAG_SIZE, tag_value(tags, "title"));
    text_copy(out->album, TAG_SIZE, tag_value(tags, "album"));
    text_copy(out->genre, TAG_SIZE, tag_value(tags, "genre"));
    if (!*out->album_artist && tag_number(tags, "compilation"))
        text_copy(out->album_artist, TAG_SIZE, VARIOUS_ARTISTS);
    tags_tidy_isrc(tag_value(tags, *tag_value(tags, "isrc") ? "isrc" : "TSRC"), out->isrc);
    out->disc_number = tag_number(tags, "disc");
    out->track_number = tag_number(tags, "track");
    av_dict_free(&tags);
    return size_bytes;
}

static const char *picture_media_type(const AVStream *stream)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    return codec && codec->mime_types ? codec->mime_types[0] : NULL;
}

/* ID3, FLAC, Ogg and WMA give a picture's role; APE has it in the key, and Matroska in the file's name. */
static bool is_front_cover(const AVStream *stream)
{
    return text_equal(tag_value(stream->metadata, "comment"), "Cover (front)") ||
           *tag_value(stream->metadata, "Cover Art (Front)") ||
           text_starts_with(tag_value(stream->metadata, "filename"), "cover.");
}

static const AVStream *find_cover(const Demuxer *demuxer)
{
    const AVStream *found = NULL;
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
        const AVStream *stream = demuxer->format->streams[i];
        if (stream->attached_pic.size == 0 || !picture_media_type(stream)) continue;
        if (is_front_cover(stream)) return stream;
        if (!found) found = stream;
    }
    return found;
}

/* Decodes a few packets, starting with the one given. */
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

/* Estimates how many packets a long file has from two stretches at its start. Only the second is taken as
 * typical, since the first may be silence, whose packets are tiny. */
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
    *out =
        (AudioTags){.media_type = demuxer.file_format->media_type, .has_cover = find_cover(&demuxer) != NULL};
    int64_t size_bytes = read_texts(&demuxer, out);
    out->duration_s = find_duration_s(&demuxer, size_bytes ? size_bytes : input->size_bytes);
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
