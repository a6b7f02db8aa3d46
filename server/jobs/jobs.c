/* The lists of running downloads and tasks, through which those who want the same work share it. */
#include "server/jobs/internal.h"

#include "common/base/clock.h"
#include "common/base/text.h"

/* Batch work can fill the queue, and must not shut a player out. */
enum { PLAYER_QUEUE_PLACES = 16 };
#define OUTCOME_KEPT_US (60 * US_PER_SECOND)

Jobs *jobs_new(const ServerSettings *settings, Store *store, Sources *sources)
{
    Jobs *jobs = NEW(Jobs);
    jobs->settings = settings;
    jobs->store = store;
    jobs->sources = sources;
    int computing = settings->analyses ? settings->analyses : process_core_count();
    children_init(&jobs->children, settings, computing);
    gate_init(&jobs->downloading, settings->downloads, settings->downloads);
    /* Children that wait for slow bytes must leave places for songs that are already here. */
    int children = computing + settings->downloads;
    gate_init(&jobs->analyzing, children + UPLOADS_ANALYZED_EARLY, children);
    pthread_mutex_init(&jobs->lock, NULL);
    return jobs;
}

static void wake_gates(Jobs *jobs)
{
    gate_wake(&jobs->downloading);
    gate_wake(&jobs->analyzing);
    gate_wake(&jobs->children.computing);
}

/* The list's reference passes to the caller. */
static void unlist_task(Jobs *jobs, const Task *task)
{
    size_t kept = 0;
    LIST_EACH(listed, &jobs->tasks)
        if (*listed != task) jobs->tasks.items[kept++] = *listed;
    jobs->tasks.count = kept;
}

/* Under the lock. With a NULL id, on every track. */
static bool fail_work(Jobs *jobs, const char *id, const Error *cause)
{
    bool any = false;
    LIST_EACH(task, &jobs->tasks) {
        if (id && !text_equal((*task)->id, id)) continue;
        song_fail((*task)->song, cause);
        any = true;
    }
    LIST_EACH(download, &jobs->downloads) {
        if (id && !text_equal((*download)->id, id)) continue;
        song_fail((*download)->song, cause);
        any = true;
    }
    wake_gates(jobs);
    return any;
}

static const Error stopping = {ERROR_UNAVAILABLE, "the server is stopping"};

void jobs_stop(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    jobs->is_stopping = true;
    fail_work(jobs, NULL, &stopping);
    pthread_mutex_unlock(&jobs->lock);
}

bool jobs_cancel(Jobs *jobs, const char *id)
{
    pthread_mutex_lock(&jobs->lock);
    bool any = fail_work(jobs, id, &(Error){ERROR_CANCELLED, "the track was deleted meanwhile"});
    pthread_mutex_unlock(&jobs->lock);
    return any;
}

void jobs_free(Jobs *jobs)
{
    if (!jobs) return;
    jobs_stop(jobs);
    threads_join(&jobs->threads);
    LIST_EACH(task, &jobs->tasks) task_release(*task);
    LIST_RELEASE(&jobs->tasks);
    LIST_RELEASE(&jobs->downloads);
    children_release(&jobs->children);
    gate_release(&jobs->downloading);
    gate_release(&jobs->analyzing);
    free(jobs);
}

void jobs_upkeep(Jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    threads_reap(&jobs->threads);
    for (size_t i = jobs->tasks.count; i-- > 0;) {
        Task *task = jobs->tasks.items[i];
        if (!task->ended_us || clock_now_us() < task->ended_us + OUTCOME_KEPT_US) continue;
        unlist_task(jobs, task);
        task_release(task);
    }
    pthread_mutex_unlock(&jobs->lock);
    children_warm(&jobs->children);
}

static void *download_thread(void *argument)
{
    Download *download = argument;
    Jobs *jobs = download->jobs;
    download_run(download);
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(listed, &jobs->downloads)
        if (*listed == download) *listed = jobs->downloads.items[--jobs->downloads.count];
    pthread_mutex_unlock(&jobs->lock);
    wake_gates(jobs); /* tasks of a failed song leave the lines */
    song_release(download->song);
    free(download);
    return NULL;
}

