/* query.h: what can be asked of the catalogue's lists, and their answers. Zero always means "any", or the
 * usual. Texts are borrowed, and may be NULL. */
#pragma once

#include "server/catalogue/findings.h"
#include "server/ranking/index.h"
#include "server/search/search.h"

enum { PAGE_USUAL_LIMIT = 50, PAGE_LARGEST_LIMIT = 200, QUERY_MOST_IDS = 100 };
enum { PAGE_CURSOR_SIZE = 49, GROUP_ID_SIZE = 17, CATALOGUE_VERSION_SIZE = 17 };

typedef struct {
    const char *cursor; /* the `next` of the page before */
    int offset, limit;
    double wait_s; /* the longest to wait for a first scan, or for a remote source's lists */
} PageQuery;

typedef struct {
    size_t total;
    char next[PAGE_CURSOR_SIZE]; /* empty on the last page */
    char version[CATALOGUE_VERSION_SIZE];
} PageInfo;

#define SORT_NAMES "artist|title|album|path|added|duration|tempo|key|energy|loudness|stars|random|name|tracks"
typedef enum {
    SORT_USUAL,
    SORT_ARTIST,
    SORT_TITLE,
    SORT_ALBUM,
    SORT_PATH,
    SORT_ADDED,
    SORT_DURATION,
    SORT_TEMPO,
    SORT_KEY,
    SORT_ENERGY,
    SORT_LOUDNESS,
    SORT_STARS,
    SORT_RANDOM,
    SORT_NAME,
    SORT_TRACKS,
} SortBy;

typedef struct {
    SortBy by;
    bool is_reversed;
    uint32_t seed; /* of SORT_RANDOM */
} Sort;

typedef struct {
    bool is_set;
    double min, max;
} Bounds;

/* The major keys, the minor keys, and none. */
enum { KEY_INDICES = 2 * PITCH_CLASSES + 1 };
static inline int key_index_of(SongKey key)
{
    return key.found ? key.tonic + PITCH_CLASSES * key.is_minor : KEY_INDICES - 1;
}

/* A bit for each key. */
typedef uint32_t KeySet;
static inline KeySet key_set_of(SongKey key)
{
    return UINT32_C(1) << key_index_of(key);
}

typedef struct {
    /* Each word must begin a word of any of the track's names, or of that one. */
    const char *words, *title_words, *artist_words, *album_words;
    const char *title, *artist, *album, *genre, *isrc; /* whole, but blind to case, accents and punctuation */
    const char *album_id, *playlist_id, *folder_id;
    bool skips_subfolders;
    const char *ids, *recordings; /* with commas between */
    SourceSet sources;
    bool only_analyzed, only_unanalyzed;
    KeySet keys;
    Bounds tempo, energy, duration, stars;
    LevelMode mode; /* of the stars */
    Difficulty difficulty;
    const TrackSummary *near; /* makes the usual order "nearest first", without that recording */
    Sort sort;
    PageQuery page;
} TrackQuery;

typedef struct {
    Track track;
    char album_id[GROUP_ID_SIZE]; /* may be empty */
    bool is_analyzed;
    TrackSummary summary;
} ListedTrack;

typedef struct {
    LIST(ListedTrack) tracks; /* the caller releases them */
    PageInfo info;
} TrackPage;

typedef enum { GROUP_ALBUM, GROUP_PLAYLIST, GROUP_ARTIST, GROUP_GENRE, GROUP_FOLDER, GROUP_KINDS } GroupKind;

typedef struct {
    GroupKind kind;
    const char *words, *artist, *genre;
    const char *parent_id; /* of folders; without it, the music folders are listed */
    SourceSet sources;
    Sort sort;
    PageQuery page;
} GroupQuery;

typedef struct {
    char id[TRACK_ID_SIZE], name[TRACK_TEXT_SIZE], artist[TRACK_TEXT_SIZE];
    char cover_id[TRACK_ID_SIZE]; /* a track id, or empty */
    char *path;                   /* of a music folder, or NULL */
    SourceKind source;
    size_t tracks, missing;
    size_t children; /* the albums of an artist or a genre, or a folder's folders */
    double duration_s;
} ListedGroup;

typedef struct {
    LIST(ListedGroup) groups;
    PageInfo info;
    SearchOutcome outcome; /* a remote source that has failed keeps the groups that it had */
} GroupPage;

void group_page_release(GroupPage *page);
