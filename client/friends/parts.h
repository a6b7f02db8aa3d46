/* parts.h: what the files of this folder share. Each part hears every event, is updated once a frame, and
 * alone changes its own member of Friends. */
#pragma once

#include "client/friends/challenge_link.h"
#include "client/friends/friends.h"
#include "client/friends/replies.h"
#include "client/platform/work.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

/* One kind of request, of which at most one is under way. */
typedef struct {
    HttpCall *call;
    bool is_wanted;
    int64_t due_us;
    int failures; /* in a row */
} Inquiry;

struct Friends {
    FriendsOpts opts;
    const GameView *game;
    FriendsView *view;
    struct {
        char server[SERVER_URL_SIZE]; /* as membership_server names it; empty with no server to share */
        char key[HASH_HEX_SIZE];      /* stands for the token in use on that server */
        int64_t id;
        char *own_address;
        bool was_removed;
        Inquiry asking, joining;
    } player;
    struct {
        char id[SONG_TEXT_SIZE]; /* the loaded song's on the server; empty if it is not known to be there */
        SongRef asked;           /* as the loader was given it */
        Work *reading;
        Inquiry uploading;
    } track;
    struct {
        char choices[2 * BEAT_FIX_TEXT_SIZE]; /* the mode, difficulty and fix that it is for */
        char chosen_course[COURSE_ID_SIZE]; /* by a challenge or a race, whatever the player's own would be */
        BeatFix fix;                        /* of the board's course */
        char played_course[COURSE_ID_SIZE]; /* of the song's level */
        Inquiry listing, fetching_level;
    } board;
    struct {
        bool is_chosen;
        Inquiry fetching, watching;
        char to_watch[PLAYER_NAME_SIZE];
    } rival;
    struct {
        char own[BEAT_FIX_TEXT_SIZE];
        char changed_recording[SONG_HASH_SIZE]; /* whose fix the player has changed and not yet shared */
        Inquiry listing, sharing;
    } fixes;
    struct {
        Inquiry sending;
        int64_t sent_id, latest_id; /* in the outbox: the last that was tried, and the run on the screen */
        char sent_title[SONG_TEXT_SIZE];
    } scores;
    struct {
        Inquiry asking;
        int64_t since, cursor, kept_cursor; /* -1 for none */
    } news;
    struct {
        Inquiry asking;
        ChallengeLink link;
        bool is_loading;
        FullScore score;
    } challenge;
};

typedef void (*OnReply)(void *friends, HttpReply *reply);

/* Each gives up a request that is under way, and takes over the path and the body. */
void inquiry_get(Friends *friends, Inquiry *inquiry, char *path, OnReply on_reply);
void inquiry_post(Friends *friends, Inquiry *inquiry, char *path, ByteList body, OnReply on_reply);
/* For the start of on_reply. False, with reply->error saying why, unless the server did what was asked. */
bool inquiry_end(Friends *friends, Inquiry *inquiry, HttpReply *reply);
/* The same, for a reply that should be a JSON object, which the caller releases. */
json_t *inquiry_end_json(Friends *friends, Inquiry *inquiry, HttpReply *reply);
void inquiry_want(Inquiry *inquiry, int64_t delay_us);
/* After a wait that grows with each failure. */
void inquiry_retry(Inquiry *inquiry);
/* What was wanted after a delay also waits for the end of a run. */
bool inquiry_is_due(const Friends *friends, const Inquiry *inquiry, int64_t now_us);
void inquiry_drop(Inquiry *inquiry);

/* What one part tells the others, which hear it at once. */
typedef enum {
    CHANGED_SERVER,
    CHANGED_PLAYER, /* the token in use, or whose it is */
    CHANGED_TRACK,  /* another song, or none; or the loaded one was shared */
    CHANGED_COURSE, /* the board that is wanted */
    CHANGED_SCORES, /* the board came, or came again */
} Change;

void friends_tell(Friends *friends, Change change);
/* The player has joined, and lets the game send what they play. */
bool friends_are_sharing(const Friends *friends);

/* Any function may be NULL. */
typedef struct {
    void (*hear)(Friends *friends, const Event *event);
    void (*follow)(Friends *friends, Change change);
    void (*update)(Friends *friends, int64_t now_us);
    void (*stop)(Friends *friends);
} FriendsPart;

extern const FriendsPart friends_player, friends_track, friends_board, friends_rival, friends_fixes,
    friends_scores, friends_news, friends_challenge;

static inline void song_format_fix(const SongFixes *fixes, char text[static BEAT_FIX_TEXT_SIZE])
{
    BeatFix fix = song_beat_fix(fixes);
    beat_fix_format(&fix, text);
}

/* The server has refused the token in use. */
void player_ask_again(Friends *friends);
/* The server no longer has the loaded song. */
void track_forget(Friends *friends);
/* Plays this course of the loaded song, until the player changes the mode, the difficulty or the beat. */
void board_choose_course(Friends *friends, const char *course);
void board_refresh(Friends *friends);
void rival_choose(Friends *friends, const Score *score);
