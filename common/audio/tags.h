/* tags.h: what a file says about itself, read without decoding it. Safe on any thread. */
#pragma once

#include "common/audio/input.h"

#define VARIOUS_ARTISTS "Various Artists" /* the album artist of a compilation that names none */

enum { TAG_SIZE = 256, ISRC_SIZE = 13 };

typedef struct {
    /* Valid UTF-8, and empty when missing. Several artists or genres have "; " between them. */
    char title[TAG_SIZE], artist[TAG_SIZE], album[TAG_SIZE], album_artist[TAG_SIZE], genre[TAG_SIZE];
    char isrc[ISRC_SIZE];
    int disc_number, track_number; /* 0 when missing */
    double duration_s;             /* for lists only: as a header states it, else an estimate, or 0 */
    const char *media_type;        /* static, such as "audio/mpeg" */
    bool has_cover;
} AudioTags;

typedef struct {
    uint8_t *bytes; /* the caller frees them */
    size_t size;
    const char *media_type; /* static, such as "image/jpeg" */
} CoverArt;

/* Both read from the input's start, and fail with ERROR_NOT_AUDIO when it holds no audio. */
bool tags_read(const AudioInput *input, AudioTags *out, Error *err);
bool tags_read_cover(const AudioInput *input, CoverArt *out, Error *err); /* ERROR_NOT_FOUND without one */

/* "gb-aye-06-01498" gives "GBAYE0601498", and a list its first. What is no ISRC gives "". */
void tags_tidy_isrc(const char *text, char isrc[static ISRC_SIZE]);
