/* Analyses the library's songs, in the order of their paths. Each of a few threads keeps a child process
 * busy. What is left to do is simply what the records lack, so a restart carries on where it stopped. */
#include "server/catalogue/internal.h"

#include <math.h>
#include <signal.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "server/catalogue/background_protocol.h"
#include "server/folder/games.h"
#include "server/upstream/watched_program.h"

enum { LARGEST_TIMELINE_BYTES = 64 << 20 };
enum { IN_WORK = 0, NEVER = NOWHERE - 1 }; /* or else the second from which a song may be tried again */

typedef struct {
    Background *background;
    pthread_t thread;
    Process child; /* changed under the lock */
} Analyst;

struct Background {
    Catalogue *catalogue;
    LIST(Analyst) analysts;

    pthread_mutex_t lock; /* over the rest; taken after the listing's */
    pthread_cond_t woken;
    int64_t wakes;
    int waiting_players;
    size_t next;     /* among the library's songs */
    KeyMap attempts; /* by attempt_key */
};

typedef struct {
    Track track;
    char *path;
    uint64_t key;
} Task;

static uint64_t attempt_key(const Song *song)
{
    return key_of_pair(song->id_key, song->stamp_key);
}

static uint32_t now_s(void)
{
    return (uint32_t)(clock_now_us() / US_PER_SECOND) + 1;
}

static bool take_task(Background *background, Task *out, int64_t *wakes)
{
    Catalogue *catalogue = background->catalogue;
    pthread_rwlock_rdlock(&catalogue->listing_lock);
    pthread_mutex_lock(&background->lock);
    const Listing *listing = catalogue->listing;
    *wakes = background->wakes;
    *out = (Task){0};
    while (!out->path && background->next < listing->by_path.count) {
        const Song *song = &listing->songs.items[listing->by_path.items[background->next++]];
        if (song->is_current) continue;
        uint32_t attempt = key_map_get(&background->attempts, attempt_key(song));
        if (attempt != NOWHERE && (attempt == IN_WORK || attempt > now_s())) continue;
        *out = (Task){
            .track.source = SOURCE_LIBRARY, .path = text_duplicate(song->path), .key = attempt_key(song)};
        text_copy(out->track.id, sizeof out->track.id, song->id);
        key_map_put(&background->attempts, out->key, IN_WORK);
    }
    pthread_mutex_unlock(&background->lock);
    pthread_rwlock_unlock(&catalogue->listing_lock);
    return out->path != NULL;
}

static bool start_child(Analyst *analyst, Error *err)
{
    Background *background = analyst->background;
    const DaemonConfig *settings = background->catalogue->settings;
    static const char *const argv[] = {OWN_PROGRAM, "_catalogue", NULL};
    Process child;
    if (!process_start(
            &child,
            &(ProcessOpts){
                .argv = argv, .input = STREAM_PIPE, .output = STREAM_PIPE, .errors = STREAM_INHERIT},
            err))
        return false;
    BackgroundSetup setup = {background->catalogue->analysis, settings->server.child_memory_mb,
                             settings->server.child_cpu_s, settings->sources.library_analyze_when_idle};
    files_write_all(child.input_fd, &setup, sizeof setup);
    pthread_mutex_lock(&background->lock);
    analyst->child = child;
    if (background->waiting_players) process_signal(&child, SIGSTOP);
    pthread_mutex_unlock(&background->lock);
    return true;
}

/* On a busy machine an idle child is slow even to die, so a server that is stopping does not wait for that.
 */
static void stop_child(Analyst *analyst)
{
    Background *background = analyst->background;
    pthread_mutex_lock(&background->lock);
    Process child = analyst->child;
    analyst->child.pid = 0;
    pthread_mutex_unlock(&background->lock);
    process_signal(&child, SIGKILL);
    /* Its end of the pipe closes as it dies. */
    if (child.pid > 0)
        watched_program_read(&child, &(char){0}, 1, &background->catalogue->stopping, INFINITY, NULL);
    if (!cancel_requested(&background->catalogue->stopping)) process_stop(&child);
}

