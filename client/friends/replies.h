/* replies.h: scores as the server writes them, and the links that name one. */
#pragma once

#include "client/hub/friends_view.h"
#include "client/net/api.h"
#include "client/store/player_store.h"

/* A score with all that is needed to play against it. */
typedef struct {
    Score score;
    SongRef song;
    LevelMode mode;
    Difficulty difficulty;
    char course[COURSE_ID_SIZE];
} FullScore;

/* `your_id` is the player's. What is absent reads as zero. */
Score reply_score(const json_t *object, int64_t your_id);
/* False if this game has no such mode or difficulty, or the score names no song. */
bool reply_full_score(const json_t *object, int64_t your_id, PlayerStore *store, FullScore *out);
/* {"name": "value"}, as the body of a post. */
ByteList request_body(const char *name, const char *value);
