/* listing.h: all the catalogue's songs and their groups, in memory. Reading 100,000 songs takes about a
 * millisecond, so a query simply reads them all, and any mix of filters is as quick as any other.
 *
 * A listing is made anew when songs come or go. Afterwards only analyses and `cached` change in it. */
#pragma once

#include "server/catalogue/names.h"
#include "server/catalogue/query.h"
#include "server/catalogue/records.h"

typedef LIST(uint32_t) Places;

typedef struct {
    uint32_t title, artist, album, album_artist, genre; /* among the names */
    uint32_t album_group, folder;                       /* among the groups, or NOWHERE */
    uint8_t source;
    bool cached, is_analyzed;
    bool is_current; /* the analysis is this analyser's, and of the file as it is now */
    uint8_t stars_tenths[MODE_COUNT][DIFFICULTY_COUNT];
    SongSummary summary; /* only the duration, until it is analysed */
    uint32_t album_rank, path_rank;
    int64_t added_s;
    uint64_t id_key, stamp_key;
    int disc_number, track_number;
    const char *id, *recording, *isrc;
    const char *path; /* of a library song; otherwise NULL */
} Song;

typedef struct {
    uint64_t key;
    const char *remote_id, *cover_id; /* of a remote source's group, whose songs are not here */
    const char *path;                 /* of a music folder */
    uint32_t name, artist, genre;
    uint32_t parent, artist_rank;
    SourceKind source;
    Places songs; /* in the group's own order */
    size_t tracks, missing, children;
    double duration_s;
    int64_t added_s;
} Group;

typedef struct {
    LIST(Group) all;
    KeyMap by_key;
} Groups;

typedef struct {
    Names names;
    LIST(Song) songs; /* once finished: by artist, album, disc and track */
    KeyMap by_id, by_recording;
    /* What each song is sorted by, apart from the songs so that it takes little memory to read. */
    uint32_t *sort_values[SORT_STARS];
    Places by_path; /* the library's songs */
    Groups groups[GROUP_KINDS];
} Listing;

/* listing.c. First songs are added, then listing_finish is called, then playlists and collections are added,
 * and then listing_rank_groups. */
Listing *listing_new(void);
void listing_free(Listing *listing); /* accepts NULL */
/* The song with that id, which is added if it is new. It moves when another is added. */
Song *listing_add(Listing *listing, const Track *track);
/* `roots` are the music folders. */
void listing_finish(Listing *listing, const TextList *roots);

Song *listing_find(const Listing *listing, const char *track_id); /* NULL if there is none */
/* `record` is NULL for a song that is not analysed. */
void listing_set_record(Listing *listing, Song *song, const TrackRecord *record);
uint64_t recording_key(const char *recording);
ListedTrack listing_describe(const Listing *listing, const Song *song);

/* groups.c */
void listing_group_songs(Listing *listing, const TextList *roots);
void listing_add_collection(Listing *listing, GroupKind kind, const Collection *collection);
void listing_rank_groups(Listing *listing);
/* The group with that key, which is added if it is new. It moves when another is added. */
Group *groups_add(Groups *groups, uint64_t key, uint32_t name);
void group_add_song(Group *group, const Listing *listing, uint32_t song);
const Group *groups_find(const Groups *groups, uint64_t key); /* NULL if there is none */
/* Of an id that a list has given out. */
uint64_t group_key_of_id(const char *id);

/* albums.c */
void listing_group_albums(Listing *listing);

/* playlists.c. Reads the files. */
void listing_add_playlists(Listing *listing, const TextList *paths);

/* find_tracks.c. For one song, or with NULL for all. */
void listing_update_sort_values(Listing *listing, const Song *song);

/* find_tracks.c and find_groups.c. `order` may be NULL; otherwise only those songs count. */
bool listing_find_tracks(const Listing *listing, const TrackQuery *query, const Places *order, TrackPage *out,
                         Error *err);
bool listing_find_groups(const Listing *listing, const GroupQuery *query, GroupPage *out, Error *err);
