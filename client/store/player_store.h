/* player_store.h: the player's own SQLite file: songs, fixes, favourites, runs and replays, all kept by the
 * hash of the audio. Used by one thread at a time. A read that fails is logged and finds nothing. */
#pragma once

#include "client/hub/view.h"

typedef struct Database PlayerStore;

/* The path may be ":memory:". On failure, returns NULL and leaves the file as it was. */
PlayerStore *player_store_open(const char *path, Error *err);
void player_store_close(PlayerStore *store); /* accepts NULL */

/* Notes a song that has been loaded. `path` is that of the player's own file, or NULL. */
bool player_store_remember(PlayerStore *store, const SongRef *song, const char *path, Error *err);
/* Fills in what is known of a song with this hash, or else this id: hash, kept, favourite and last play. */
void player_store_recall(PlayerStore *store, SongRef *song);
/* Where the player's own file was, which the caller frees; or NULL. */
char *player_store_path(PlayerStore *store, const char *hash);

/* The caller releases each list. The search gives songs that play with no server and have all the words. */
SongRefList player_store_search(PlayerStore *store, const char *words);
SongRefList player_store_history(PlayerStore *store);
SongRefList player_store_favourites(PlayerStore *store);
/* The song needs a hash or an id. */
bool player_store_set_favourite(PlayerStore *store, const SongRef *song, bool favourite, Error *err);

SongFixes player_store_fixes(PlayerStore *store, const char *hash);
bool player_store_set_fixes(PlayerStore *store, const char *hash, const SongFixes *fixes, Error *err);

/* Runs are compared within one of these. */
typedef struct {
    const char *hash;
    LevelMode mode;
    Difficulty difficulty;
} Board;

/* Replays are kept for every best run, and for this many of the latest runs. */
enum { STORED_REPLAYS = 200 };

/* Returns the run's id, or 0 on failure. */
int64_t player_store_add_run(PlayerStore *store, Board board, const Results *results, const char *replay,
                             Error *err);
/* The best that reached the song's end; its id is 0 when there is none. */
PastRun player_store_best(PlayerStore *store, Board board);
/* Latest first; returns how many. */
int player_store_recent(PlayerStore *store, Board board, PastRun out[PAST_RUNS_MAX]);
/* Text for replay_load, which the caller frees; or NULL. */
char *player_store_replay(PlayerStore *store, int64_t run_id);
