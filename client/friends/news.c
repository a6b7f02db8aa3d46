/* What happened on the server since the player last looked, and its song of the day. */
#include <inttypes.h>

#include "client/friends/parts.h"
#include "client/net/tracks.h"
#include "client/store/memberships.h"
#include "common/base/log.h"
#include "common/base/text.h"

#define REFRESH_US (20 * US_PER_SECOND)

static void stop(Friends *friends)
{
    inquiry_drop(&friends->news.asking);
    LIST_RELEASE(&friends->view->news.items);
    friends->view->news = (NewsView){0};
}

static bool is_listed(const NewsView *news, int64_t score_id)
{
    LIST_EACH(item, &news->items)
        if (item->score.id == score_id) return true;
    return false;
}

static void add_items(Friends *friends, NewsView *news, const json_t *scores, bool are_records)
{
    for (size_t i = 0; i < json_array_size(scores); i++) {
        const json_t *entry = json_array_get(scores, i);
        FullScore full;
        if (!reply_full_score(entry, friends->player.id, friends->opts.store, &full) ||
            is_listed(news, full.score.id))
            continue;
        LIST_PUSH(&news->items,
                  (NewsItem){full.score, full.song, full.mode, full.difficulty, .took_record = are_records,
                             .your_points = api_size(entry, "your_score"),
                             .is_new = are_records || json_is_true(json_object_get(entry, "new"))});
    }
}

static void announce(Friends *friends, const NewsItem *item)
{
    char *text = text_format("Your record on %s was taken by %s.", item->song.title, item->score.player);
    HUB_POST(friends->opts.hub, NEWS_FRIENDS, .text = text);
    free(text);
}

static void take_news(void *context, HttpReply *reply)
{
    Friends *friends = context;
    NewsView *view = &friends->view->news, fresh = {.has_come = true};
    json_t *json = inquiry_end_json(friends, &friends->news.asking, reply);
    if (!friends->news.asking.is_wanted) inquiry_want(&friends->news.asking, REFRESH_US);
    if (!json) return;
    track_read(json_object_get(json_object_get(json, "song_of_the_day"), "track"), friends->opts.store, false,
               &fresh.song_of_the_day);
    add_items(friends, &fresh, json_object_get(json, "beaten"), true);
    const NewsItem *latest = fresh.items.count ? &fresh.items.items[0] : NULL;
    if (latest && !is_listed(view, latest->score.id)) announce(friends, latest);
    add_items(friends, &fresh, json_object_get(json, "playing"), false);
    friends->news.cursor = api_size(json, "cursor");
    json_decref(json);
    LIST_RELEASE(&view->items);
    *view = fresh;
}

/* News stays new until the game ends, and for next time too unless the first screen has shown it. */
static void mark_seen(Friends *friends)
{
    const GameView *game = friends->game;
    if (friends->news.cursor == friends->news.kept_cursor || game->loading.stage != LOAD_IDLE ||
        game->run.phase != PHASE_NONE)
        return;
    Error error;
    friends->news.kept_cursor = friends->news.cursor;
    if (!memberships_keep_news_cursor(friends->opts.store, friends->player.key, friends->news.cursor, &error))
        log_warn("%s", error.msg);
}

static void update(Friends *friends, int64_t now_us)
{
    mark_seen(friends);
    if (!inquiry_is_due(friends, &friends->news.asking, now_us)) return;
    char *path = friends->news.since < 0 ? text_duplicate("/v1/news")
                                         : text_format("/v1/news?since=%" PRId64, friends->news.since);
    inquiry_get(friends, &friends->news.asking, path, take_news);
}

static void hear(Friends *friends, const Event *event)
{
    bool is_missed = event->type == NEWS_SERVER_CHANGED && !friends->view->news.has_come;
    if ((event->type == REQUEST_CLOSE_SONG || is_missed) && friends->news.asking.is_wanted)
        inquiry_want(&friends->news.asking, 0);
}

static void follow(Friends *friends, Change change)
{
    if (change != CHANGED_PLAYER) return;
    stop(friends);
    friends->news.since = friends->news.cursor = friends->news.kept_cursor =
        memberships_news_cursor(friends->opts.store, friends->player.key);
    if (friends->view->player.state != PLAYER_UNKNOWN) inquiry_want(&friends->news.asking, 0);
}

const FriendsPart friends_news = {hear, follow, update, stop};
