#include "client/net/download.h"

#include "client/net/api.h"
#include "client/net/link_meter.h"
#include "client/platform/http_failure.h"
#include "common/base/clock.h"
#include "common/base/lines.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/pipeline/identity.h"

enum { LONGEST_EVENT = 1 << 16, STATUS_NOT_READY = 202, STATUS_NOTHING_LEFT = 416 };
/* Resuming asks for this much again, to see that it is the same audio. That spans a page of the Opus copy,
 * with its place in time and its checksum. */
enum { OVERLAP_BYTES = 16 << 10 };

struct SongDownload {
    Http *http;
    DownloadOpts opts;
    double idle_timeout_s;
    char *events_path, *audio_path, *opus_path, *timeline_path;
    HttpCall *events, *audio, *timeline;
    _Atomic int64_t life_us;
    int64_t started_us, round_trip_us; /* the second is the wait for the first answer, so it errs long */
    Error audio_error;                 /* held back while the events may still give a better cause */
    /* Written by the network thread while the events flow. */
    Lines lines;
    _Atomic LoadStage stage;
    _Atomic int64_t total_bytes, server_bytes;
    /* The same while the audio flows. */
    SongBytes *bytes;
    atomic_size_t overlap_bytes; /* still to come */
    bool is_other_audio;
    LinkMeter meter;
    _Atomic int64_t link_bytes_per_s;
    atomic_bool link_is_settled, awaits_timeline;
};

static void ask_timeline(SongDownload *download);

static HttpCall *ask(SongDownload *download, HttpRequest request)
{
    request.idle_timeout_s = download->idle_timeout_s;
    request.life_us = &download->life_us;
    request.context = download;
    return http_send(download->http, &request);
}

static void cancel_calls(SongDownload *download)
{
    http_cancel(&download->events);
    http_cancel(&download->audio);
    http_cancel(&download->timeline);
}

static void fail(SongDownload *download, const Error *why)
{
    cancel_calls(download);
    Error cause = *why;
    download->opts.on_failure(download->opts.context, &cause);
}

static void take_timeline(void *context, HttpReply *reply)
{
    SongDownload *download = context;
    download->timeline = NULL;
    download->awaits_timeline = false;
    if (reply->ok && reply->status == STATUS_NOT_READY) {
        ask_timeline(download);
        return;
    }
    if (reply->ok && !reply->file_hash[0])
        error_fill(&reply->error, ERROR_UPSTREAM, "the server's timeline came without the hash of its audio");
    if (reply->ok && reply->file_hash[0])
        download->opts.on_timeline(download->opts.context, reply);
    else
        fail(download, &reply->error);
}

/* It is asked for at once and waits at the server, which saves a round trip and a frame when it is ready. */
static void ask_timeline(SongDownload *download)
{
    download->awaits_timeline = true;
    download->timeline =
        ask(download, (HttpRequest){.path = download->timeline_path, .on_done = take_timeline});
}

static void note_answer(SongDownload *download)
{
    if (!download->round_trip_us) download->round_trip_us = clock_now_us() - download->started_us;
}

static bool repeats_what_is_there(SongDownload *download, const char *bytes, size_t size)
{
    uint8_t known[OVERLAP_BYTES];
    AudioInput input = song_bytes_input(download->bytes, NULL);
    bool is_same =
        input.seek(input.context, song_bytes_size(download->bytes) - (int64_t)download->overlap_bytes) &&
        input.read(input.context, known, size) == (int64_t)size && memcmp(known, bytes, size) == 0;
    audio_input_close(&input);
    if (is_same) download->overlap_bytes -= size;
    return is_same;
}

static bool take_audio_bytes(void *context, const char *bytes, size_t size, Error *err)
{
    SongDownload *download = context;
    int64_t now_us = clock_now_us();
    note_answer(download);
    size_t repeated = MIN(size, download->overlap_bytes);
    download->is_other_audio = repeated && !repeats_what_is_there(download, bytes, repeated);
    if (download->is_other_audio) return error_set(err, ERROR_DAMAGED, "this is other audio");
    if (!song_bytes_append(download->bytes, bytes + repeated, size - repeated, err)) return false;
    LoadStage stage = download->stage;
    bool more_is_waiting = (stage != LOAD_WAITING && stage != LOAD_DOWNLOADING) ||
                           download->server_bytes > song_bytes_size(download->bytes);
    bool is_shared = stage == LOAD_BUFFERING && download->awaits_timeline;
    link_meter_add(&download->meter, (Arrival){now_us, (int64_t)size, more_is_waiting, is_shared});
    download->link_bytes_per_s = (int64_t)link_meter_bytes_per_s(&download->meter);
    download->link_is_settled = link_meter_has_settled(&download->meter, download->round_trip_us);
    return true;
}

static void take_audio_end(void *context, HttpReply *reply)
{
    SongDownload *download = context;
    download->audio = NULL;
    if (download->is_other_audio) {
        cancel_calls(download);
        download->opts.on_other_audio(download->opts.context);
        return;
    }
    if (reply->ok || reply->status == STATUS_NOTHING_LEFT) {
        download->opts.on_audio_end(download->opts.context, reply);
        return;
    }
    download->audio_error = reply->error;
    if (!download->events) fail(download, &reply->error);
}

