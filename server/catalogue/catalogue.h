/* catalogue.h: the server's whole collection, and what is known of each song. It holds the library, the
 * uploads, and the remote songs that have been cached or analysed. Every call may be made from any thread.
 *
 *     library index, store ──► listing (in memory) ──► lists
 *                                 ▲          │ songs that wait
 *     players' analyses ──────► records ◄── background analysis */
#pragma once

#include "common/settings/configs.h"
#include "server/catalogue/query.h"
#include "server/catalogue/thumbnails.h"
#include "server/search/sources.h"

typedef struct Catalogue Catalogue;

/* Returns at once, and fills its lists in the background. Borrows its arguments. The caller owns the result.
 */
Catalogue *catalogue_open(const DaemonConfig *settings, const char *folder, Sources *sources, Error *err);
/* Makes every call that is waiting give up. */
void catalogue_interrupt(Catalogue *catalogue);
void catalogue_close(Catalogue *catalogue); /* accepts NULL */

/* ---- Lists */

/* *out starts zeroed, and the caller releases it. These may block on a remote source. */
bool catalogue_find_tracks(Catalogue *catalogue, const TrackQuery *query, TrackPage *out, Error *err);
bool catalogue_find_groups(Catalogue *catalogue, const GroupQuery *query, GroupPage *out, Error *err);

/* False if the track has not been analysed. */
bool catalogue_summary(Catalogue *catalogue, const char *track_id, TrackSummary *out);
/* The track, from anywhere, with what the catalogue knows of it. */
ListedTrack catalogue_describe(Catalogue *catalogue, const Track *track);
/* Fills in the request's song path. */
bool catalogue_thumbnail(Catalogue *catalogue, ThumbnailRequest request, Cover *out, Error *err);

typedef struct {
    char version[CATALOGUE_VERSION_SIZE];
    size_t tracks, groups[GROUP_KINDS];
    bool is_indexing;
    size_t done, failed, waiting; /* of the library's songs */
} CatalogueState;

CatalogueState catalogue_state(Catalogue *catalogue);

/* ---- Analyses with the server's own settings */

bool catalogue_has_analyzer(const Catalogue *catalogue, const Analyzer *analyzer);
bool catalogue_has_fingerprint(Catalogue *catalogue, const char *fingerprint);
bool catalogue_has_recording(Catalogue *catalogue, const char *recording);
/* The caller releases *out on success. */
bool catalogue_load_timeline(Catalogue *catalogue, const char *recording, Timeline *out);

typedef struct {
    char recording[HASH_HEX_SIZE], sha256[HASH_HEX_SIZE];
} KnownSong;

/* What the track was when it had this stamp. False unless it has a timeline here. */
bool catalogue_find_song(Catalogue *catalogue, const char *track_id, const char *stamp, KnownSong *out);

/* With no timeline in the findings, their recording must be here already. */
void catalogue_keep(Catalogue *catalogue, const Track *track, const char *stamp, const Findings *findings);
/* Between these two, whoever asks for the track's summary waits. */
void catalogue_begin_keeping(Catalogue *catalogue, const char *track_id);
void catalogue_end_keeping(Catalogue *catalogue, const char *track_id);
void catalogue_forget(Catalogue *catalogue, const char *track_id);

/* ---- News from the rest of the server */

/* After sources_add_stored and sources_remove_stored. Accepts a NULL catalogue. */
void catalogue_note_stored(Catalogue *catalogue, const char *track_id, bool is_stored);
/* Adds 1 when a player starts to wait, and -1 afterwards. Background analysis stands still meanwhile. */
void catalogue_count_player(Catalogue *catalogue, int change);