/* The child has read a stranger's file, so nothing it says is taken on trust. It may wait for the processor
 * for any length of time, so only the processor time that it uses is limited. */
static bool receive(Analyst *analyst, BackgroundMessage *message, Error *err)
{
    if (!watched_program_read(&analyst->child, message, sizeof *message,
                              &analyst->background->catalogue->stopping, INFINITY, err))
        return false;
    const SongSummary *song = &message->summary.song;
    message->error.msg[sizeof message->error.msg - 1] = '\0';
    message->summary.recording[HASH_HEX_SIZE - 1] = message->fingerprint[HASH_HEX_SIZE - 1] = '\0';
    message->sha256[HASH_HEX_SIZE - 1] = message->stamp[SOURCE_STAMP_SIZE - 1] = '\0';
    return (message->timeline_size <= LARGEST_TIMELINE_BYTES &&
            isfinite(song->duration_s + song->tempo + song->loudness + song->energy +
                     song->key.confidence)) ||
           error_set(err, ERROR_CRASHED, "the analysis gave a senseless answer");
}

/* False if the child gave no report. */
static bool converse(Analyst *analyst, const char *path, BackgroundMessage *message, ByteList *timeline,
                     Error *err)
{
    Catalogue *catalogue = analyst->background->catalogue;
    files_write_all(analyst->child.input_fd, path, strlen(path) + 1);
    while (receive(analyst, message, err)) {
        if (message->kind == BACKGROUND_REPORT) {
            LIST_RESERVE(timeline, message->timeline_size);
            timeline->count = message->timeline_size;
            return watched_program_read(&analyst->child, timeline->items, timeline->count,
                                        &catalogue->stopping, INFINITY, err);
        }
        bool answer = message->kind == BACKGROUND_ASK_FINGERPRINT
                          ? catalogue_has_fingerprint(catalogue, message->fingerprint)
                          : catalogue_has_recording(catalogue, message->summary.recording);
        files_write_all(analyst->child.input_fd, &answer, sizeof answer);
    }
    return false;
}

static bool analyze(Analyst *analyst, const Task *task, Error *err)
{
    if (analyst->child.pid <= 0 && !start_child(analyst, err)) return false;
    Catalogue *catalogue = analyst->background->catalogue;
    BackgroundMessage report;
    Findings findings = {0};
    bool ok = converse(analyst, task->path, &report, &findings.timeline, err);
    if (!ok) stop_child(analyst);
    if (ok && report.error.code) ok = error_set(err, report.error.code, "%s", report.error.msg);
    if (ok) {
        findings.summary = report.summary;
        memcpy(findings.fingerprint, report.fingerprint, sizeof findings.fingerprint);
        memcpy(findings.sha256, report.sha256, sizeof findings.sha256);
        catalogue_keep(catalogue, &task->track, report.stamp, &findings);
        ok = catalogue_find_song(catalogue, task->track.id, report.stamp, &(KnownSong){0}) ||
             error_set(err, ERROR_NO_SPACE, "the analysis could not be kept");
    }
    LIST_RELEASE(&findings.timeline);
    return ok;
}

static int64_t retry_us(const Background *background)
{
    return (int64_t)(MAX(background->catalogue->settings->sources.library_rescan_s, 1) * US_PER_SECOND);
}

/* A file that is out of reach may come back. One that is at fault is tried again once it has changed, or
 * after a restart. Returns false if there is no use in going on for now. */