static void *task_thread(void *argument)
{
    Task *task = argument;
    Jobs *jobs = task->jobs;
    Error outcome = {0};
    task_run(task, &outcome);
    pthread_mutex_lock(&jobs->lock);
    bool stays = task->is_promised && (outcome.code != ERROR_NONE || task->is_unstored);
    if (!stays) unlist_task(jobs, task);
    task_end(task, &outcome);
    if (!stays) task_release(task); /* before any new work starts, which may need the song's room */
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

/* From here to the public calls, the lock is held. */

static Song *find_song(Jobs *jobs, const char *id, Error *err)
{
    LIST_EACH(download, &jobs->downloads) {
        Song *song = (*download)->song;
        if (text_equal((*download)->id, id) && !cancel_requested(&song_demand(song)->cancel))
            return song_retain(song);
    }
    return song_open_stored(jobs->store, id, err);
}

static Song *start_download(Jobs *jobs, const char *id, Error *err)
{
    if (!sources_may_have(jobs->sources, id, err)) return NULL;
    Download *download = NEW(Download);
    download->jobs = jobs;
    text_copy(download->id, sizeof download->id, id);
    Song *song = download->song = song_new(jobs->store, jobs->settings->audio_mb * MEGABYTE);
    if (threads_start(&jobs->threads, download_thread, download, err)) {
        LIST_PUSH(&jobs->downloads, download);
        return song_retain(song);
    }
    song_release(song);
    free(download);
    return NULL;
}

static Task *join_task(Jobs *jobs, const char *id, const Variant *variant)
{
    LIST_EACH(listed, &jobs->tasks) {
        Task *task = *listed;
        if (!text_equal(task->id, id) || !text_equal(task->variant.key, variant->key)) continue;
        if (task->ended_us) {
            unlist_task(jobs, task);
            return task;
        }
        /* A task whose song has failed is about to end, and only a client who was promised it wants that. */
        if (!atomic_exchange(&task->is_promised, false) && cancel_requested(&song_demand(task->song)->cancel))
            continue;
        task->references++;
        return task;
    }
    return NULL;
}

static size_t running_tasks(const Jobs *jobs)
{
    size_t count = 0;
    LIST_EACH(task, &jobs->tasks) count += !(*task)->ended_us;
    return count;
}

static bool check_queue(const Jobs *jobs, Priority priority, Error *err)
{
    if (jobs->is_stopping) return error_set(err, stopping.code, "%s", stopping.msg);
    int places = jobs->settings->queue_length + (priority == PRIORITY_PLAYER ? PLAYER_QUEUE_PLACES : 0);
    return running_tasks(jobs) < (size_t)places ||
           error_set(err, ERROR_BUSY, "the queue is full: %d songs are waiting (limit.queue)",
                     jobs->settings->queue_length);
}

static Task *start_task(Jobs *jobs, const char *id, const Variant *variant, Song *upload, Priority priority,
                        Error *err)
{
    if (!check_queue(jobs, priority, err)) return NULL;
    Song *song = upload ? song_retain(upload) : find_song(jobs, id, err);
    if (!song && err->code == ERROR_NOT_FOUND) song = start_download(jobs, id, err);
    if (!song) return NULL;
    Task *task = task_new(jobs, id, variant, song);
    task->priority = priority;
    task->adopts_upload = upload != NULL;
    if (!threads_start(&jobs->threads, task_thread, task, err)) {
        task_release(task);
        return NULL;
    }
    task->references++;
    LIST_PUSH(&jobs->tasks, task);
    return task;
}

static Task *join_or_start(Jobs *jobs, const char *id, const Variant *variant, Priority priority, Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    Task *task = join_task(jobs, id, variant);
    if (!task) task = start_task(jobs, id, variant, NULL, priority, err);
    pthread_mutex_unlock(&jobs->lock);
    return task;
}

Task *jobs_analyze(Jobs *jobs, const char *id, const Variant *variant, Priority priority, Error *err)
{
    Song *song = song_open_stored(jobs->store, id, err);
    if (song) {
        Task *task = task_new(jobs, id, variant, song);
        if (task_load_stored(task, err)) {
            task_end(task, &(Error){0});
            return task;
        }
        task_release(task);
    }
    return err->code == ERROR_NOT_FOUND ? join_or_start(jobs, id, variant, priority, err) : NULL;
}

Task *jobs_adopt_upload(Jobs *jobs, Song *upload, const Variant *variant, Priority priority, Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    Task *task = start_task(jobs, NEW_UPLOAD_ID, variant, upload, priority, err);
    pthread_mutex_unlock(&jobs->lock);
    return task;
}

void jobs_drop_upload(Jobs *jobs, Task *task)
{
    song_fail(task->song, &(Error){ERROR_CANCELLED, "the upload is not needed"});
    wake_gates(jobs);
    task_wait(task, INT64_MAX);
}

Song *jobs_open_song(Jobs *jobs, const char *id, const Variant *variant, Priority priority, Error *err)
{
    pthread_mutex_lock(&jobs->lock);
    Song *song = find_song(jobs, id, err);
    if (!song && err->code == ERROR_NOT_FOUND) {
        Task *task = start_task(jobs, id, variant, NULL, priority, err);
        if (task) song = song_retain(task->song);
        task_release(task);
    }
    pthread_mutex_unlock(&jobs->lock);
    if (!song || song_reach(song, jobs->sources, err)) return song;
    song_release(song);
    return NULL;
}

void jobs_count_player(Jobs *jobs, Song *song, int change)
{
    song_demand(song)->waiting_players += change;
    wake_gates(jobs);
}

bool jobs_progress(Jobs *jobs, const char *id, Progress *out)
{
    Task *newest = NULL;
    pthread_mutex_lock(&jobs->lock);
    LIST_EACH(task, &jobs->tasks)
        if (text_equal((*task)->id, id)) newest = *task;
    if (newest) *out = task_wait(newest, 0);
    pthread_mutex_unlock(&jobs->lock);
    return newest != NULL;
}

JobCounts jobs_counts(Jobs *jobs)
{
    JobCounts counts = {.downloads = jobs->downloads_started,
                        .failed_downloads = jobs->downloads_failed,
                        .downloaded_bytes = jobs->downloaded_bytes,
                        .analyses = jobs->analyses_started,
                        .failed_analyses = jobs->analyses_failed};
    counts.waiting_tasks =
        (int64_t)(gate_line_length(&jobs->downloading) + gate_line_length(&jobs->analyzing));
    pthread_mutex_lock(&jobs->lock);
    counts.tasks = (int64_t)running_tasks(jobs);
    pthread_mutex_unlock(&jobs->lock);
    return counts;
}
