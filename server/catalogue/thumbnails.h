/* thumbnails.h: small covers for grids, made by child processes and kept in a file. Any thread may call. */
#pragma once

#include "server/track/source.h"

enum { THUMBNAIL_SMALLEST_SIDE = 64, THUMBNAIL_LARGEST_SIDE = 1024, THUMBNAIL_LARGEST_BYTES = 4 << 20 };

typedef struct Thumbnails Thumbnails;

/* Touches the file only when it is first needed. The caller owns the result. */
Thumbnails *thumbnails_new(const char *folder);
void thumbnails_free(Thumbnails *thumbnails); /* accepts NULL */

typedef struct {
    const char *track_id;
    int side; /* the longer one, at most */
    /* For a library song, whose picture is in its file or beside it. Otherwise NULL, and `fetch` is called if
     * the whole picture is needed. */
    const char *song_path;
    bool (*fetch)(const void *context, Cover *out, Error *err);
    const void *context;
    const Cancel *cancel;
} ThumbnailRequest;

/* A JPEG. ERROR_NOT_FOUND if the song has no cover that can be read. */
bool thumbnails_get(Thumbnails *thumbnails, const ThumbnailRequest *request, Cover *out, Error *err);
void thumbnails_forget(Thumbnails *thumbnails, const char *track_id);

/* To `tactusd _thumbnail`, followed by the bytes. It answers with a size_t, 0 for no cover, and the JPEG. */
typedef struct {
    int side;
    bool is_song_path; /* and not a picture */
    size_t size;
} ThumbnailOrder;
