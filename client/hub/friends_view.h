/* friends_view.h: what the server's players have done, as the screens show it. Written by client/friends/. */
#pragma once

#include "client/hub/song_ref.h"
#include "common/level/beat_fix.h"
#include "common/level/course.h"

enum { PLAYER_NAME_SIZE = 128, SERVER_URL_SIZE = 1024 };

typedef enum {
    PLAYER_ALONE,   /* the server is the game's own, or has no boards */
    PLAYER_UNKNOWN, /* the server has not yet said whose token this is */
    PLAYER_GUEST,   /* may look at boards and race ghosts */
    PLAYER_JOINING,
    PLAYER_JOINED,
} PlayerState;

typedef struct {
    PlayerState state;
    bool can_join;
    char name[PLAYER_NAME_SIZE];
    Error join_error;
    char server_url[SERVER_URL_SIZE]; /* with no secret in it */
    int unsent_scores;
} PlayerView;

typedef struct {
    int64_t id; /* 0 for no score */
    char player[PLAYER_NAME_SIZE];
    bool is_yours;
    int64_t points;
    float accuracy;
    char rank[4];
    int64_t played_at_s; /* Unix time */
    int place;           /* from 1; 0 away from its board */
} Score;

typedef enum {
    BOARD_NONE,
    BOARD_OWN_SONG, /* the server is told nothing about it */
    BOARD_SHARING,  /* the song is being uploaded */
    BOARD_LOADING,
    BOARD_READY,
    BOARD_FAILED,
} BoardState;

typedef struct {
    BeatFix fix;
    char player[PLAYER_NAME_SIZE]; /* the first who uses it */
    int players;
} SharedFix;

/* Of the loaded song. */
typedef struct {
    BoardState state;
    Error error;
    char course[COURSE_ID_SIZE];
    LIST(Score) scores; /* each player's best, best first */
    int players;
    bool has_other_rules;  /* the player's settings give another course, so their runs do not count */
    LIST(SharedFix) fixes; /* other than the player's own */
} BoardView;

/* The score to beat. */
typedef struct {
    Score score;
    char *replay; /* NULL until it has come */
} RivalView;

typedef enum {
    STANDING_NONE,
    STANDING_UNCOUNTED, /* see `why` */
    STANDING_GUEST,     /* it is sent if the player joins now */
    STANDING_SENDING,
    STANDING_WAITING, /* for the server to come back, or for what `why` says */
    STANDING_PLACED,
} StandingState;

/* Of the run in view.run. */
typedef struct {
    bool is_on_board;               /* its course is the board's */
    char watched[PLAYER_NAME_SIZE]; /* whose replay it is, if it came from the board */
    /* Once over: */
    StandingState state;
    Error why;
    Score score; /* its place is that of the player's best */
    char course[COURSE_ID_SIZE];
    int players;
    bool is_best;
    char beaten[PLAYER_NAME_SIZE]; /* the best player whom it overtook, if any */
} StandingView;

typedef struct {
    Score score;
    SongRef song;
    LevelMode mode;
    Difficulty difficulty;
    bool took_record;
    int64_t your_points; /* of that record */
    bool is_new;
} NewsItem;

typedef struct {
    bool has_come;
    SongRef song_of_the_day; /* with no id when there is none */
    LIST(NewsItem) items;    /* records taken, and then each friend's latest run */
} NewsView;

typedef struct {
    PlayerView player;
    BoardView board;
    RivalView rival;
    StandingView standing;
    NewsView news;
} FriendsView;

/* A board's level, played in place of the one that the game builds. */
typedef struct {
    char *level_json; /* NULL for none */
    BeatFix fix;
} BoardCourse;
