/* song_ref.h: a song as the lists show it, with enough to load it. A plain value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/list.h"
#include "common/level/level.h"

enum { SONG_TEXT_SIZE = 256, SONG_HASH_SIZE = 65 };

/* After a file_hash, this names the kept Opus copy of that file, which is only ever played. */
#define OPUS_COPY_SUFFIX ".opus"

typedef struct {
    uint8_t stars_tenths; /* 0 when unknown */
    char rank[3];         /* of the player's best cleared run; empty with none */
} SongLevel;

typedef struct {
    char id[SONG_TEXT_SIZE]; /* the server's track id; empty for the player's own file */
    /* The key of the song's scores, fixes and favourite. It is empty until the song has been loaded once.
     * Until `identified`, it is the SHA-256 of the file, as the first version of the database had it. */
    char recording[SONG_HASH_SIZE];
    bool identified;
    char file_hash[SONG_HASH_SIZE]; /* SHA-256 of the file, which names its kept copy; may be empty */
    char title[SONG_TEXT_SIZE], artist[SONG_TEXT_SIZE], album[SONG_TEXT_SIZE];
    char source[16];   /* the server's name for it, or "file" */
    double duration_s; /* 0 when unknown */
    bool cached;       /* needs no remote source */
    bool kept;         /* needs no server at all */
    bool listed;       /* by the server just now, so the server knows best which audio it is */
    bool is_own;       /* its id is the private server's, even while the game uses another server */
    bool favourite;
    int64_t played_at_s; /* Unix time of the last run, or 0 */
    float tempo_bpm;     /* 0 when unknown */
    SongLevel levels[MODE_COUNT][DIFFICULTY_COUNT];
} SongRef;

typedef LIST(SongRef) SongRefList;

/* How the player corrected one song. Zeroed, it changes nothing. */
typedef struct {
    LevelFixes level;
    char detector[16]; /* empty for the default */
    char preset[32];   /* the same */
    char meter[8];     /* the same: beats in a bar */
    char world[32];    /* empty for the one that the song's sound chooses */
} SongFixes;
