/* `tactusd _thumbnail` is the child of server/catalogue/thumbnails.c, so that a picture which crashes its
 * decoder costs only itself. */
#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>
#include <unistd.h>

#include "common/audio/album_folder.h"
#include "common/audio/picture.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "server/catalogue/thumbnails.h"
#include "server/commands/commands.h"

enum { MOST_MEMORY_BYTES = 1 << 30, LARGEST_PICTURE_BYTES = 64 << 20, ORPHAN_TIMEOUT_S = 60 };
enum { JPEG_QUANTIZER = 4 }; /* from 2, the finest, to 31 */

static bool decode_song_cover(const char *path, int side, Picture *out)
{
    AudioInput input = {0};
    CoverArt cover = {0};
    bool ok = audio_input_open(path, &input, NULL) && tags_read_cover(&input, &cover, NULL) &&
              picture_decode(cover.bytes, cover.size, side, out, NULL);
    audio_input_close(&input);
    free(cover.bytes);
    size_t size = 0;
    char *beside = ok ? NULL : album_folder_find_cover(path);
    char *bytes = beside ? files_read(beside, LARGEST_PICTURE_BYTES, &size, NULL) : NULL;
    if (bytes) ok = picture_decode((uint8_t *)bytes, size, side, out, NULL);
    free(bytes);
    free(beside);
    return ok;
}

/* Leaves the packet empty on failure. */
static void encode_jpeg(const Picture *picture, AVPacket *out)
{
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
    AVCodecContext *context = memory_require(avcodec_alloc_context3(codec));
    AVFrame *frame = memory_require(av_frame_alloc());
    frame->width = context->width = picture->width;
    frame->height = context->height = picture->height;
    frame->format = context->pix_fmt = AV_PIX_FMT_YUVJ420P;
    frame->color_range = context->color_range = AVCOL_RANGE_JPEG;
    frame->quality = JPEG_QUANTIZER * FF_QP2LAMBDA;
    context->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
    context->time_base = (AVRational){1, 1};
    struct SwsContext *converter =
        sws_getContext(frame->width, frame->height, AV_PIX_FMT_RGBA, frame->width, frame->height,
                       frame->format, SWS_BILINEAR, NULL, NULL, NULL);
    /* The converter reads a little past the last row. */
    size_t size = (size_t)4 * picture->width * picture->height;
    const uint8_t *planes[4] = {
        memcpy(memory_alloc(size + AV_INPUT_BUFFER_PADDING_SIZE, 1), picture->rgba, size)};
    if (converter && av_frame_get_buffer(frame, 0) == 0 && avcodec_open2(context, codec, NULL) == 0 &&
        sws_scale(converter, planes, (int[4]){4 * frame->width}, 0, frame->height, frame->data,
                  frame->linesize) > 0 &&
        avcodec_send_frame(context, frame) == 0)
        avcodec_receive_packet(context, out);
    free((void *)planes[0]);
    sws_freeContext(converter);
    av_frame_free(&frame);
    avcodec_free_context(&context);
}

static bool answer(const ThumbnailOrder *order, const char *bytes)
{
    Picture picture = {0};
    AVPacket *jpeg = memory_require(av_packet_alloc());
    bool has_cover = order->is_song_path
                         ? decode_song_cover(bytes, order->side, &picture)
                         : picture_decode((const uint8_t *)bytes, order->size, order->side, &picture, NULL);
    if (has_cover) encode_jpeg(&picture, jpeg);
    size_t size = (size_t)jpeg->size;
    /* An empty answer is kept as "no cover", so a failure to encode must give none. */
    bool sent = (size || !has_cover) && files_write_all(STDOUT_FILENO, &size, sizeof size) &&
                files_write_all(STDOUT_FILENO, jpeg->data, size);
    av_packet_free(&jpeg);
    free(picture.rgba);
    return sent;
}

int command_thumbnail_child(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    process_limit_memory(MOST_MEMORY_BYTES);
    ThumbnailOrder order;
    for (bool ok = true; ok && fread(&order, sizeof order, 1, stdin) == 1; alarm(0)) {
        char *bytes = memory_alloc(order.size + 1, 1);
        alarm(ORPHAN_TIMEOUT_S);
        ok = fread(bytes, 1, order.size, stdin) == order.size && answer(&order, bytes);
        free(bytes);
    }
    return 0;
}
