/* track.h: what every source says about a song, and the ids that name one. */
#pragma once

#include <stdbool.h>

#include "common/audio/tags.h"
#include "common/base/list.h"
#include "server/track/source_table.h"

#define SOURCE_ENUMERATOR(kind, name, is_own, pattern) kind,
typedef enum { SOURCE_TABLE(SOURCE_ENUMERATOR) SOURCE_COUNT } SourceKind;
#undef SOURCE_ENUMERATOR

enum { TRACK_ID_SIZE = 256, TRACK_TEXT_SIZE = 256 };

/* A plain value. The texts are valid UTF-8 with no control characters, and may be empty. */
typedef struct {
    char id[TRACK_ID_SIZE];
    SourceKind source;
    char title[TRACK_TEXT_SIZE];
    char artist[TRACK_TEXT_SIZE];
    char album[TRACK_TEXT_SIZE];
    char album_artist[TRACK_TEXT_SIZE];
    char genre[TRACK_TEXT_SIZE];
    char path[TRACK_TEXT_SIZE]; /* of a library file below its music folder; searched, and never shown */
    char isrc[ISRC_SIZE];
    int disc_number, track_number; /* 0 when unknown */
    double duration_s;             /* what the source claims; 0 when unknown */
    bool cached;                   /* the store holds the audio; set by searches and by the store */
} Track;

typedef LIST(Track) TrackList;

/* An id is "SOURCE-ITEM". Bytes of the item outside A-Za-z0-9._- are written as ~XX. */
typedef struct {
    SourceKind source;
    char item[TRACK_ID_SIZE];
} TrackId;

const char *source_name(SourceKind source);
bool source_from_name(const char *name, SourceKind *out);
/* Whether it is in the user's own collection or already on this server, and so ranks above the rest. */
bool track_is_own_music(const Track *track);

/* Accepts only the one spelling that track_init gives, and only items of the shape their source
 * uses, so an id can never name a URL or a file. Fails with ERROR_NOT_FOUND. */
bool track_id_parse(const char *id, TrackId *out, Error *err);

/* Clears *track and sets its id and source. False when the item is not one the source could have. */
bool track_init(Track *track, SourceKind source, const char *item);

/* Fills a text field of a Track from any bytes (or NULL): repaired, trimmed and cut to fit. */
void track_set_text(char field[static TRACK_TEXT_SIZE], const char *text);
/* Sets the title, and from "Artist - Title" the artist too, in which case it is true. */
bool track_set_credit(Track *track, const char *text);
/* Takes over whatever the tags have, except the duration. */
void track_set_tags(Track *track, const AudioTags *tags);
/* For a file without tags: "music/03 - Ada - Night_Drive.mp3". */
void track_set_from_file_name(Track *track, const char *path);
/* The same, when a number at the start is known to be the track's, as it need not be in "50 Cent". */
void track_set_from_numbered_file_name(Track *track, const char *path);
