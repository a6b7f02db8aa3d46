#include "client/friends/parts.h"

static const FriendsPart *const PARTS[] = {&friends_player, &friends_track,    &friends_board,
                                           &friends_rival,  &friends_fixes,    &friends_scores,
                                           &friends_news,   &friends_challenge};

void friends_tell(Friends *friends, Change change)
{
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (PARTS[i]->follow) PARTS[i]->follow(friends, change);
}

bool friends_are_sharing(const Friends *friends)
{
    return friends->view->player.state == PLAYER_JOINED && friends->opts.settings->game.share_scores;
}

static void handle(void *context, const Event *event)
{
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (PARTS[i]->hear) PARTS[i]->hear(context, event);
}

void friends_update(Friends *friends, int64_t now_us)
{
    if (friends->view->player.state == PLAYER_ALONE) return;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (PARTS[i]->update) PARTS[i]->update(friends, now_us);
}

Friends *friends_new(const FriendsOpts *opts)
{
    Friends *friends = NEW(Friends);
    friends->opts = *opts;
    friends->game = hub_view(opts->hub);
    friends->view = &hub_view(opts->hub)->friends;
    hub_subscribe(opts->hub, handle, friends);
    return friends;
}

void friends_free(Friends *friends)
{
    if (!friends) return;
    hub_unsubscribe(friends->opts.hub, friends);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) PARTS[i]->stop(friends);
    free(friends);
}
