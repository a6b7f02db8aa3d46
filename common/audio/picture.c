#include "common/audio/picture.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

enum { MOST_PIXELS = 8192 * 8192, MOST_BYTES = 64 << 20 };

static const AVCodec *find_codec(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *signature;
        enum AVCodecID codec;
    } kinds[] = {{"\xff\xd8", AV_CODEC_ID_MJPEG},
                 {"\x89PNG", AV_CODEC_ID_PNG},
                 {"RIFF", AV_CODEC_ID_WEBP},
                 {"GIF8", AV_CODEC_ID_GIF},
                 {"BM", AV_CODEC_ID_BMP}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (size >= 4 && memcmp(bytes, kinds[i].signature, strlen(kinds[i].signature)) == 0)
            return avcodec_find_decoder(kinds[i].codec);
    return NULL;
}

static bool decode_frame(const AVCodec *codec, const uint8_t *bytes, size_t size, AVFrame *frame)
{
    AVCodecContext *context = memory_require(avcodec_alloc_context3(codec));
    AVPacket *packet = memory_require(av_packet_alloc());
    context->max_pixels = MOST_PIXELS;
    bool ok = avcodec_open2(context, codec, NULL) == 0 && av_new_packet(packet, (int)size) == 0;
    if (ok) memcpy(packet->data, bytes, size);
    ok = ok && avcodec_send_packet(context, packet) == 0 && avcodec_receive_frame(context, frame) == 0;
    av_packet_free(&packet);
    avcodec_free_context(&context);
    return ok;
}

static bool scale_to_rgba(const AVFrame *frame, int max_side, Picture *out)
{
    int longest = MAX(frame->width, frame->height), side = MIN(longest, max_side);
    AVFrame *scaled = memory_require(av_frame_alloc());
    scaled->format = AV_PIX_FMT_RGBA;
    scaled->width = (int)MAX(1, av_rescale(frame->width, side, longest));
    scaled->height = (int)MAX(1, av_rescale(frame->height, side, longest));
    struct SwsContext *scaler =
        sws_getContext(frame->width, frame->height, frame->format, scaled->width, scaled->height,
                       scaled->format, SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    /* Into a frame first, because the scaler writes past the ends of rows. */
    bool ok = scaler && sws_scale_frame(scaler, scaled, frame) >= 0;
    if (ok) {
        int row_bytes = 4 * scaled->width;
        *out = (Picture){memory_alloc(scaled->height, row_bytes), scaled->width, scaled->height};
        av_image_copy_plane(out->rgba, row_bytes, scaled->data[0], scaled->linesize[0], row_bytes,
                            out->height);
    }
    sws_freeContext(scaler);
    av_frame_free(&scaled);
    return ok;
}

bool picture_decode(const uint8_t *bytes, size_t size, int max_side, Picture *out, Error *err)
{
    if (size > MOST_BYTES)
        return error_set(err, ERROR_TOO_LARGE, "the picture is over %d MB", MOST_BYTES >> 20);
    const AVCodec *codec = find_codec(bytes, size);
    if (!codec) return error_set(err, ERROR_INVALID, "not a JPEG, PNG, WebP, GIF or BMP picture");
    AVFrame *frame = memory_require(av_frame_alloc());
    bool ok = decode_frame(codec, bytes, size, frame) && scale_to_rgba(frame, max_side, out);
    av_frame_free(&frame);
    return ok || error_set(err, ERROR_INVALID, "the picture is damaged, or has over %d pixels", MOST_PIXELS);
}
