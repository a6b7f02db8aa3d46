#include "client/song/song_fetch.h"

#include <stdio.h>

#include "client/net/download.h"
#include "client/platform/http_failure.h"
#include "client/platform/storage.h"
#include "client/song/load_work.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/opus_copy.h"
#include "common/base/text.h"

#define RATE_WINDOW_US (250 * US_PER_MS)
#define RETRY_GAP_US (400 * US_PER_MS)
#define OUTAGE_PATIENCE_US (3 * US_PER_SECOND) /* when there is no music to play meanwhile */
#define OVERTAKEN_S 5.0 /* by which the copy must be ahead of the original before it is played instead */

struct SongFetch {
    FetchOpts opts;
    GameConfig settings;
    LoadingView *view;
    ServerLink *link;
    SongDownload *download;
    SongBytes *original,
        *opus;              /* view->is_opus says which arrives; the copy is opened once its name is known */
    SongBytes *playable;    /* one of those two, or NULL */
    int64_t original_bytes; /* its size, and how much of it had arrived, when it was given up */
    double original_s;
    bool has_no_opus;               /* the server refused it, or shares this machine */
    bool has_answer, has_all_audio; /* the answer is the timeline and the audio's hash */
    bool resumed;                   /* from a part that an earlier load left */
    Work *checking;
    bool had_contact;
    int64_t outage_us, outage_bytes, retry_at_us; /* when it began, what had arrived, and the next try or 0 */
    int64_t window_us, window_bytes;              /* for the rate that is shown */
    double link_bytes_per_s;
    bool link_is_settled;
};

static SongBytes *arriving(const SongFetch *fetch)
{
    return fetch->view->is_opus ? fetch->opus : fetch->original;
}

static KeptName name_opus(const SongRef *song)
{
    KeptName name;
    snprintf(name.text, sizeof name.text, "%s" OPUS_COPY_SUFFIX, song->file_hash);
    return name;
}

SongBytes *song_fetch_kept_opus(const SongRef *song)
{
    KeptName name = name_opus(song);
    SongBytes *bytes = storage_open_audio(name.text);
    if (bytes) storage_mark_used(KEPT_AUDIO, name.text);
    return bytes;
}

void song_fetch_stop(SongFetch *fetch)
{
    if (!fetch) return;
    download_free(fetch->download);
    fetch->download = NULL;
    fetch->retry_at_us = 0;
}

static void mark_whole(SongFetch *fetch)
{
    song_bytes_set_whole(arriving(fetch));
    fetch->has_all_audio = fetch->view->whole = true;
    fetch->view->done_bytes = fetch->view->total_bytes = song_bytes_size(arriving(fetch));
}

static void start_counting(SongFetch *fetch)
{
    fetch->window_us = clock_now_us();
    fetch->window_bytes = fetch->view->done_bytes = arriving(fetch) ? song_bytes_size(arriving(fetch)) : 0;
}

static void return_to_original(SongFetch *fetch, const Error *why)
{
    log_debug("no Opus copy: %s", why->msg);
    song_fetch_stop(fetch);
    fetch->has_no_opus = true;
    fetch->view->is_opus = false;
    fetch->view->total_bytes = fetch->original_bytes;
    fetch->playable = fetch->original;
    fetch->retry_at_us = clock_now_us();
    start_counting(fetch);
}

/* The bytes are no use, and have been discarded. */
static void fail_for_good(SongFetch *fetch, const Error *why)
{
    if (fetch->view->is_opus && fetch->view->stage == LOAD_DONE && fetch->original &&
        fetch->playable == fetch->original) {
        fetch->has_all_audio = false;
        return_to_original(fetch, why);
        return;
    }
    fetch->has_all_audio = true; /* so that they are not resumed */
    if (why->code == ERROR_DAMAGED && fetch->resumed && fetch->view->stage != LOAD_DONE)
        fetch->opts.on_stale_part(fetch->opts.context);
    else
        fetch->opts.on_failure(fetch->opts.context, why);
}

static void take_other_audio(void *context)
{
    SongFetch *fetch = context;
    storage_discard_download(arriving(fetch));
    fail_for_good(fetch, &(Error){ERROR_DAMAGED, "the song changed on the server while it was loading"});
}

static void take_check(void *context, ByteList *output, Error *failure)
{
    (void)output;
    SongFetch *fetch = context;
    const LoaderOpts *parts = fetch->opts.parts;
    fetch->checking = NULL;
    if (!failure) {
        KeptName name = name_opus(&fetch->view->song);
        mark_whole(fetch);
        load_work_keep_download(parts->hub, fetch->view->is_opus ? name.text : fetch->view->song.file_hash,
                                arriving(fetch), &parts->settings->game);
    } else {
        fail_for_good(fetch, failure);
    }
}

