/* POST /v1/tracks. An upload is stored and analysed as it arrives, named by its hash, and kept if it proves
 * to be audio. */
#include "server/routes/routes.h"

#include "common/base/text.h"
#include "server/http/fields.h"

enum { ID_DIGITS = 32 };

typedef struct {
    Call call;
    Waiter waiter;    /* its job is NULL once the upload has been given up */
    bool may_be_form; /* until the first byte has come */
    bool is_whole;
    int64_t received_bytes;

    /* A file that the server already has needs no room. So a body that does not fit is still hashed, for as
     * long as it could be such a file. */
    Hash *hash; /* NULL while there is room */
    int64_t largest_stored_bytes;
    Error no_room;
} Upload;

static void give_up_work(Upload *upload)
{
    if (!upload->waiter.job) return;
    if (!upload->is_whole) jobs_drop_upload(upload->waiter.jobs, upload->waiter.job);
    waiter_release(&upload->waiter);
    upload->waiter.job = NULL;
}

static bool could_be_stored(const Upload *upload, int64_t size_bytes, Error *err)
{
    if (size_bytes <= upload->largest_stored_bytes) return true;
    *err = upload->no_room;
    return false;
}

/* Takes over from a failure, if that was for lack of room. */
static bool go_on_hashing(Upload *upload, int64_t size_bytes, Error *err)
{
    StoreUsage usage;
    upload->no_room = *err;
    if (err->code != ERROR_NO_SPACE || !store_usage(upload->call.api->store, &usage, err)) return false;
    upload->largest_stored_bytes = usage.largest_upload_bytes;
    upload->hash = track_audio_take_hash(upload->waiter.audio);
    give_up_work(upload);
    return could_be_stored(upload, size_bytes, err);
}

static bool write_body(void *context, const void *bytes, size_t size, Error *err)
{
    Upload *upload = context;
    /* A decoder would skip the form's wrapping of an MP3, which then had another id each time. */
    if (upload->may_be_form && *(const char *)bytes == '-')
        return error_set(
            err, ERROR_INVALID,
            "the body must be the file itself and not a form; with curl, use --data-binary @FILE");
    upload->may_be_form = false;
    upload->received_bytes += (int64_t)size;
    if (!upload->hash)
        return track_audio_append(upload->waiter.audio, bytes, size, err) ||
               go_on_hashing(upload, upload->received_bytes, err);
    hash_add(upload->hash, bytes, size);
    return could_be_stored(upload, upload->received_bytes, err);
}

static void release_upload(void *context)
{
    Upload *upload = context;
    give_up_work(upload);
    hash_free(upload->hash);
    free(upload);
}

/* Fills in the record's id and hash, and the rest of it if the bytes were stored. */
static bool name_body(Upload *upload, StoredTrack *record, Error *err)
{
    if (!upload->hash && !track_audio_finish(upload->waiter.audio, record, err) &&
        !go_on_hashing(upload, upload->received_bytes, err))
        return false;
    if (upload->hash) hash_finish(upload->hash, record->sha256);
    char item[ID_DIGITS + 1];
    text_copy(item, sizeof item, record->sha256);
    return track_init(&record->track, SOURCE_UPLOAD, item);
}

static bool keep_new(Upload *upload, StoredTrack *record, Error *err)
{
    if (upload->hash) {
        *err = upload->no_room;
        return false;
    }
    const char *name = request_parameter(upload->call.request, "name");
    if (name) track_set_from_file_name(&record->track, name);
    if (!*record->track.title) track_set_text(record->track.title, "Untitled");
    track_audio_mark_whole(upload->waiter.audio, record);
    upload->is_whole = true;
    store_flush(upload->call.api->store); /* while the analysis catches up */
    Progress progress = waiter_await_job(&upload->waiter, INT64_MAX);
    *err = progress.error;
    return progress.stage == JOB_READY;
}

/* A stored copy that is damaged counts as absent, so that uploading a song again mends it. */
static bool has_intact_copy(Store *store, const char *id)
{
    StoredTrack stored;
    if (!store_hold(store, id, &stored, &(Error){0})) return false;
    bool is_intact = store_audio_is_intact(store, &stored);
    store_let_go(store, stored.audio_id);
    return is_intact;
}

static bool keep_body(Upload *upload, Error *err)
{
    const Call *call = &upload->call;
    Store *store = call->api->store;
    StoredTrack record = {0}, stored;
    if (!callers_check_still_valid(call->api->callers, &call->caller, err) ||
        !name_body(upload, &record, err))
        return false;
    const char *id = record.track.id;
    bool is_new = !has_intact_copy(store, id);
    if (!(is_new ? keep_new(upload, &record, err)
                 : store_add_uploader(store, id, call->caller.token_id, err)) ||
        !store_find(store, id, &stored, err))
        return false;
    give_up_work(upload); /* before the reply, so that the sender's next upload finds the room */
    if (is_new) reply_header(call->request, "Location", "tracks/%s", id);
    reply_json(call->request, is_new ? 201 : 200, json_from_track_state(call->api, &stored.track, &stored));
    return true;
}

static void finish_body(void *context, Request *request)
{
    Error err;
    if (!keep_body(context, &err)) reply_problem(request, &err);
}

static bool begin_work(Upload *upload, Requester requester, Error *err)
{
    Api *api = upload->call.api;
    TrackAudioOpts opts = {.max_bytes = api->settings->server.audio_mb * MEGABYTE,
                           .token_id = requester.token_id,
                           .is_upload = true};
    TrackAudio *audio = track_audio_new(api->store, &opts);
    int64_t size = field_length(request_header(upload->call.request, "Content-Length"));
    AnalysisJob *job = size < 0 || track_audio_expect(audio, size, err)
                           ? jobs_analyze_upload(api->jobs, audio, &api->default_variant, requester, err)
                           : NULL;
    track_audio_release(audio);
    if (!job) return false;
    upload->waiter = waiter_for_job(&upload->call, requester.priority, job);
    return size < 0 || store_check_room(api->store, size, true, err) || go_on_hashing(upload, size, err);
}

bool route_upload(const Call *call, Error *err)
{
    Requester requester;
    if (!call_requester(call, &requester, err)) return false;
    if (!sources_enabled(call->api->sources, SOURCE_UPLOAD))
        return error_set(err, ERROR_FORBIDDEN,
                         "this server takes no uploads: upload is not among its sources");
    const char *media_type = request_header(call->request, "Content-Type");
    Upload *upload = NEW(Upload);
    upload->call = *call;
    upload->may_be_form = media_type && strcasestr(media_type, "multipart/");
    if (!begin_work(upload, requester, err)) {
        release_upload(upload);
        return false;
    }
    request_receive(call->request, &(BodyReceiver){upload, write_body, finish_body, release_upload});
    return true;
}
