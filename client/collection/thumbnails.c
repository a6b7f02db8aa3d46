#include "client/collection/thumbnails.h"

#include "client/net/api.h"
#include "client/platform/storage.h"
#include "client/song/cover_work.h"
#include "common/base/text.h"

typedef struct {
    const CollectionParts *parts;
    ThumbnailView *view;
    SongRef song;
    int side_px;
    Work *work;
    HttpCall *call;
} Job;

struct Thumbnails {
    CollectionParts parts;
    Job jobs[THUMBNAIL_JOBS];
};

static void finish(void *context, ByteList *output, Error *failure)
{
    Job *job = context;
    job->work = NULL;
    if (!failure) job->view->picture = cover_work_picture(output);
    job->view->serial++;
}

static void take_reply(void *context, HttpReply *reply)
{
    Job *job = context;
    job->call = NULL;
    if (!reply->ok) {
        job->view->may_have_one = reply->error.code != ERROR_NOT_FOUND;
        finish(job, NULL, &reply->error);
        return;
    }
    job->work = cover_work_decode(job->parts->hub, &(CoverRequest){.side_px = job->side_px},
                                  (WorkOpts){.data = reply->body, .on_done = finish, .context = job});
    reply->body = (ByteList){0};
}

static void ask_server(Job *job)
{
    ServerLink *link = server_link_for(job->parts->link, job->song.is_own);
    if (!link || !job->song.id[0]) {
        job->view->serial++;
        return;
    }
    char *part = text_format("cover?size=%d", job->side_px), *path = api_track_path(job->song.id, part);
    HttpRequest request = {.path = path,
                           .idle_timeout_s = job->parts->settings->idle_timeout_s,
                           .on_done = take_reply,
                           .context = job};
    job->call = http_send(server_link_http(link), &request);
    free(path);
    free(part);
}

static void take_local(void *context, ByteList *output, Error *failure)
{
    Job *job = context;
    job->work = NULL;
    if (failure)
        ask_server(job);
    else
        finish(job, output, NULL);
}

static void stop(Job *job)
{
    work_cancel(&job->work);
    http_cancel(&job->call);
    free(job->view->picture.rgba);
    *job->view = (ThumbnailView){.serial = job->view->serial};
}

/* A song that the server has just listed may have a new cover there. */
static void begin(Job *job, const Event *request)
{
    stop(job);
    const SongRef *song = &request->thumbnail.song;
    job->song = *song;
    job->side_px = request->thumbnail.side_px;
    if (!request->text[0] && (song->listed || !song->recording[0])) {
        ask_server(job);
        return;
    }
    char *path = request->text[0] ? text_duplicate(request->text)
                                  : player_store_path(job->parts->store, song->recording);
    SongBytes *audio = path ? song_bytes_open(path, NULL) : storage_open_audio(song->file_hash);
    CoverRequest cover = cover_request(song->recording, path, job->side_px);
    job->work = cover_work_find(job->parts->hub, &cover,
                                (WorkOpts){.audio = audio, .on_done = take_local, .context = job});
    song_bytes_drop(audio);
    free(path);
}

static void handle(void *context, const Event *event)
{
    Thumbnails *thumbnails = context;
    if (event->type == REQUEST_THUMBNAIL) begin(&thumbnails->jobs[event->thumbnail.job], event);
}

Thumbnails *thumbnails_new(const CollectionParts *parts)
{
    Thumbnails *thumbnails = NEW(Thumbnails);
    thumbnails->parts = *parts;
    for (int i = 0; i < THUMBNAIL_JOBS; i++)
        thumbnails->jobs[i] =
            (Job){&thumbnails->parts, .view = &hub_view(parts->hub)->collection.thumbnails[i]};
    hub_subscribe(parts->hub, handle, thumbnails);
    return thumbnails;
}

void thumbnails_free(Thumbnails *thumbnails)
{
    if (!thumbnails) return;
    hub_unsubscribe(thumbnails->parts.hub, thumbnails);
    for (int i = 0; i < THUMBNAIL_JOBS; i++) stop(&thumbnails->jobs[i]);
    free(thumbnails);
}
