#include "client/song/song_load.h"

#include "client/platform/storage.h"
#include "client/song/load_work.h"
#include "client/song/song_fetch.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

/* Bytes that still will not play after this long are taken to need all the rest. */
#define START_PATIENCE_US (1500 * US_PER_MS)

enum { TRY_START_STEP_BYTES = 8 << 10 };

/* Whether the first bytes play. Their share of the file is not enough to go by: it may keep its index at its
 * end, or begin with a large cover. */
typedef struct {
    const SongBytes *bytes;
    Work *work;
    bool succeeded;
    int64_t next_at_bytes, first_failed_us;
} StartTrial;

/* One try at the song, from nothing. */
typedef struct {
    SongFixes fixes;  /* under which the timeline is being made */
    SongBytes *local; /* whole, and on this machine */
    SongFetch *fetch; /* with `local`, only to ask whether the server still has that audio */
    Work *making_timeline;
    bool has_timeline;
    Timeline timeline; /* until it is delivered */
    StartTrial trial;
} Attempt;

struct SongLoad {
    const LoaderOpts *parts;
    LoadingView view;
    char *file_path;      /* of the player's own file */
    bool is_replaced;     /* the server has other audio under this track id than was played before */
    Error server_failure; /* once there is one, the song is played as it was kept */
    int attempts;
    Attempt now;
};

static void begin(SongLoad *load);

static void abandon(SongLoad *load)
{
    Attempt *now = &load->now;
    song_fetch_free(now->fetch);
    work_cancel(&now->making_timeline);
    work_cancel(&now->trial.work);
    song_bytes_drop(now->local);
    timeline_release(&now->timeline);
    *now = (Attempt){0};
}

static void fail(SongLoad *load, const Error *why)
{
    LoadingView *view = &load->view;
    view->error = *why;
    view->stage = LOAD_FAILED;
    view->bytes_per_s = 0;
    view->reconnecting = false;
    view->can_retry = why->code != ERROR_NOT_AUDIO && why->code != ERROR_TOO_LARGE;
    song_fetch_stop(load->now.fetch);
    work_cancel(&load->now.making_timeline);
}

/* The settings, as the player's fixes for this song change them. A name that is no longer known is ignored.
 */
static void choose_analysis(const SongLoad *load, GameConfig *out)
{
    const SongFixes *fixes = &load->now.fixes;
    *out = *load->parts->settings;
    if (fixes->detector[0]) settings_set(&out->table, "detector", fixes->detector, NULL);
    if (fixes->preset[0]) settings_set(&out->table, "preset", fixes->preset, NULL);
    if (fixes->meter[0]) settings_set(&out->table, "tracker.meter", fixes->meter, NULL);
}

static void take_timeline(void *context, ByteList *output, Error *failure)
{
    SongLoad *load = context;
    Attempt *now = &load->now;
    now->making_timeline = NULL;
    if (failure) {
        if (load->file_path) error_prefix(failure, "%s", load->file_path);
        fail(load, load->view.is_opus && !now->fetch ? &load->server_failure : failure);
        return;
    }
    SongRef *song = &load->view.song;
    load_work_take_timeline(load->parts->hub, output, &load->parts->settings->game, song, &now->timeline);
    song->duration_s = now->timeline.duration;
    now->has_timeline = true;
}

/* From the server's JSON, or with none, from the audio. */
static void make_timeline(SongLoad *load, ByteList json)
{
    bool is_own_file = load->file_path != NULL;
    TimelineRequest request = {.song = load->view.song,
                               .is_own_file = is_own_file,
                               .is_opus = load->view.is_opus,
                               .wants_file_hash =
                                   is_own_file && player_store_has_unidentified(load->parts->store)};
    choose_analysis(load, &request.settings);
    load->now.making_timeline = load_work_timeline(
        load->parts->hub, &request,
        (WorkOpts){.data = json, .audio = load->now.local, .on_done = take_timeline, .context = load});
}

static void use_local_audio(SongLoad *load)
{
    load->view.total_bytes = song_bytes_size(load->now.local);
    load->view.whole = true;
}

