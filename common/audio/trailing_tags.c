#include "common/audio/trailing_tags.h"

#include <libavutil/error.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include "common/audio/head.h"
#include "common/base/list.h"
#include "common/base/maths.h"

#define APE_MARK "APETAGEX"
#define APE_HAS_HEADER (UINT32_C(1) << 31)
#define APE_IS_HEADER (UINT32_C(1) << 29)

enum {
    APE_LENGTH_AT = 12,
    APE_FLAGS_AT = 20,
    LYRICS_DIGITS = 6,
    LYRICS_FOOTER_BYTES = 15,
    READ_BYTES = 32768
};

static bool has_mark(const uint8_t *at, const char *mark)
{
    return memcmp(at, mark, strlen(mark)) == 0;
}

/* Of the items and the footer, as a header or a footer states it; 0 if this is neither. */
static size_t ape_length(const uint8_t *at)
{
    size_t length = has_mark(at, APE_MARK) ? AV_RL32(at + APE_LENGTH_AT) : 0;
    return length >= APE_FOOTER_BYTES && length <= LARGEST_TAG_BYTES ? length : 0;
}

/* The length of the tag that ends at `end`, with `size` bytes to be seen before that, or 0. */
static size_t last_tag_bytes(const uint8_t *end, size_t size, TrailingTags *tags)
{
    size_t ape_bytes = size >= APE_FOOTER_BYTES ? ape_length(end - APE_FOOTER_BYTES) : 0;
    if (ape_bytes) {
        tags->ape_items = tags->start + ape_bytes;
        tags->ape_footer = tags->start + APE_FOOTER_BYTES;
        bool has_header = AV_RL32(end - APE_FOOTER_BYTES + APE_FLAGS_AT) & APE_HAS_HEADER;
        return ape_bytes + (has_header ? APE_FOOTER_BYTES : 0);
    }
    if (size >= ID3V1_BYTES && has_mark(end - ID3V1_BYTES, "TAG")) {
        if (!tags->id3v1) tags->id3v1 = tags->start + ID3V1_BYTES;
        return ID3V1_BYTES;
    }
    if (size >= LYRICS_FOOTER_BYTES && has_mark(end - LYRICS_FOOTER_BYTES + LYRICS_DIGITS, "LYRICS200")) {
        char digits[LYRICS_DIGITS + 1] = "";
        memcpy(digits, end - LYRICS_FOOTER_BYTES, LYRICS_DIGITS);
        return LYRICS_FOOTER_BYTES + (size_t)labs(strtol(digits, NULL, 10));
    }
    if (size >= ID3_HEADER_BYTES && has_mark(end - ID3_HEADER_BYTES, "3DI\4"))
        return head_id3_length(end - 4) + 2 * (size_t)ID3_HEADER_BYTES;
    return 0;
}

TrailingTags trailing_tags_find(const uint8_t *tail, size_t size)
{
    TrailingTags tags = {0};
    for (size_t bytes = 1; bytes > 0 && tags.start < size; tags.start += bytes)
        bytes = last_tag_bytes(tail + size - tags.start, size - tags.start, &tags);
    return tags;
}

/* Bytes are held back until enough have followed them to show that they are not in a tag at the end. */
typedef struct {
    AVIOContext *from;
    ByteList bytes;
    size_t served, released; /* bytes[served..released) are ready to be read */
    int status;              /* of `from`, once it has ended or failed */
    bool may_seek;
} TagHider;

/* The last window is held, and so is an APE tag that reaches into it, since a cover makes one any size. */
static size_t first_byte_to_hold(const TagHider *hider)
{
    const uint8_t *bytes = hider->bytes.items;
    size_t window = hider->bytes.count - MIN(hider->bytes.count, TRAILING_WINDOW_BYTES);
    for (size_t at = 0; at < window; at++) {
        const uint8_t *mark =
            memmem(bytes + at, window - at + strlen(APE_MARK) - 1, APE_MARK, strlen(APE_MARK));
        if (!mark) break;
        at = (size_t)(mark - bytes);
        bool is_header = AV_RL32(mark + APE_FLAGS_AT) & APE_IS_HEADER;
        if (is_header && at + APE_FOOTER_BYTES + ape_length(mark) > window) return at;
    }
    return window;
}

static void read_more(TagHider *hider)
{
    ByteList *bytes = &hider->bytes;
    LIST_RESERVE(bytes, READ_BYTES);
    if (hider->served > 0) memmove(bytes->items, bytes->items + hider->served, bytes->count -= hider->served);
    hider->served = 0;
    int got = avio_read_partial(hider->from, bytes->items + bytes->count, READ_BYTES);
    if (got > 0)
        bytes->count += (size_t)got;
    else
        hider->status = got ? got : AVERROR_EOF;
    hider->released = first_byte_to_hold(hider);
    if (hider->status != AVERROR_EOF) return;

    size_t tag_bytes =
        trailing_tags_find(bytes->items + hider->released, bytes->count - hider->released).start;
    hider->released = bytes->count - (tag_bytes <= bytes->count - hider->released ? tag_bytes : 0);
}

static int read_untagged(void *context, uint8_t *buffer, int capacity)
{
    TagHider *hider = context;
    while (hider->served == hider->released && !hider->status) read_more(hider);
    size_t count = MIN(hider->released - hider->served, (size_t)capacity);
    if (count == 0) return hider->status;
    memcpy(buffer, hider->bytes.items + hider->served, count);
    hider->served += count;
    return (int)count;
}

static int64_t seek_untagged(void *context, int64_t offset, int whence)
{
    TagHider *hider = context;
    /* The MP3 reader trims the encoder's padding only if the size fits its header, or is 0. */
    if (whence & AVSEEK_SIZE) return 0;
    if (!hider->may_seek || avio_seek(hider->from, offset, SEEK_SET) < 0) return AVERROR(ESPIPE);
    hider->bytes.count = hider->served = hider->released = 0;
    hider->status = 0;
    return offset;
}

AVIOContext *trailing_tags_hide(AVIOContext *from)
{
    AVIOContext *hiding = memory_require(avio_alloc_context(
        memory_require(av_malloc(READ_BYTES)), READ_BYTES, 0,
        memory_copy(&(TagHider){.from = from}, sizeof(TagHider)), read_untagged, NULL, seek_untagged));
    hiding->seekable = 0;
    return hiding;
}

bool trailing_tags_seek(AVIOContext *hiding, int64_t offset)
{
    TagHider *hider = hiding->opaque;
    hider->may_seek = true;
    hiding->seekable = AVIO_SEEKABLE_NORMAL;
    bool ok = avio_seek(hiding, offset, SEEK_SET) == offset;
    hiding->seekable = 0;
    hider->may_seek = false;
    return ok;
}

void trailing_tags_free(AVIOContext *hiding)
{
    if (!hiding) return;
    LIST_RELEASE(&((TagHider *)hiding->opaque)->bytes);
    free(hiding->opaque);
    av_free(hiding->buffer);
    avio_context_free(&hiding);
}
