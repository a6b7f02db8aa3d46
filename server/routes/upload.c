/* An upload is stored and analysed as it arrives, named by its hash, and kept if it proves to be audio. */
#include "server/routes/routes.h"

#include "common/base/text.h"
#include "server/http/fields.h"

enum { ID_DIGITS = 32 };

typedef struct {
    Call call;
    Interest interest;
    bool may_be_form; /* until the first byte has come */
    bool is_whole;
} Upload;

static bool write_body(void *context, const void *bytes, size_t size, Error *err)
{
    Upload *upload = context;
    /* A decoder would skip the form's wrapping of an MP3, which then had another id each time. */
    if (upload->may_be_form && *(const char *)bytes == '-')
        return error_set(
            err, ERROR_INVALID,
            "the body must be the file itself and not a form; with curl, use --data-binary @FILE");
    upload->may_be_form = false;
    return song_append(upload->interest.song, bytes, size, err);
}

static void release_upload(void *context)
{
    Upload *upload = context;
    if (!upload->is_whole) jobs_drop_upload(upload->interest.jobs, upload->interest.task);
    interest_release(&upload->interest);
    free(upload);
}

static bool adopt(Upload *upload, StoredTrack *record, Error *err)
{
    const char *name = request_parameter(upload->call.request, "name");
    if (name) track_set_from_file_name(&record->track, name);
    if (!*record->track.title) track_set_text(record->track.title, "Untitled");
    song_mark_whole(upload->interest.song, record);
    upload->is_whole = true;
    Progress progress = interest_wait_for_task(&upload->interest, INT64_MAX);
    *err = progress.error;
    return progress.stage == STAGE_READY;
}

static bool keep_body(Upload *upload, Error *err)
{
    Api *api = upload->call.api;
    StoredTrack record, stored;
    if (!song_finish(upload->interest.song, &record, err)) return false;
    char item[ID_DIGITS + 1];
    text_copy(item, sizeof item, record.sha256);
    track_init(&record.track, SOURCE_UPLOAD, item);
    bool is_new = !store_find(api->store, record.track.id, &stored, err);
    if (is_new && (err->code != ERROR_NOT_FOUND || !adopt(upload, &record, err) ||
                   !store_find(api->store, record.track.id, &stored, err)))
        return false;
    if (is_new) reply_header(upload->call.request, "Location", "tracks/%s", stored.track.id);
    reply_json(upload->call.request, is_new ? 201 : 200, json_from_track_state(api, &stored.track, &stored));
    return true;
}

static void finish_body(void *context, Request *request)
{
    Error err;
    if (!keep_body(context, &err)) reply_problem(request, &err);
}

static Task *begin_work(const Call *call, Priority priority, Error *err)
{
    Api *api = call->api;
    Song *song = song_new(api->store, api->settings->server.audio_mb * MEGABYTE);
    int64_t size = field_length(request_header(call->request, "Content-Length"));
    bool fits =
        size < 0 || (song_expect(song, size, err) && store_has_room_for_upload(api->store, size, err));
    Task *task = fits ? jobs_adopt_upload(api->jobs, song, &api->default_variant, priority, err) : NULL;
    song_release(song);
    return task;
}

bool route_upload(const Call *call, Error *err)
{
    Priority priority;
    if (!call_priority(call, &priority, err)) return false;
    if (!sources_enabled(call->api->sources, SOURCE_UPLOAD))
        return error_set(err, ERROR_FORBIDDEN,
                         "this server takes no uploads: upload is not among its sources");
    Task *task = begin_work(call, priority, err);
    if (!task) return false;
    const char *media_type = request_header(call->request, "Content-Type");
    Upload *upload = NEW(Upload);
    *upload = (Upload){*call, interest_in_task(call, priority, task),
                       .may_be_form = media_type && strcasestr(media_type, "multipart/")};
    request_receive(call->request, &(BodyReceiver){upload, write_body, finish_body, release_upload});
    return true;
}