static void check_if_complete(SongFetch *fetch)
{
    if (!fetch->has_answer || !fetch->has_all_audio || fetch->view->whole) return;
    Hub *hub = fetch->opts.parts->hub;
    WorkOpts opts = {.audio = arriving(fetch), .on_done = take_check, .context = fetch};
    if (fetch->view->is_opus) song_bytes_set_whole(fetch->opus); /* or it could not be decoded to its end */
    fetch->checking = (fetch->view->is_opus ? load_work_check_opus
                                            : load_work_check_download)(hub, &fetch->view->song, opts);
}

static void take_timeline(void *context, HttpReply *reply)
{
    SongFetch *fetch = context;
    fetch->has_answer = true;
    if (fetch->original) {
        text_copy(fetch->view->song.file_hash, SONG_HASH_SIZE, reply->file_hash);
        check_if_complete(fetch);
    }
    fetch->opts.on_timeline(fetch->opts.context, reply);
}

static void take_audio_end(void *context, const HttpReply *reply)
{
    SongFetch *fetch = context;
    fetch->has_all_audio = true;
    if (fetch->view->is_opus && reply->file_hash[0] &&
        !text_equal(reply->file_hash, fetch->view->song.file_hash))
        take_other_audio(fetch);
    else
        check_if_complete(fetch);
}

static void follow_download(SongFetch *fetch, int64_t now_us)
{
    LoadingView *view = fetch->view;
    DownloadProgress progress = download_progress(fetch->download);
    if (view->stage != LOAD_DONE) view->stage = progress.stage;
    if (progress.link_is_settled || !fetch->link_is_settled)
        fetch->link_bytes_per_s = progress.link_bytes_per_s;
    fetch->link_is_settled |= progress.link_is_settled;
    if (view->whole) return;
    int64_t done_bytes = arriving(fetch) ? song_bytes_size(arriving(fetch)) : 0;
    if (view->is_opus)
        view->total_bytes = MAX((int64_t)(view->song.duration_s * OPUS_COPY_BYTES_PER_S), done_bytes);
    else if (progress.total_bytes)
        view->total_bytes = progress.total_bytes;
    if (done_bytes > view->done_bytes || (!fetch->has_answer && progress.stage != LOAD_CONNECTING)) {
        fetch->had_contact = true;
        view->reconnecting = false;
    }
    view->done_bytes = done_bytes;
    if (now_us - fetch->window_us < RATE_WINDOW_US) return;
    double rate =
        (double)(done_bytes - fetch->window_bytes) * US_PER_SECOND / (double)(now_us - fetch->window_us);
    view->bytes_per_s = view->bytes_per_s > 0 ? (3 * view->bytes_per_s + rate) / 4 : rate;
    fetch->window_us = now_us;
    fetch->window_bytes = done_bytes;
}

/* While there is music left to play, any failure is worth another try. Otherwise only a connection that has
 * worked is tried again, and only briefly. */
static bool should_retry(const SongFetch *fetch, const Error *why, int64_t outage_length_us)
{
    const GameView *game = hub_view(fetch->opts.parts->hub);
    bool has_started = fetch->view->stage == LOAD_DONE;
    bool is_dry = game->run.phase == PHASE_PAUSED && game->run.pause_cause == PAUSE_BUFFERING;
    if (has_started && fetch->opts.parts->real_time && !is_dry) return true;
    if (!has_started && fetch->opts.has_fallback) return false;
    /* A private server shares this disk. */
    if (why->code == ERROR_NO_SPACE && server_link_is_own(fetch->link))
        return storage_make_room(ROOM_FOR_SONGS);
    return why->code == ERROR_NETWORK && fetch->had_contact && outage_length_us < OUTAGE_PATIENCE_US;
}

static void take_failure(void *context, const Error *why)
{
    SongFetch *fetch = context;
    LoadingView *view = fetch->view;
    bool plays_opus = view->stage == LOAD_DONE && fetch->playable == fetch->opus;
    if (view->is_opus && fetch->opus && !plays_opus && !failure_is_outage(why)) {
        return_to_original(fetch, why);
        return;
    }
    server_link_note_failure(fetch->link, why);
    int64_t now_us = clock_now_us();
    follow_download(fetch, now_us);
    bool is_new = !fetch->outage_us || view->done_bytes != fetch->outage_bytes;
    if (is_new) fetch->outage_us = now_us;
    fetch->outage_bytes = view->done_bytes;
    song_fetch_stop(fetch);
    if (!should_retry(fetch, why, now_us - fetch->outage_us)) {
        fetch->opts.on_failure(fetch->opts.context, why);
        return;
    }
    fetch->retry_at_us = now_us + (is_new ? 0 : RETRY_GAP_US);
    view->reconnecting = true;
}

