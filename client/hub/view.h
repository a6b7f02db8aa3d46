/* view.h: the state of the game, for anyone on the frame thread to read. It is whole at every moment, but
 * pointers in it last only until the next event or frame. */
#pragma once

#include "client/hub/collection_view.h"
#include "client/hub/event.h"
#include "client/hub/friends_view.h"
#include "common/audio/picture.h"
#include "common/sim/results.h"

enum { SEARCH_QUERY_SIZE = 513, SEARCH_SOURCES_MAX = 8 };

typedef enum { SERVER_STARTING, SERVER_KNOWN, SERVER_UNUSABLE } ServerState;
typedef enum { TOOLS_FINE, TOOLS_MISSING, TOOLS_STALE, TOOLS_INSTALLING, TOOLS_FAILED } ToolsState;

/* Written by client/net/server_link.c, and `sources` and `tools` by client/net/server_sources.c. */
typedef struct {
    ServerState state;
    Error error;               /* why it is unusable */
    bool is_absent;            /* the game is a web page on a host that is no Tactus server */
    bool is_private;           /* started by the game */
    char host[SONG_TEXT_SIZE]; /* with no secret in it */
    struct {
        bool answered; /* or failed to; then there are none */
        char names[SEARCH_SOURCES_MAX][16];
        int count;
    } sources;
    struct {
        ToolsState state;
        bool can_install;
        char name[16];                   /* the program that is missing, stale or being fetched */
        int64_t done_bytes, total_bytes; /* the total is 0 when unknown */
        Error error;
    } tools;
} ServerView;

typedef struct {
    char source[16];
    char detail[SONG_TEXT_SIZE];
} SourceTrouble;

/* Written by client/net/search.c. Songs the player has kept are found with the server gone too. */
typedef struct {
    char query[SEARCH_QUERY_SIZE]; /* that the hits belong to */
    SongRefList hits;              /* those of remote sources only ever join the end */
    bool remote;                   /* remote sources were asked */
    bool busy;
    bool has_more;
    char pending[SEARCH_SOURCES_MAX][16]; /* sources still searching */
    int pending_count;
    SourceTrouble troubles[SEARCH_SOURCES_MAX];
    int trouble_count;
    bool failed; /* the server as a whole */
    Error error;
} SearchView;

/* Written by client/song/song_lists.c. */
typedef struct {
    SongRefList history; /* latest first */
    SongRefList favourites;
} SongListsView;

typedef enum {
    LOAD_IDLE,
    LOAD_CONNECTING,  /* to the server */
    LOAD_WAITING,     /* the server is queueing, or waiting for its source */
    LOAD_DOWNLOADING, /* from the source */
    LOAD_ANALYSING,
    LOAD_BUFFERING, /* the timeline is in, but too little of the audio */
    LOAD_DONE,      /* playable; on a slow link bytes may still be arriving */
    LOAD_FAILED,    /* also during a run, whose audio then ends early unless it is retried */
} LoadStage;

/* Written by client/song/loader.c. */
typedef struct {
    LoadStage stage;
    SongRef song;
    int64_t done_bytes, total_bytes; /* the total is 0 when unknown */
    double bytes_per_s;
    Error error;
    bool can_retry;
    bool reconnecting; /* the server is away, and is being tried again */
    bool whole;        /* every byte is in, and checked */
    bool is_opus;      /* the bytes are a smaller copy for a slow link, and their total is an estimate */
} LoadingView;

/* Written by client/song/loader.c: the song that will be asked for next. */
typedef struct {
    LoadingView loading;
    const Timeline *timeline; /* NULL until it is in */
} AheadView;

typedef struct {
    int64_t id;
    int64_t played_at_s; /* Unix time */
    int64_t score;
    int max_combo;
    float accuracy;
    char rank[4];
    bool has_replay;
    bool no_fail;
    bool on_other_course; /* than the loaded level's */
} PastRun;

typedef LIST(PastRun) PastRunList;

/* Written by client/song/loaded_song.c. */
typedef struct {
    bool ready; /* nothing else is valid without it */
    SongRef ref;
    struct SongBytes *bytes;
    const Timeline *timeline;
    const Level *level; /* for the chosen mode, difficulty and fixes */
    SongFixes fixes;
    BoardCourse board_course;
    Picture cover;    /* rgba is NULL while there is none */
    int cover_serial; /* changes whenever the cover does */
    PastRun best;     /* on the level's course; its id is 0 when there is none */
    /* In this mode and difficulty: the top run of each course, this one first, and then the latest others. */
    PastRunList runs;
} SongView;

/* Written by client/play/preview.c. */
typedef struct {
    bool playing, click;
    double song_ms;
} PreviewView;

typedef enum { PHASE_NONE, PHASE_COUNT_IN, PHASE_PLAYING, PHASE_PAUSED, PHASE_OVER } RunPhase;
typedef enum {
    PAUSE_ASKED,
    PAUSE_FOCUS,
    PAUSE_GAMEPAD,      /* it was unplugged */
    PAUSE_SOUND_DEVICE, /* resumes by itself once there is one again */
    PAUSE_BUFFERING,    /* resumes by itself too; see view.loading */
    PAUSE_STILL,        /* a replay is held still, with no menu and no news */
} PauseCause;

/* Written by client/play/run.c. */
typedef struct {
    RunPhase phase; /* nothing else is valid with PHASE_NONE */
    RunKind kind;
    PauseCause pause_cause;
    const Level *level;
    const Sim *sim;
    const Sim *ghost;   /* the best run so far, or NULL */
    double song_ms;     /* the moment to draw; negative in the lead-in */
    double count_in_ms; /* left to go; a tick sounds each COUNT_IN_TICK_MS */
    int lesson_repeats; /* of the part of the tutorial that is being played */
    int speed_percent;
    const struct Practice *practice; /* client/play/practice.h; NULL but with RUN_PRACTICE */
    const struct SimSeeker *seeker;  /* common/sim/seek.h; NULL unless the run can seek */
                                     /* Once over: */
    Results results;
    int64_t previous_best; /* 0 when there was none */
    bool new_best;
    int64_t replay_id; /* 0 when the run was not stored */
} RunView;

enum { COUNT_IN_TICK_MS = 500, COUNT_IN_TICKS = 3, CALIBRATION_TAPS_MAX = 64 };

/* Written by client/play/calibration.c. For audio the player taps to clicks, with nothing to watch. For video
 * they tap as marks reach a line, with nothing to hear. */
typedef struct {
    CalibrationKind kind;
    double time_ms, length_ms;
    const int32_t *cues_ms; /* when each mark reaches the line */
    int cue_count;
    int tap_count;
    bool done;
    bool found;    /* false when the taps were too few or too scattered */
    int offset_ms; /* the value for audio.offset or video.offset */
    int spread_ms;
} CalibrationView;

typedef struct {
    ServerView server;
    SearchView search;
    SongListsView lists;
    CollectionView collection;
    QueueView queue;
    LoadingView loading;
    AheadView ahead;
    SongView song;
    PreviewView preview;
    RunView run;
    CalibrationView calibration;
    FriendsView friends;
    /* Written by client/audio/audio.c. */
    bool has_sound;        /* false once none is found, or it is lost */
    int64_t music_zero_us; /* when time 0 of the playing music is heard, by clock_now_us; 0 with no music */
    /* Written by the window. */
    bool in_browser;       /* where there is no quitting, and files are chosen in a dialog */
    bool has_touch_screen; /* as its main way of pointing */
    bool in_background;    /* another window has the focus */
    KeyLayout layout;
    int width_px, height_px;
} GameView;