static bool do_task(Analyst *analyst, const Task *task)
{
    Background *background = analyst->background;
    Error err = {0};
    bool ok = analyze(analyst, task, &err);
    bool is_at_fault =
        !ok && (err.code == ERROR_NOT_AUDIO || err.code == ERROR_TOO_LARGE || err.code == ERROR_CRASHED);
    if (is_at_fault)
        log_fields(LOG_LEVEL_WARN, "catalogue: not analysed", "path", task->path, "reason", err.msg, NULL);
    pthread_mutex_lock(&background->lock);
    key_map_put(&background->attempts, task->key,
                ok            ? NOWHERE
                : is_at_fault ? NEVER
                              : now_s() + (uint32_t)(retry_us(background) / US_PER_SECOND));
    pthread_mutex_unlock(&background->lock);
    return ok || err.code != ERROR_NO_SPACE;
}

static void rest(Background *background, int64_t wakes)
{
    int64_t deadline_us = clock_now_us() + retry_us(background);
    pthread_mutex_lock(&background->lock);
    while (background->wakes == wakes && !cancel_requested(&background->catalogue->stopping) &&
           condition_wait_until(&background->woken, &background->lock, deadline_us))
        continue;
    if (background->wakes == wakes) background->next = 0;
    pthread_mutex_unlock(&background->lock);
}

static void *work(void *context)
{
    Analyst *analyst = context;
    Background *background = analyst->background;
    while (!cancel_requested(&background->catalogue->stopping)) {
        Task task;
        int64_t wakes = 0;
        bool goes_on = take_task(background, &task, &wakes) && do_task(analyst, &task);
        free(task.path);
        if (goes_on) continue;
        stop_child(analyst);
        rest(background, wakes);
    }
    stop_child(analyst);
    return NULL;
}

/* Cores share caches and heat, so beside a game only half of them are used. */
static int analyst_count(const Catalogue *catalogue)
{
    TextList folders = {0};
    bool has_game = games_read_libraries(catalogue->folder, &folders);
    text_list_release(&folders);
    int count =
        catalogue->settings->server.analyses ? catalogue->settings->server.analyses : process_core_count();
    return has_game ? MAX(count / 2, 1) : count;
}

Background *background_start(Catalogue *catalogue)
{
    Background *background = NEW(Background);
    *background = (Background){
        .catalogue = catalogue, .lock = PTHREAD_MUTEX_INITIALIZER, .woken = PTHREAD_COND_INITIALIZER};
    for (int i = analyst_count(catalogue); i > 0; i--)
        LIST_PUSH(&background->analysts, (Analyst){.background = background});
    LIST_EACH(analyst, &background->analysts) analyst->thread = thread_start(work, analyst);
    return background;
}

void background_stop(Background *background)
{
    if (!background) return;
    background_wake(background);
    LIST_EACH(analyst, &background->analysts) pthread_join(analyst->thread, NULL);
    LIST_RELEASE(&background->analysts);
    key_map_release(&background->attempts);
    free(background);
}

void background_wake(Background *background)
{
    if (!background) return;
    pthread_mutex_lock(&background->lock);
    background->wakes++;
    background->next = 0;
    pthread_cond_broadcast(&background->woken);
    pthread_mutex_unlock(&background->lock);
}

/* Even idle work takes a share of the caches and the disk. */
void background_count_player(Background *background, int change)
{
    if (!background) return;
    pthread_mutex_lock(&background->lock);
    background->waiting_players += change;
    LIST_EACH(analyst, &background->analysts)
        process_signal(&analyst->child, background->waiting_players ? SIGSTOP : SIGCONT);
    pthread_mutex_unlock(&background->lock);
}

size_t background_count_failures(Background *background, const Listing *listing)
{
    if (!background) return 0;
    size_t count = 0;
    pthread_mutex_lock(&background->lock);
    LIST_EACH(song, &listing->songs) {
        uint32_t attempt =
            song->is_current || !song->path ? NOWHERE : key_map_get(&background->attempts, attempt_key(song));
        count += attempt != NOWHERE && attempt != IN_WORK;
    }
    pthread_mutex_unlock(&background->lock);
    return count;
}