/* Asks for whatever is still missing. */
static void start_download(SongFetch *fetch, bool player_asked)
{
    server_link_prepare(fetch->link, player_asked);
    if (player_asked) fetch->outage_us = 0;
    fetch->retry_at_us = 0;
    start_counting(fetch);
    DownloadOpts opts = {.id = fetch->view->song.id,
                         .settings = &fetch->settings,
                         .wants_timeline = !fetch->has_answer,
                         .on_timeline = take_timeline,
                         .on_audio_end = take_audio_end,
                         .on_other_audio = take_other_audio,
                         .on_failure = take_failure,
                         .context = fetch};
    fetch->download =
        download_start(fetch->link ? server_link_http(fetch->link) : fetch->opts.parts->http, &opts);
    if (!fetch->has_all_audio) download_audio(fetch->download, arriving(fetch), fetch->view->is_opus);
}

/* The timeline then has the link to itself. */
static void give_up_original(SongFetch *fetch)
{
    Pace pace = song_fetch_pace(fetch);
    log_debug("the link carries %.0f kbit/s, so the Opus copy is fetched", pace.link_bytes_per_s / 125);
    fetch->original_s = pace_arrived_s(&pace);
    fetch->original_bytes = fetch->view->total_bytes;
    fetch->view->is_opus = true;
    download_audio(fetch->download, NULL, false);
    start_counting(fetch);
}

static void open_opus(SongFetch *fetch)
{
    if ((fetch->opus = song_fetch_kept_opus(&fetch->view->song))) {
        mark_whole(fetch);
        return;
    }
    Error error;
    if (!(fetch->opus = storage_open_download(name_opus(&fetch->view->song).text, &error))) {
        return_to_original(fetch, &error);
        return;
    }
    fetch->resumed = song_bytes_size(fetch->opus) > 0;
    start_counting(fetch);
    download_audio(fetch->download, fetch->opus, true);
}

static bool is_too_slow(const SongFetch *fetch, bool needs_all)
{
    if (fetch->view->is_opus || fetch->has_no_opus || fetch->has_all_audio || !fetch->link_is_settled)
        return false;
    Pace pace = song_fetch_pace(fetch);
    pace.needs_all = needs_all;
    if (fetch->view->stage != LOAD_DONE) return pace_opus_starts_sooner(&pace);
    const RunView *run = &hub_view(fetch->opts.parts->hub)->run;
    return fetch->opts.parts->real_time &&
           pace_opus_must_take_over(&pace, run->phase == PHASE_NONE ? 0 : run->song_ms / 1000);
}

void song_fetch_update(SongFetch *fetch, int64_t now_us, bool has_timeline, bool needs_all)
{
    const LoadingView *view = fetch->view;
    if (fetch->retry_at_us && now_us >= fetch->retry_at_us) start_download(fetch, false);
    if (!fetch->download) return;
    follow_download(fetch, now_us);
    if (is_too_slow(fetch, needs_all)) give_up_original(fetch);
    if (view->is_opus && !fetch->opus && has_timeline) open_opus(fetch);
    if (!fetch->download) return;
    follow_download(fetch, now_us);
    Pace pace = song_fetch_pace(fetch);
    bool is_sound = view->whole || !download_progress(fetch->download).is_resuming;
    if (view->stage != LOAD_DONE)
        fetch->playable = is_sound ? arriving(fetch) : NULL;
    else if (is_sound && (view->whole || pace_arrived_s(&pace) > fetch->original_s + OVERTAKEN_S))
        fetch->playable = arriving(fetch);
}

bool song_fetch_resume(SongFetch *fetch)
{
    if (!fetch->has_all_audio) start_download(fetch, true);
    return !fetch->has_all_audio;
}

SongBytes *song_fetch_bytes(const SongFetch *fetch)
{
    return fetch->playable;
}

Pace song_fetch_pace(const SongFetch *fetch)
{
    const LoadingView *view = fetch->view;
    return (Pace){.done_bytes = (double)view->done_bytes,
                  .total_bytes = (double)view->total_bytes,
                  .duration_s = view->song.duration_s,
                  .link_bytes_per_s = fetch->link_bytes_per_s};
}

SongFetch *song_fetch_start(const FetchOpts *opts)
{
    SongFetch *fetch = NEW(SongFetch);
    fetch->opts = *opts;
    fetch->settings = *opts->settings;
    fetch->view = opts->view;
    fetch->link = server_link_for(opts->parts->link, opts->view->song.is_own);
    fetch->has_no_opus = server_link_is_own(fetch->link);
    fetch->original = opts->original;
    fetch->resumed = opts->original && song_bytes_size(opts->original) > 0;
    start_download(fetch, true);
    return fetch;
}

void song_fetch_free(SongFetch *fetch)
{
    if (!fetch) return;
    download_free(fetch->download);
    work_cancel(&fetch->checking);
    song_bytes_drop(fetch->original);
    song_bytes_drop(fetch->opus);
    free(fetch);
}
