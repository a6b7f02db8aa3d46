/* boards.h: what the routes for players, boards, scores, fixes and news share. */
#pragma once

#include "server/boards/roster.h"
#include "server/routes/routes.h"

enum { LARGEST_JSON_BYTES = 4 << 10 };

/* ---- requests.c */

Roster call_roster(const Call *call);
/* The id is 0 for a caller who is no player. */
bool call_player(const Call *call, Player *out, Error *err);
/* The same, but that is ERROR_FORBIDDEN. */
bool call_require_player(const Call *call, Player *out, Error *err);
/* The number in the path. Anything else there is ERROR_NOT_FOUND. */
bool call_path_id(const Call *call, const char *what, int64_t *out, Error *err);
/* A string from a body that is a JSON object. The caller frees it. */
char *body_member(const char *bytes, size_t size, const char *name, Error *err);
/* Takes over text that may be large, and counts it in the token's share. */
bool reply_with_large(const Call *call, char *text, const char *media_type, Error *err);

/* ---- score_json.c */

json_t *json_from_score(const Score *score); /* null if its id is 0 */
json_t *json_from_board(const Board *board);
json_t *json_from_full_score(const FullScore *full);
json_t *json_from_board_track(const Track *track);

/* ---- lookup.c: from a track to its recording and its courses, which may have to wait for an analysis. */

typedef struct {
    const Call *call;
    int64_t deadline_us;
    BoardSong song;
    Progress progress; /* of the analysis that was last waited for */
    bool is_pending;   /* the wait ran out; the failure is then ERROR_BUSY */
} Lookup;

/* Fills in the song. With a recording that the boards know this track to have had, it is that one. */
bool lookup_song(Lookup *lookup, const Call *call, const char *recording, Error *err);
/* Builds the level that the rest of *board calls for, and fills in its course. Stores nothing. The caller
 * frees the level's JSON. */
char *lookup_build(Lookup *lookup, Board *board, Error *err);
/* For a GET that has failed: true, after a reply of 202, if it only has to be asked again. */
bool lookup_reply_if_pending(const Lookup *lookup);
/* Checks a fix's text against the analysis's settings too, and gives its usual spelling. */
bool lookup_read_fix(const Call *call, const char *text, char fix[static BEAT_FIX_TEXT_SIZE], Error *err);
