/* internal.h: what the files behind catalogue.h share. `listing_lock` is taken before `lock`. */
#pragma once

#include "common/base/threads.h"
#include "server/catalogue/catalogue.h"
#include "server/catalogue/listing.h"

typedef struct Background Background;

/* The albums and playlists of one remote source. */
typedef struct {
    CollectionList collections[COLLECTION_KINDS];
    Error failure;
    int64_t fetched_us; /* 0 until it has been tried */
    bool is_wanted;
} RemoteShelf;

typedef enum { SONG_ANALYZED, SONG_CACHED, SONG_EVICTED } SongEvent;

/* A song that has changed while a new listing was being made. */
typedef struct {
    char track_id[TRACK_ID_SIZE];
    SongEvent what;
} SongChange;

struct Catalogue {
    const DaemonConfig *settings;
    const char *folder;
    AnalysisSettings analysis;
    Analyzer analyzer;
    Thumbnails *thumbnails;
    Sources *sources;
    Indexer *indexer; /* NULL when the library is off */
    Records *records;
    Background *background; /* NULL when it is off */
    Cancel stopping;
    pthread_t lister, shelver;
    uint64_t version_seed;
    _Atomic int64_t changes; /* that call for a new listing, besides the indexer's */

    pthread_rwlock_t listing_lock; /* over these three */
    Listing *listing;
    bool is_listing;
    LIST(SongChange) missed;

    _Atomic int64_t
        listed_changes;   /* what catalogue_changes was when the listing was begun; -1 before the first */
    atomic_bool is_small; /* so a new listing takes a moment, and readers wait for it */

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    int waiting_readers;
    TextList keeping; /* track ids */
    RemoteShelf shelves[SOURCE_COUNT];
};

/* lister.c: the thread that makes the listings. */
void *lister_run(void *catalogue);
int64_t catalogue_changes(Catalogue *catalogue);
/* Waits for the listing to catch up, if that is quick, and for up to wait_s for a first scan. */
void catalogue_await_listing(Catalogue *catalogue, double wait_s);
/* Shows it in the listing, and in the one that is being made. */
void catalogue_change_song(Catalogue *catalogue, const char *track_id, SongEvent what);
void catalogue_wake(Catalogue *catalogue);

/* remote_shelves.c: the thread that fetches remote sources' albums and playlists, once someone asks. */
void *remote_shelves_run(void *catalogue);
void remote_shelves_want(Catalogue *catalogue, const GroupQuery *query, GroupPage *out);
void remote_shelves_list(Catalogue *catalogue, Listing *listing);
/* Whether the query is for the songs of a remote album or playlist. */
bool remote_shelves_serve(const TrackQuery *query);
bool remote_shelves_find_tracks(Catalogue *catalogue, const TrackQuery *query, TrackPage *out, Error *err);

/* background.c */
Background *background_start(Catalogue *catalogue);
void background_stop(Background *background); /* this and the rest accept NULL */
/* There may be new songs to analyse. */
void background_wake(Background *background);
void background_count_player(Background *background, int change);
/* With the listing locked. */
size_t background_count_failures(Background *background, const Listing *listing);
