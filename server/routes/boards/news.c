/* GET /v1/news. */
#include "server/routes/boards/boards.h"

#include <time.h>

#include "common/base/clock.h"

enum { SECONDS_A_DAY = 86400, CANDIDATES = 32, FIRST_SCAN_WAIT_S = 1 };

static const Bounds usual_length_s = {.is_set = true, .min = 60, .max = 600};

/* One that has not been the song of the day lately, if there is one. */
static bool pick_song(Api *api, int64_t day, Bounds length_s, Track *out, Error *err)
{
    TrackQuery query = {.duration = length_s,
                        .sort = {SORT_RANDOM, .seed = (uint32_t)day},
                        .page = {.limit = CANDIDATES, .wait_s = FIRST_SCAN_WAIT_S}};
    TrackPage page = {0};
    bool found = catalogue_find_tracks(api->catalogue, &query, &page, err) && page.tracks.count;
    size_t at = found ? page.tracks.count - 1 : 0;
    while (at > 0 && store_was_song_of_day(api->store, page.tracks.items[at].track.id)) at--;
    if (found) *out = page.tracks.items[at].track;
    LIST_RELEASE(&page.tracks);
    return found;
}

/* The first caller of the day has it picked, and it is stored so that a restart or a new song changes
 * nothing.
 */
static json_t *song_of_the_day(Api *api)
{
    time_t now_s = clock_wall_us() / US_PER_SECOND;
    int64_t day = now_s / SECONDS_A_DAY;
    Track track;
    Error err;
    pthread_mutex_lock(&api->once_lock);
    bool found = store_song_of_day(api->store, day, &track, &err) ||
                 ((pick_song(api, day, usual_length_s, &track, &err) ||
                   pick_song(api, day, (Bounds){0}, &track, &err)) &&
                  store_set_song_of_day(api->store, day, &track, &err));
    pthread_mutex_unlock(&api->once_lock);
    if (!found) return json_null();
    char date[16];
    strftime(date, sizeof date, "%F", gmtime_r(&now_s, &(struct tm){0}));
    return json_pack("{ss, so}", "day", date, "track", json_from_board_track(&track));
}

static json_t *json_from_news(Api *api, const News *news, int64_t since_id)
{
    json_t *beaten = json_array(), *playing = json_array();
    LIST_EACH(full, &news->beaten) {
        json_t *object = json_from_full_score(full);
        json_object_set_new(object, "your_score", json_integer(full->your_points));
        json_array_append_new(beaten, object);
    }
    LIST_EACH(full, &news->playing) {
        json_t *object = json_from_full_score(full);
        json_object_set_new(object, "new", json_boolean(full->score.id > since_id));
        json_array_append_new(playing, object);
    }
    return json_pack("{sI, so, so, so}", "cursor", (json_int_t)news->latest_id, "beaten", beaten, "playing",
                     playing, "song_of_the_day", song_of_the_day(api));
}

bool route_news(const Call *call, Error *err)
{
    int64_t since_id = 0;
    Player player;
    News news = {0};
    bool ok = request_whole_number(call->request, "since", 0, INT64_MAX, &since_id, err) &&
              call_player(call, &player, err) &&
              store_news(call->api->store, player.id, since_id, &news, err);
    if (ok) reply_json(call->request, 200, json_from_news(call->api, &news, since_id));
    LIST_RELEASE(&news.beaten);
    LIST_RELEASE(&news.playing);
    return ok;
}
