/* event.h: everything that passes through the hub. A request asks for something; news says that something
 * happened. What is simply true at the moment is in view.h. The comment on each type names its fields. */
#pragma once

#include "client/hub/device_input.h"
#include "client/hub/shelf.h"
#include "common/base/error.h"
#include "common/sim/sim.h"

typedef enum {
    /* The window. */
    NEWS_INPUT,          /* input */
    NEWS_FOCUS,          /* on */
    NEWS_GAMEPAD,        /* on: plugged in or out; text: its name */
    NEWS_LAYOUT,         /* layout */
    NEWS_CLIPBOARD,      /* text: the answer to REQUEST_PASTE; on: it replaces all the text of the field */
    NEWS_TEXT_FIELD,     /* field, text: where text can be typed, with no width if nowhere; on: by touch */
    REQUEST_CHOOSE_FILE, /* in a browser; on: a whole folder. Answered by REQUEST_OPEN_PATHS, or not at all.
                          */
    REQUEST_PASTE,
    REQUEST_COPY, /* text */
    REQUEST_QUIT,

    /* Settings. A bad value gives NEWS_NOTICE and changes nothing. */
    REQUEST_SET_SETTING,  /* setting.key, text: the value; saved soon after, unless setting.trial */
    REQUEST_SAVE_TRIALS,  /* keeps the values that were only being tried */
    NEWS_SETTING_CHANGED, /* setting.key */
    NEWS_NOTICE,          /* error: a failure that belongs to no view, for a passing message */

    /* Finding songs: view.search, view.lists and view.server. */
    REQUEST_SEARCH,      /* text: the words, or none for all the server holds; on: ask remote sources too */
    REQUEST_SEARCH_MORE, /* the next page */
    REQUEST_CANCEL_SEARCH,
    REQUEST_INSTALL_TOOLS,
    NEWS_SEARCH, /* view.search changed */

    /* Browsing: view.collection. */
    REQUEST_SHELF,        /* shelf: what a screen shows; posted whenever any of that changes */
    REQUEST_THUMBNAIL,    /* thumbnail, for a job that is idle; text: the path of an own file, or none */
    REQUEST_LIST_FOLDER,  /* text: its path; none stops the counting */
    REQUEST_MUSIC_FOLDER, /* text: its path; on: add it, else remove it */
    NEWS_MUSIC_FOLDERS,   /* they changed */
    NEWS_OWN_SERVER,      /* the private server came or went, while the game uses another */
    NEWS_COLLECTION,      /* a server's lists changed; on: by more than newly analysed songs */

    /* The queue: view.queue. */
    REQUEST_QUEUE_SONG,  /* song: adds it to the end */
    REQUEST_QUEUE_SHELF, /* fill, text: its name; on: play it in place of the queue, else add it */
    REQUEST_QUEUE_PLAY,  /* amount: the song's place; on: start its run as soon as it is loaded */
    REQUEST_QUEUE_DROP,  /* amount: the place of the song to remove; -1 removes all */
    REQUEST_QUEUE_SHUFFLE,

    /* Loading: view.loading, then view.song. A new load ends whatever was loading or playing. */
    REQUEST_LOAD_SONG,  /* song */
    REQUEST_LOAD_FILE,  /* text: its path */
    REQUEST_OPEN_PATHS, /* text: files, folders and playlists, one on each line; posted for a drop */
    REQUEST_LOAD_AHEAD, /* song, or text: a path; neither drops it. Loads view.ahead in silence. */
    REQUEST_RETRY_LOAD,
    REQUEST_CLOSE_SONG, /* cancels a load, or leaves the song screen */
    NEWS_LOAD_STARTED,
    NEWS_LOAD_FAILED, /* error, which is also in view.loading */
    NEWS_SONG_READY,  /* also after another detector or preset, which loads again */
    NEWS_LEVEL_CHANGED,

    /* The loaded song. Mode and difficulty are the settings game.mode and game.difficulty. */
    REQUEST_FIX_SONG,  /* fixes; kept for this song */
    REQUEST_FAVOURITE, /* song, on; the song needs a recording or an id */
    REQUEST_PREVIEW,   /* preview; see view.preview */
    REQUEST_STOP_PREVIEW,

    /* Runs: view.run. The run reads NEWS_INPUT itself for its controls, restart and the nudge, but only while
     * it is not paused or over. Pausing by key or button is left to the screens. */
    REQUEST_RUN, /* run */
    REQUEST_PAUSE,
    REQUEST_RESUME, /* with a count-in */
    REQUEST_RESTART,
    REQUEST_NUDGE, /* amount: milliseconds to add to the song's nudge */
    REQUEST_END_RUN,
    REQUEST_PRACTISE, /* passage: begins practice, paused, on the level of the run or the song; or moves it */
    REQUEST_SEEK,     /* amount: song ms, in a replay or autoplay; on: and hold the picture still there */
    REQUEST_SPEED,    /* amount: percent, in those and in practice */
    NEWS_RUN_STARTED, /* also after a restart */
    NEWS_RUN_REFUSED, /* error, which also comes as a notice */
    NEWS_RUN_PAUSED,
    NEWS_RUN_RESUMED,
    NEWS_RUN_FINISHED,
    NEWS_SIM, /* sim: a hit, a miss and so on */

    /* Calibration: view.calibration. It takes any key but Esc, any click and any button as a tap. */
    REQUEST_CALIBRATE, /* calibration; CALIBRATION_NONE stops it. The result is offered, never applied. */

    /* Friends: view.friends. */
    REQUEST_JOIN,           /* text: the player's name */
    REQUEST_COPY_ADDRESS,   /* the player's own, with their token, for another device */
    REQUEST_SHARE_SONG,     /* uploads the loaded song, so that it gets a board */
    REQUEST_SEND_BEST,      /* puts the player's best on the loaded course on its board */
    REQUEST_RACE,           /* score_id: makes that score of the board the rival */
    REQUEST_WATCH,          /* score_id */
    REQUEST_OPEN_CHALLENGE, /* text: a link; or with none, score_id */
    NEWS_CHALLENGE,         /* its song is ready, and its score is the rival */
    NEWS_RIVAL,             /* view.friends.rival changed */
    NEWS_FRIENDS,           /* text: something to tell the player in passing */

    REQUEST_SOUND, /* sound */

    NEWS_SERVER_CHANGED, /* view.server.state */
    NEWS_SERVER_SOURCES, /* view.server.sources */
    NEWS_SONG_LISTS,     /* view.lists changed */

    EVENT_TYPE_COUNT
} EventType;

