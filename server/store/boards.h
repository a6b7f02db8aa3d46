/* boards.h: the part of the store that is about people: players, their scores and their beat fixes. Nothing
 * here is evicted but boards that nobody has played, and every change to a player or a score is on the disk
 * itself when the call returns. What is absent is ERROR_NOT_FOUND. The caller releases every list.
 *
 *     track id ──► song ──► recording + mode + difficulty + beat fix ──► board ──► course ──► scores */
#pragma once

#include "common/level/beat_fix.h"
#include "server/folder/tokens.h"
#include "server/store/store.h"

/* For a command that runs beside the daemon: it repairs, evicts and tidies nothing. End with store_close. */
Store *store_attach(const char *folder, Error *err);

/* ---- Players */

enum { PLAYER_NAME_LETTERS = 24, PLAYER_NAME_SIZE = 4 * PLAYER_NAME_LETTERS + 1 };

typedef struct {
    char text[PLAYER_NAME_SIZE];
    char likeness[HASH_HEX_SIZE]; /* the same for names that look alike */
} PlayerName;

typedef struct {
    int64_t id;
    char name[PLAYER_NAME_SIZE];
    char account[TOKEN_NAME_SIZE]; /* the name of their token */
    int64_t joined_s;
    int64_t scores; /* only in a list of players */
} Player;

typedef LIST(Player) Players;

typedef struct {
    const char *account;
    const PlayerName *name;
    int64_t share_id; /* of the address that they joined through, or 0 */
    int most_in_share;
} NewPlayer;

/* ERROR_CONFLICT for a name like another player's, and ERROR_FORBIDDEN if the address has its number of
 * players. An account that has a player keeps it. */
bool store_add_player(Store *store, const NewPlayer *player, Player *out, Error *err);
bool store_player_of_account(Store *store, const char *account, Player *out, Error *err);
bool store_player(Store *store, int64_t id, Player *out, Error *err);
bool store_players(Store *store, Players *out, Error *err);
bool store_rename_player(Store *store, int64_t id, const PlayerName *name, Error *err);
/* With their scores and fixes. */
bool store_remove_player(Store *store, int64_t id, Error *err);

/* ---- Boards */

/* A track as the boards remember it, which they do after the cache has let it go. */
typedef struct {
    Track track;
    char recording[HASH_HEX_SIZE];
    char stamp[STORE_STAMP_SIZE];
} BoardSong;

typedef struct {
    char recording[HASH_HEX_SIZE];
    LevelMode mode;
    Difficulty difficulty;
    char fix[BEAT_FIX_TEXT_SIZE];
    char course[HASH_HEX_SIZE];
} Board;

typedef LIST(Board) Boards;

/* With a NULL recording, the last one that the track was seen to have. */
bool store_board_song(Store *store, const char *track_id, const char *recording, BoardSong *out, Error *err);
/* With an empty course, finds the one for the rest of *board: the first that was played, or else the first
 * that was built. With a course, finds the recording's board for it that is most like *board. */
bool store_find_board(Store *store, Board *board, Error *err);
/* Any recording's. */
bool store_has_course(Store *store, const char *course);
bool store_add_board(Store *store, const BoardSong *song, const Board *board, const char *level_json,
                     Error *err);
/* The level's JSON, which the caller frees. */
char *store_course_level(Store *store, const char *course, Error *err);
/* One for each course that has scores, those with most players first. */
bool store_boards(Store *store, const char *recording, size_t limit, Boards *out, Error *err);

/* ---- Scores */

typedef struct {
    int64_t id, player_id, time_s;
    char player[PLAYER_NAME_SIZE];
    int64_t points;
    double accuracy;
    char rank[4];
    int max_combo;
    int64_t place; /* from 1; only in a ranking or a standing */
} Score;

typedef LIST(Score) Scores;

/* A score, with what it takes to play its course. */
typedef struct {
    Score score;
    Board board;
    Track track;
    int64_t your_points; /* only in news of a record: the reader's best on that course */
} FullScore;

typedef LIST(FullScore) FullScores;

typedef struct {
    const BoardSong *song;
    const Board *board;
    Score score;             /* its id and name are not read */
    const char *run;         /* from replay_save_run */
    const char *fingerprint; /* the same for a copy of the run */
    int64_t allowance_bytes; /* of the player, whose oldest runs make way unless they are bests */
} NewScore;

/* A run that the player has sent before gives its earlier id. One that another player has sent is
 * ERROR_CONFLICT. The board's beat fix becomes the one that the player shares. */
bool store_add_score(Store *store, const NewScore *new_score, int64_t *id, bool *is_new, Error *err);
bool store_score(Store *store, int64_t id, FullScore *out, Error *err);
/* As it was given to store_add_score. The caller frees it. */
char *store_score_run(Store *store, int64_t id, Error *err);
/* Newest first, below an id. Player 0 is everyone. */
bool store_scores(Store *store, int64_t player_id, int64_t below_id, size_t limit, FullScores *out,
                  Error *err);
/* The player's next best takes its place. */
bool store_remove_score(Store *store, int64_t id, Error *err);

/* A course's board, as one player sees it. A score that is absent has the id 0. */
typedef struct {
    int64_t players;
    Scores top;  /* each player's best, best first; of equal ones, the earlier */
    Score you;   /* the player's best */
    Score rival; /* the next above it, or the last if the player has none */
} Ranking;

bool store_ranking(Store *store, const char *course, int64_t player_id, size_t limit, Ranking *out,
                   Error *err);

/* ---- Beat fixes. A player shares at most one for a recording. */

typedef struct {
    char fix[BEAT_FIX_TEXT_SIZE];
    char player[PLAYER_NAME_SIZE];
    int64_t player_id;
} SharedFix;

typedef LIST(SharedFix) SharedFixes;

/* "" withdraws it. */
bool store_share_fix(Store *store, const char *recording, int64_t player_id, const char *fix, Error *err);
/* Equal fixes are together, and the most used come first. */
bool store_shared_fixes(Store *store, const char *recording, SharedFixes *out, Error *err);

/* ---- News. Uploads that have been deleted are left out. */

typedef struct {
    int64_t latest_id;  /* of any score */
    FullScores beaten;  /* runs that took a record which the player has not won back */
    FullScores playing; /* each other player's last run */
} News;

bool store_news(Store *store, int64_t player_id, int64_t since_id, News *out, Error *err);

/* Days count from 1970, in UTC. */
bool store_song_of_day(Store *store, int64_t day, Track *out, Error *err);
/* Whether it was the song of one of the last few weeks. */
bool store_was_song_of_day(Store *store, const char *track_id);
bool store_set_song_of_day(Store *store, int64_t day, const Track *track, Error *err);
