/* collection_view.h: the part of view.h about browsing the collection, and the queue. */
#pragma once

#include "client/hub/shelf.h"
#include "common/audio/picture.h"

typedef struct {
    char *path;
    int64_t songs;
} CountedFolder;

/* Written by client/collection/census.c, for all servers in use together. */
typedef struct {
    int64_t songs, songs_to_analyse;
    bool indexing;
    LIST(CountedFolder) folders; /* the player's own, once they have been scanned */
} CensusView;

/* Written by client/collection/folder_listing.c: the folder that the player is looking into. */
typedef struct {
    char *path;        /* absolute; NULL before the first */
    TextList children; /* the names of its folders */
    int64_t songs;     /* in and below it, so far */
    bool counting;
} ListingView;

enum { THUMBNAIL_JOBS = 4 };

/* Written by client/collection/thumbnails.c. A job keeps its picture until it is asked for another. */
typedef struct {
    int serial;        /* rises as each request ends */
    Picture picture;   /* rgba is NULL for a song with no cover */
    bool may_have_one; /* the server did not say */
} ThumbnailView;

enum { QUEUE_MAX = 1000 };

typedef enum { QUEUED_WAITING, QUEUED_CLEARED, QUEUED_FAILED, QUEUED_UNPLAYABLE } QueuedState;

typedef struct {
    SongRef song;
    char *path; /* of the player's own file, or NULL */
    QueuedState state;
    int64_t score; /* of its best run since it was queued */
    char rank[4];
} QueuedSong;

/* Written by client/collection/queue.c. */
typedef struct {
    char name[SONG_TEXT_SIZE]; /* of the album or folder that it came from; may be empty */
    LIST(QueuedSong) songs;
    size_t next;     /* the song to play next; the count when there is none */
    bool is_playing; /* the song before that one is the loaded one */
    bool plays_on;   /* by itself, as the bot plays every song */
    int64_t total;
} QueueView;

typedef struct {
    ShelfView shelves[SHELF_DEPTH_MAX]; /* the first screen's, and then each that was opened from the last */
    CensusView census;
    TextList folders; /* for the private server; written by client/collection/music_folders.c */
    ListingView listing;
    ThumbnailView thumbnails[THUMBNAIL_JOBS];
} CollectionView;
