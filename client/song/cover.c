#include "client/song/cover.h"

#include "client/net/api.h"
#include "client/song/cover_work.h"
#include "client/song/pace.h"

/* On a slow link a large cover would take half of it, so the music gets this far ahead first. */
#define MUSIC_FIRST_S 20.0

enum { LARGEST_SIDE_PX = 512 };

struct CoverLoader {
    Hub *hub;
    ServerLink *link;
    PlayerStore *store;
    const GameSettings *settings;
    SongView *song;
    Work *work;
    bool wants_server;
    HttpCall *call;
};

static void take_reply(void *context, HttpReply *reply);

static void show(CoverLoader *cover, Picture picture)
{
    free(cover->song->cover.rgba);
    cover->song->cover = picture;
    cover->song->cover_serial++;
}

static void ask_server(CoverLoader *cover)
{
    char *path = api_track_path(cover->song->ref.id, "cover");
    HttpRequest request = {.path = path,
                           .idle_timeout_s = cover->settings->idle_timeout_s,
                           .on_done = take_reply,
                           .context = cover};
    cover->call =
        http_send(server_link_http(server_link_for(cover->link, cover->song->ref.is_own)), &request);
    free(path);
}

static void take_picture(void *context, ByteList *output, Error *failure)
{
    CoverLoader *cover = context;
    cover->work = NULL;
    if (!failure) show(cover, cover_work_picture(output));
}

static void take_local_picture(void *context, ByteList *output, Error *failure)
{
    CoverLoader *cover = context;
    take_picture(cover, output, failure);
    cover->wants_server = failure && cover->link && cover->song->ref.id[0];
}

void cover_loader_update(CoverLoader *cover)
{
    const LoadingView *loading = &hub_view(cover->hub)->loading;
    Pace pace = {(double)loading->done_bytes, (double)loading->total_bytes,
                 .duration_s = loading->song.duration_s};
    if (!cover->wants_server || (!loading->whole && pace_arrived_s(&pace) < MUSIC_FIRST_S)) return;
    cover->wants_server = false;
    ask_server(cover);
}

static void find_locally(CoverLoader *cover)
{
    const SongRef *song = &cover->song->ref;
    char *path = song->id[0] ? NULL : player_store_path(cover->store, song->recording);
    CoverRequest request = cover_request(song->recording, path, LARGEST_SIDE_PX);
    cover->work = cover_work_find(
        cover->hub, &request,
        (WorkOpts){.audio = cover->song->bytes, .on_done = take_local_picture, .context = cover});
    free(path);
}

static void take_reply(void *context, HttpReply *reply)
{
    CoverLoader *cover = context;
    cover->call = NULL;
    if (!reply->ok) return;
    CoverRequest request = cover_request(cover->song->ref.recording, NULL, LARGEST_SIDE_PX);
    cover->work = cover_work_decode(
        cover->hub, &request, (WorkOpts){.data = reply->body, .on_done = take_picture, .context = cover});
    reply->body = (ByteList){0};
}

static void clear(CoverLoader *cover)
{
    work_cancel(&cover->work);
    http_cancel(&cover->call);
    cover->wants_server = false;
    show(cover, (Picture){0});
}

static void handle(void *context, const Event *event)
{
    CoverLoader *cover = context;
    if (event->type == NEWS_LOAD_STARTED || event->type == REQUEST_CLOSE_SONG) clear(cover);
    if (event->type == NEWS_SONG_READY && cover->song->ready) find_locally(cover);
}

CoverLoader *cover_loader_new(Hub *hub, ServerLink *link, PlayerStore *store, const GameSettings *settings)
{
    CoverLoader *cover = NEW(CoverLoader);
    *cover = (CoverLoader){
        .hub = hub, .link = link, .store = store, .settings = settings, .song = &hub_view(hub)->song};
    hub_subscribe(hub, handle, cover);
    return cover;
}

void cover_loader_free(CoverLoader *cover)
{
    if (!cover) return;
    hub_unsubscribe(cover->hub, cover);
    clear(cover);
    free(cover);
}