void download_audio(SongDownload *download, SongBytes *bytes, bool as_opus)
{
    http_cancel(&download->audio);
    download->audio_error = (Error){0};
    if (!bytes) return;
    download->bytes = bytes;
    download->overlap_bytes = (size_t)MIN(song_bytes_size(bytes), OVERLAP_BYTES);
    download->is_other_audio = false;
    download->meter = (LinkMeter){0};
    download->audio =
        ask(download, (HttpRequest){.path = as_opus ? download->opus_path : download->audio_path,
                                    .from_byte = song_bytes_size(bytes) - (int64_t)download->overlap_bytes,
                                    .on_data = take_audio_bytes,
                                    .on_done = take_audio_end});
}

static LoadStage stage_named(const char *name)
{
    if (text_equal(name, "downloading")) return LOAD_DOWNLOADING;
    if (text_equal(name, "analyzing")) return LOAD_ANALYSING;
    if (text_equal(name, "ready")) return LOAD_BUFFERING;
    return text_equal(name, "failed") ? LOAD_FAILED : LOAD_WAITING;
}

static bool read_event(void *context, const char *line, Error *err)
{
    SongDownload *download = context;
    if (!text_starts_with(line, "data:")) return true;
    json_t *event = json_loads(line + strlen("data:"), 0, NULL);
    LoadStage stage = stage_named(api_text(event, "stage"));
    if (stage == LOAD_FAILED) {
        failure_of_problem(json_object_get(event, "error"), err);
    } else {
        download->total_bytes = api_size(event, "bytes_total");
        download->server_bytes = api_size(event, "bytes_done");
        download->stage = stage;
    }
    json_decref(event);
    return stage != LOAD_FAILED;
}

static bool take_event_bytes(void *context, const char *bytes, size_t size, Error *err)
{
    SongDownload *download = context;
    note_answer(download);
    return lines_add(&download->lines, bytes, size, err);
}

static void take_events_end(void *context, HttpReply *reply)
{
    SongDownload *download = context;
    download->events = NULL;
    if (download->stage != LOAD_BUFFERING) {
        if (reply->ok)
            error_fill(&reply->error, ERROR_NETWORK, "the server stopped before the song was ready");
        fail(download, &reply->error);
    } else if (download->audio_error.code != ERROR_NONE) {
        fail(download, &download->audio_error);
    }
}

static void ask_events(SongDownload *download)
{
    download->stage = LOAD_CONNECTING;
    download->events = ask(download, (HttpRequest){.path = download->events_path,
                                                   .on_data = take_event_bytes,
                                                   .on_done = take_events_end});
}

/* Adds the settings that the player chose and that shape the timeline. */
static char *path_with_choices(const char *id, const char *part, const GameConfig *settings)
{
    char *path = api_track_path(id, part);
    for (size_t i = 0; i < setting_row_count; i++) {
        const SettingRow *row = &setting_rows[i];
        if (!settings->table.given[i] || !analysis_is_shaped_by(row)) continue;
        char *value = settings_get(&settings->table, row);
        char *assignment = text_format("%s=%s", row->key, value);
        bool has_own_name = text_choice_index("detector|preset", row->key) >= 0;
        api_add_query(&path, has_own_name ? row->key : "set", has_own_name ? value : assignment);
        free(assignment);
        free(value);
    }
    return path;
}

SongDownload *download_start(Http *http, const DownloadOpts *opts)
{
    SongDownload *download = NEW(SongDownload);
    download->http = http;
    download->started_us = clock_now_us();
    download->opts = *opts;
    download->lines = (Lines){LONGEST_EVENT, read_event, .context = download};
    download->idle_timeout_s = opts->settings->game.idle_timeout_s;
    download->events_path = path_with_choices(opts->id, "events?priority=player", opts->settings);
    download->timeline_path = path_with_choices(opts->id, "timeline?priority=player&wait=30", opts->settings);
    download->audio_path = api_track_path(opts->id, "audio?priority=player");
    download->opus_path = api_track_path(opts->id, "opus?priority=player");
    download->stage = LOAD_BUFFERING;
    if (!opts->wants_timeline) return download;
    ask_events(download);
    ask_timeline(download);
    return download;
}

void download_free(SongDownload *download)
{
    if (!download) return;
    cancel_calls(download);
    free(download->events_path);
    free(download->audio_path);
    free(download->opus_path);
    free(download->timeline_path);
    LIST_RELEASE(&download->lines.unfinished);
    free(download);
}

DownloadProgress download_progress(const SongDownload *download)
{
    bool is_settled = download->link_is_settled; /* first, as it is written last */
    return (DownloadProgress){.stage = download->stage,
                              .total_bytes = download->total_bytes,
                              .link_bytes_per_s = (double)download->link_bytes_per_s,
                              .link_is_settled = is_settled,
                              .is_resuming = download->overlap_bytes > 0};
}