typedef enum {
    RUN_PLAYER,
    RUN_AUTOPLAY,
    RUN_REPLAY,
    RUN_TUTORIAL, /* needs no song */
    RUN_SANDBOX,  /* the same; rebuilds itself when a setting changes */
    RUN_PRACTICE, /* a passage, looped; never over, stored or recorded */
} RunKind;

typedef enum { CALIBRATION_NONE, CALIBRATION_AUDIO, CALIBRATION_VIDEO } CalibrationKind;

typedef enum {
    SOUND_MENU_MOVE,
    SOUND_MENU_ACCEPT,
    SOUND_MENU_BACK,
    SOUND_MENU_ERROR,
    SOUND_HIT,
    SOUND_PERFECT,
    SOUND_MISS,
    SOUND_CRASH,
    SOUND_MULTIPLIER,
    SOUND_COUNT_IN,
    SOUND_CLEARED,
    SOUND_FAILED,
    SOUND_COUNT
} Sound;

typedef struct {
    EventType type;
    const char *text; /* copied when posted; never NULL when delivered */
    bool on;
    union {
        DeviceInput input;
        KeyLayout layout;
        Error error;
        SongRef song;
        SongFixes fixes;
        SimEvent sim;
        Sound sound;
        CalibrationKind calibration;
        int amount;
        int64_t score_id;
        bool patient; /* of a search: give no hits until every source has answered */
        struct {
            int32_t from_ms, to_ms;
        } passage;
        struct {
            int depth; /* its place in view.collection.shelves */
            ShelfQuery query;
            size_t first, end; /* the items in sight */
        } shelf;
        struct {
            ShelfQuery query;
            bool shuffled;
        } fill;
        struct {
            SongRef song;
            int job, side_px;
        } thumbnail;
        struct {
            char key[64];
            bool trial;
        } setting;
        struct {
            float x, y, width, height; /* in pixels */
        } field;
        struct {
            double from_s; /* negative for the liveliest part, or to carry on where a preview is */
            bool click;    /* on each beat, higher on each bar */
        } preview;
        struct {
            RunKind kind;
            LevelMode mode; /* of a tutorial */
            /* A PastRun's id: the replay to watch, or with RUN_PLAYER, the course to play. 0 with RUN_REPLAY
             * reads the file named by text. */
            int64_t replay_id;
        } run;
    };
} Event;

static inline bool is_challenge_link(const char *text)
{
    return strstr(text, "://") && strstr(text, "challenge=");
}