static void forget_audio(SongRef *song)
{
    song->recording[0] = song->file_hash[0] = '\0';
    song->identified = song->kept = false;
}

static void take_server_timeline(void *context, HttpReply *reply)
{
    SongLoad *load = context;
    SongRef *song = &load->view.song;
    if (load->now.local) {
        if (!text_equal(song->file_hash, reply->file_hash) &&
            !text_equal(song->recording, reply->recording)) {
            load->is_replaced = true;
            begin(load);
            return;
        }
        use_local_audio(load);
    }
    if (reply->recording[0] || !load->now.local) {
        song->identified = reply->recording[0] != '\0';
        text_copy(song->recording, sizeof song->recording,
                  song->identified ? reply->recording : song->file_hash);
    }
    LIST_RESERVE(&reply->body, 1); /* even an empty body is the server's answer */
    make_timeline(load, reply->body);
    reply->body = (ByteList){0};
}

static void take_fetch_failure(void *context, const Error *why)
{
    SongLoad *load = context;
    if (!load->view.song.kept || load->view.stage == LOAD_DONE || load->server_failure.code) {
        fail(load, why);
        return;
    }
    load->server_failure = *why;
    begin(load);
}

static void begin_again(void *context)
{
    begin(context);
}

static SongBytes *open_local_audio(SongLoad *load, Error *err)
{
    SongRef *song = &load->view.song;
    SongBytes *bytes = load->file_path ? NULL : storage_open_audio(song->file_hash);
    if (bytes) return bytes;
    bool was_named = load->file_path != NULL;
    if (!was_named && (song->kept || !song->id[0]))
        load->file_path = player_store_path(load->parts->store, song->recording);
    bytes = load->file_path ? song_bytes_open(load->file_path, err) : NULL;
    if (bytes) { /* the file may have changed since */
        forget_audio(song);
        song->id[0] = '\0';
    }
    if (bytes || was_named) return bytes;
    free(load->file_path);
    load->file_path = NULL;
    /* With a server to ask, the link may by now be fast enough for the original. */
    if (load->server_failure.code) bytes = song_fetch_kept_opus(song);
    load->view.is_opus = bytes != NULL;
    return bytes;
}

static void ask_server(SongLoad *load, Error *why_not)
{
    Attempt *now = &load->now;
    const SongRef *song = &load->view.song;
    now->local = storage_open_audio(song->file_hash);
    SongBytes *download = !now->local && song->id[0] ? storage_open_download(song->id, why_not) : NULL;
    if (!now->local && !download) {
        fail(load, why_not);
        return;
    }
    GameConfig settings;
    choose_analysis(load, &settings);
    now->fetch = song_fetch_start(&(FetchOpts){.parts = load->parts,
                                               .settings = &settings,
                                               .view = &load->view,
                                               .original = download,
                                               .has_fallback = song->kept && !load->server_failure.code,
                                               .on_timeline = take_server_timeline,
                                               .on_failure = take_fetch_failure,
                                               .on_stale_part = begin_again,
                                               .context = load});
}

static void begin(SongLoad *load)
{
    abandon(load);
    load->attempts++;
    LoadingView *view = &load->view;
    *view = (LoadingView){.stage = LOAD_CONNECTING, .song = view->song};
    SongRef *song = &view->song;
    if (load->is_replaced)
        forget_audio(song);
    else
        player_store_recall(load->parts->store, song);
    load->now.fixes = player_store_fixes(load->parts->store, song->recording);
    /* Only in these sources can the audio behind a track id be replaced. */
    song->listed &= !load->server_failure.code && text_choice_index("library|subsonic", song->source) >= 0;
    Error error = {ERROR_NOT_FOUND, "this song is no longer kept; search for it again"};
    if (song->listed || !(load->now.local = open_local_audio(load, &error))) {
        ask_server(load, &error);
        return;
    }
    view->stage = LOAD_ANALYSING;
    use_local_audio(load);
    make_timeline(load, (ByteList){0});
}

static void take_trial(void *context, ByteList *output, Error *failure)
{
    (void)output;
    StartTrial *trial = context;
    trial->work = NULL;
    trial->succeeded = !failure;
    if (!failure) return;
    log_debug("the song cannot start yet");
    if (!trial->first_failed_us) trial->first_failed_us = clock_now_us();
}

