/* trailing_tags.h: the tags that are appended to a file: APE, Lyrics3, ID3v1 and ID3v2 with a footer.
 *
 *     [ audio frames ][ APE: header, items, footer ][ Lyrics3 ][ ID3v1 ]
 *
 * FFmpeg hands them to the codec as if they were audio, so a new tag would change the packets, and a cover
 * could decode as a burst of noise. */
#pragma once

#include <libavformat/avio.h>
#include <stdbool.h>
#include <stddef.h>

enum { ID3V1_BYTES = 128, APE_FOOTER_BYTES = 32, TRAILING_WINDOW_BYTES = 4096 };

/* Each is a distance back from the end of the file, or 0 when there is no such tag. */
typedef struct {
    size_t start; /* of the first of them */
    size_t id3v1;
    size_t ape_items, ape_footer;
} TrailingTags;

/* From the last TRAILING_WINDOW_BYTES of a file, or all of a shorter one. A tag may start before them. */
TrailingTags trailing_tags_find(const uint8_t *tail, size_t size);

/* Reads `from`, which it borrows, and ends before the tags. To FFmpeg it cannot seek and has no size, so that
 * a finished file is read just as its download was. */
AVIOContext *trailing_tags_hide(AVIOContext *from);
/* For our own use, when `from` can seek. */
bool trailing_tags_seek(AVIOContext *hiding, int64_t offset);
void trailing_tags_free(AVIOContext *hiding); /* accepts NULL */
