#include "common/audio/head.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

#include "common/base/maths.h"

enum { NAME_BYTES = 4, CHUNK_HEADER_BYTES = 8, FORM_HEADER_BYTES = 12 };

static bool is_named(const uint8_t *at, const char *name)
{
    return memcmp(at, name, NAME_BYTES) == 0;
}

/* QuickTime files older than MP4 have no `ftyp`. */
static bool is_mp4(const uint8_t *head)
{
    static const char *const first_boxes[] = {"ftyp", "mdat", "wide", "free", "skip", "pnot"};
    for (size_t i = 0; i < COUNT_OF(first_boxes); i++)
        if (is_named(head + 4, first_boxes[i])) return true;
    return false;
}

static bool index_comes_first(const uint8_t *head, size_t size)
{
    for (uint64_t at = 0; at + CHUNK_HEADER_BYTES <= size; at += AV_RB32(head + at)) {
        if (is_named(head + at + 4, "moov")) return true;
        if (is_named(head + at + 4, "mdat") || AV_RB32(head + at) < CHUNK_HEADER_BYTES) break;
    }
    return false;
}

static bool layout_comes_first(const uint8_t *head, size_t size, bool is_wav)
{
    for (uint64_t at = FORM_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        if (is_named(head + at, is_wav ? "fmt " : "COMM")) return true;
        if (is_named(head + at, is_wav ? "data" : "SSND")) break;
        uint64_t length = is_wav ? AV_RL32(head + at + 4) : AV_RB32(head + at + 4);
        at += CHUNK_HEADER_BYTES + length + length % 2;
    }
    return false;
}

bool head_needs_seeking(const uint8_t *head, size_t size)
{
    if (size < FORM_HEADER_BYTES) return false;
    if (is_named(head, "RIFF") && is_named(head + 8, "WAVE")) return !layout_comes_first(head, size, true);
    if (is_named(head, "FORM")) return !layout_comes_first(head, size, false);
    return is_mp4(head) && !index_comes_first(head, size);
}