static bool is_safe(const SongLoad *load)
{
    Pace pace = song_fetch_pace(load->now.fetch);
    return song_load_bytes(load) && pace_is_safe(&pace);
}

static void try_to_start(SongLoad *load)
{
    StartTrial *trial = &load->now.trial;
    SongBytes *bytes = song_load_bytes(load);
    if (bytes != trial->bytes) {
        work_cancel(&trial->work);
        *trial = (StartTrial){.bytes = bytes};
    }
    int64_t done_bytes = load->view.done_bytes;
    if (trial->succeeded || trial->work || done_bytes < trial->next_at_bytes || !is_safe(load)) return;
    trial->next_at_bytes = done_bytes + MAX(done_bytes / 8, TRY_START_STEP_BYTES);
    trial->work = load_work_try_start(load->parts->hub,
                                      (WorkOpts){.audio = bytes, .on_done = take_trial, .context = trial});
}

void song_load_update(SongLoad *load, int64_t now_us)
{
    Attempt *now = &load->now;
    LoadingView *view = &load->view;
    if (view->stage == LOAD_FAILED) return;
    if (!now->fetch) {
        if (now->making_timeline) view->done_bytes = work_progress(now->making_timeline);
        return;
    }
    const StartTrial *trial = &now->trial;
    bool needs_all =
        !trial->succeeded && trial->first_failed_us && now_us > trial->first_failed_us + START_PATIENCE_US;
    song_fetch_update(now->fetch, now_us, now->has_timeline, needs_all);
    if (view->stage != LOAD_DONE && !view->whole) try_to_start(load);
}

bool song_load_deliver(SongLoad *load)
{
    Attempt *now = &load->now;
    LoadingView *view = &load->view;
    if (!now->has_timeline || view->stage == LOAD_DONE || view->stage == LOAD_FAILED ||
        !(view->whole || (now->trial.succeeded && is_safe(load))))
        return false;
    const LoaderOpts *parts = load->parts;
    SongRef *song = &view->song;
    Error error;
    if (!player_store_remember(parts->store, song, load->file_path, &error))
        HUB_POST(parts->hub, NEWS_NOTICE, .error = error);
    player_store_recall(parts->store, song);
    song->listed = load->is_replaced = false;
    /* Only the recording says which song this is, and so whether the player chose another detector for it. */
    SongFixes fixes = player_store_fixes(parts->store, song->recording);
    if (!song_fixes_analyse_alike(&fixes, &now->fixes))
        begin(load);
    else if (loaded_song_open(parts->song, song, song_load_bytes(load), &now->timeline, &error))
        view->stage = LOAD_DONE;
    else
        fail(load, &error);
    return view->stage == LOAD_DONE;
}

void song_load_retry(SongLoad *load)
{
    if (load->view.stage != LOAD_FAILED) return;
    load->server_failure = (Error){0};
    if (hub_view(load->parts->hub)->song.ready && load->now.fetch && song_fetch_resume(load->now.fetch))
        load->view.stage = LOAD_DONE;
    else
        begin(load);
}

const LoadingView *song_load_view(const SongLoad *load)
{
    return &load->view;
}

int song_load_attempts(const SongLoad *load)
{
    return load->attempts;
}

const Timeline *song_load_timeline(const SongLoad *load)
{
    return load->now.has_timeline ? &load->now.timeline : NULL;
}

SongBytes *song_load_bytes(const SongLoad *load)
{
    const Attempt *now = &load->now;
    return now->local || !now->fetch ? now->local : song_fetch_bytes(now->fetch);
}

SongLoad *song_load_new(const LoaderOpts *parts, const SongRef *song, const char *path)
{
    SongLoad *load = NEW(SongLoad);
    *load = (SongLoad){.parts = parts, .view.song = *song, .file_path = path ? text_duplicate(path) : NULL};
    begin(load);
    return load;
}

void song_load_free(SongLoad *load)
{
    if (!load) return;
    abandon(load);
    free(load->file_path);
    free(load);
}
