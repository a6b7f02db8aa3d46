/* GET /v1/tracks/{id}/timeline. */
#include "server/routes/routes.h"

#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"

enum { LARGE_TIMELINE_BYTES = 1 << 20 };

static char *export_timeline(const AnalysisJob *job, size_t *size, const TimelineFormat *format,
                             const StoredTrack *record, Error *err)
{
    Timeline timeline;
    if (!analysis_job_read_timeline(job, &timeline, err)) return NULL;
    char *audio_file = audio_file_name(&record->track, record->extension);
    SongNames names = {
        .title = record->track.title, .artist = record->track.artist, .audio_file = audio_file};
    char *bytes = timeline_write(&timeline, format, &names, size);
    free(audio_file);
    timeline_release(&timeline);
    return bytes;
}

static bool needs_export(const TimelineQuery *query)
{
    return !text_equal(query->variant.format, query->format->name);
}

static Content *render(Api *api, AnalysisJob *job, const TimelineQuery *query, const ReplyLabel *label,
                       Error *err)
{
    if (!reply_cache_check_share(api->replies, label->token_id, err)) return NULL;
    StoredTrack record = track_audio_record(analysis_job_audio(job));
    size_t size = 0;
    char *bytes = needs_export(query) ? export_timeline(job, &size, query->format, &record, err)
                                      : analysis_job_load_timeline(job, &size, err);
    if (!bytes) return NULL;
    Content *content = content_adopt(bytes, size, query->format->media_type);
    memcpy(content->audio_sha256, record.sha256, sizeof record.sha256);
    memcpy(content->recording, record.recording, sizeof record.recording);
    reply_cache_add(api->replies, label, content);
    return content;
}

/* Whoever went ahead may have made the same body. */
static Content *find_or_render(Api *api, AnalysisJob *job, const TimelineQuery *query,
                               const ReplyLabel *label, Error *err)
{
    bool takes_turn = needs_export(query) || analysis_job_timeline_size(job) > LARGE_TIMELINE_BYTES;
    if (takes_turn) gate_enter(&api->rendering, &(Demand){.token_id = label->token_id});
    Content *content = reply_cache_find(api->replies, label->track_id, label->name);
    if (!content) content = render(api, job, query, label, err);
    if (takes_turn) gate_leave(&api->rendering);
    return content;
}

static bool answer_from_work(const Call *call, const TimelineQuery *query, const char *name, Error *err)
{
    ReplyLabel label = {call->track_id, name, call->caller.token_id, reply_cache_epoch(call->api->replies)};
    Waiter waiter;
    if (!waiter_for_query(call, query, &waiter, err)) return false;
    Progress progress = waiter_await_job(&waiter, clock_now_us() + (int64_t)(query->wait_s * US_PER_SECOND));
    *err = progress.error;
    Content *content =
        progress.stage == JOB_READY ? find_or_render(call->api, waiter.job, query, &label, err) : NULL;
    if (content) {
        reply_content(call->request, content);
    } else if (progress.stage < JOB_READY) {
        analysis_job_promise(waiter.job);
        reply_header(call->request, "Retry-After", "1");
        reply_json(call->request, 202, json_from_progress(&progress));
    } else if (progress.stage == JOB_READY && err->code == ERROR_NOT_FOUND) {
        err->code = ERROR_DAMAGED; /* evicted this instant; a second try makes it again */
    }
    bool replied = content || progress.stage < JOB_READY;
    content_release(content);
    waiter_release(&waiter);
    return replied;
}

/* A song that the catalogue knows need not be fetched for its timeline. Formats that name the audio's file
 * do need it. NULL if it is not so. */
static Content *render_from_catalogue(const Call *call, const TimelineQuery *query)
{
    Api *api = call->api;
    char stamp[STORE_STAMP_SIZE];
    KnownSong known;
    Timeline timeline;
    if (query->format->shows_names || call->source == SOURCE_UPLOAD ||
        !sources_enabled(api->sources, call->source) ||
        !variant_is_catalogued(&query->variant, api->catalogue) ||
        store_find_stamp(api->store, call->track_id, &(int64_t){0}, stamp) ||
        !catalogue_summary(api->catalogue, call->track_id, &(TrackSummary){0}) ||
        !sources_stamp(api->sources, call->track_id, stamp, &api->stopping) ||
        !catalogue_find_song(api->catalogue, call->track_id, stamp, &known) ||
        !reply_cache_check_share(api->replies, call->caller.token_id, NULL) ||
        !catalogue_load_timeline(api->catalogue, known.recording, &timeline))
        return NULL;
    size_t size = 0;
    char *bytes = timeline_write(&timeline, query->format, NULL, &size);
    timeline_release(&timeline);
    Content *content = content_adopt(bytes, size, query->format->media_type);
    memcpy(content->audio_sha256, known.sha256, sizeof known.sha256);
    memcpy(content->recording, known.recording, sizeof known.recording);
    reply_cache_add(api->replies, &(ReplyLabel){call->track_id, .token_id = call->caller.token_id}, content);
    return content;
}

bool reply_with_timeline(const Call *call, const TimelineQuery *query, Error *err)
{
    char name[2 * HASH_HEX_SIZE];
    snprintf(name, sizeof name, "%s.%s", query->variant.name, query->format->name);
    Content *content = reply_cache_find(call->api->replies, call->track_id, name);
    if (!content) content = render_from_catalogue(call, query);
    if (!content) return answer_from_work(call, query, name, err);
    /* The store never sees these requests, and would otherwise evict the most wanted songs first. */
    store_note_use(call->api->store, call->track_id);
    reply_content(call->request, content);
    content_release(content);
    return true;
}

static bool answer(const Call *call, Error *err)
{
    TimelineQuery query;
    return timeline_query_read(call, &query, err) && reply_with_timeline(call, &query, err);
}

bool route_timeline(const Call *call, Error *err)
{
    return call_with_retry(answer, call, err);
}
