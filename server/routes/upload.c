/* An upload is written to the store as it arrives, named by its hash, and kept if it proves to be audio. */
#include "server/routes/routes.h"

#include "common/base/text.h"
#include "server/http/fields.h"

enum { ID_DIGITS = 32 };

typedef struct {
    Call call;
    Priority priority;
    Song *song;
    bool may_be_form; /* until the first byte has come */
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
    return song_append(upload->song, bytes, size, err);
}

static void release_upload(void *context)
{
    Upload *upload = context;
    song_release(upload->song);
    free(upload);
}

static bool adopt(const Upload *upload, StoredTrack *record, Error *err)
{
    const Call *call = &upload->call;
    const char *name = request_parameter(call->request, "name");
    if (name) track_set_from_file_name(&record->track, name);
    if (!*record->track.title) track_set_text(record->track.title, "Untitled");
    song_mark_whole(upload->song, record);
    Task *task =
        jobs_adopt_upload(call->api->jobs, upload->song, &call->api->default_variant, upload->priority, err);
    if (!task) return false;
    Interest interest = interest_in_task(call, upload->priority, task);
    Progress progress = interest_wait_for_task(&interest, INT64_MAX);
    interest_release(&interest);
    *err = progress.error;
    return progress.stage == STAGE_READY;
}

static bool keep_body(const Upload *upload, Error *err)
{
    Api *api = upload->call.api;
    StoredTrack record, stored;
    if (!song_finish(upload->song, &record, err)) return false;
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

bool route_upload(const Call *call, Error *err)
{
    Api *api = call->api;
    Priority priority;
    if (!call_priority(call, &priority, err)) return false;
    if (!sources_enabled(api->sources, SOURCE_UPLOAD))
        return error_set(err, ERROR_FORBIDDEN,
                         "this server takes no uploads: upload is not among its sources");
    const char *media_type = request_header(call->request, "Content-Type");
    Upload *upload = NEW(Upload);
    *upload = (Upload){*call, priority, song_new(api->store, api->settings->server.audio_mb * MEGABYTE),
                       .may_be_form = media_type && strcasestr(media_type, "multipart/")};
    int64_t size = field_length(request_header(call->request, "Content-Length"));
    if (size >= 0 &&
        (!song_expect(upload->song, size, err) || !store_has_room_for_upload(api->store, size, err))) {
        release_upload(upload);
        return false;
    }
    request_receive(call->request, &(BodyReceiver){upload, write_body, finish_body, release_upload});
    return true;
}
