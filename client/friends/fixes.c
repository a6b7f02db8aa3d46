/* Beat fixes: offering the other players' for the loaded song, and telling the server the player's own. */
#include "client/friends/parts.h"
#include "common/base/text.h"

static void stop(Friends *friends)
{
    inquiry_drop(&friends->fixes.listing);
    inquiry_drop(&friends->fixes.sharing);
    LIST_RELEASE(&friends->view->board.fixes);
}

static bool was_changed(const Friends *friends)
{
    return text_equal(friends->fixes.changed_recording, friends->game->song.ref.recording);
}

static void take_shared(void *context, HttpReply *reply)
{
    Friends *friends = context;
    if (inquiry_end(friends, &friends->fixes.sharing, reply)) friends->fixes.changed_recording[0] = '\0';
}

/* The player's other device may have made a fix, so none is withdrawn unless they undid it here. */
static void share_own(Friends *friends, const char *own, const char *shared)
{
    if (!friends_are_sharing(friends) || text_equal(own, shared) || (shared[0] && !was_changed(friends)))
        return;
    inquiry_post(friends, &friends->fixes.sharing, api_track_path(friends->track.id, "fixes"),
                 request_body("fix", own), take_shared);
}

static void take_fixes(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->fixes.listing, reply);
    if (!json) return;
    const json_t *fixes = json_object_get(json, "fixes");
    const char *own = friends->fixes.own, *shared = "";
    friends->view->board.fixes.count = 0;
    for (size_t i = 0; i < json_array_size(fixes); i++) {
        const json_t *entry = json_array_get(fixes, i), *players = json_object_get(entry, "players");
        bool is_yours = json_is_true(json_object_get(entry, "yours"));
        SharedFix fix = {.players = (int)json_array_size(players)};
        if (!beat_fix_parse(api_text(entry, "fix"), &fix.fix, NULL)) continue;
        text_copy(fix.player, sizeof fix.player, json_string_value(json_array_get(players, 0)));
        if (is_yours) shared = api_text(entry, "fix");
        bool is_given_up = is_yours && fix.players == 1 && was_changed(friends);
        if (!text_equal(api_text(entry, "fix"), own) && !is_given_up)
            LIST_PUSH(&friends->view->board.fixes, fix);
    }
    share_own(friends, own, shared);
    json_decref(json);
}

static void hear(Friends *friends, const Event *event)
{
    const SongView *song = &friends->game->song;
    if (event->type != NEWS_SONG_READY && event->type != REQUEST_FIX_SONG) return;
    char fix[BEAT_FIX_TEXT_SIZE];
    song_format_fix(event->type == REQUEST_FIX_SONG ? &event->fixes : &song->fixes, fix);
    if (event->type == REQUEST_FIX_SONG && !text_equal(fix, friends->fixes.own))
        text_copy(friends->fixes.changed_recording, sizeof friends->fixes.changed_recording,
                  song->ref.recording);
    memcpy(friends->fixes.own, fix, sizeof fix);
}

static void follow(Friends *friends, Change change)
{
    if (change == CHANGED_COURSE) stop(friends);
    if (change == CHANGED_SCORES)
        inquiry_get(friends, &friends->fixes.listing, api_track_path(friends->track.id, "fixes"), take_fixes);
}

const FriendsPart friends_fixes = {.hear = hear, .follow = follow, .stop = stop};
