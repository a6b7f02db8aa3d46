/* referee.h: works out a score from a stranger's replay. Of the replay, only the inputs are believed: they
 * are played on the server's own level. Each refusal is ERROR_REFUSED unless it says otherwise. Any thread.
 */
#pragma once

#include "common/sim/sim.h"
#include "server/store/boards.h"

enum { LARGEST_REPLAY_BYTES = 4 << 20, LONGEST_BOARD_MINUTES = 30 };

/* ERROR_TOO_LARGE for a song that is too long to have a board. */
bool referee_check_length(double duration_s, Error *err);

/* What a replay says about itself. */
typedef struct {
    Board board; /* the course is worked out from the replay's level; the recording may be empty */
    int32_t duration_ms;
    Error changed_rule; /* if its rules are not today's defaults, which an old board's need not be */
    Sim *inputs;        /* never played on the level that it came with */
} Claim;

/* Refuses autoplay, practice and No fail. What is no replay is ERROR_INVALID. Release *out either way. */
bool referee_read(const char *replay, size_t size, Claim *out, Error *err);
void claim_release(Claim *claim);

/* Builds the level of a board with the default rules, and fills in board->course. Returns its JSON, which the
 * caller frees. */
char *referee_build(const Timeline *timeline, Board *board, Error *err);

typedef struct {
    Score score;                     /* without its player */
    char fingerprint[HASH_HEX_SIZE]; /* the same for a copy, whatever was changed that does not play */
    char *run;                       /* to be stored; the caller frees it */
} Verdict;

/* Refuses a run that is lost, or is autoplay's without saying so. */
bool referee_play(const Claim *claim, const Board *board, const char *level_json, Verdict *out, Error *err);
