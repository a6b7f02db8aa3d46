#include "server/jobs/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/maths.h"

enum { CANCEL_CHECK_MS = 100, LARGEST_TIMELINE_BYTES = 512 << 20 };

typedef struct {
    Workers *workers;
    Work *work;
    const Demand *demand;
    Process process;
    bool is_computing;
    bool is_hung;
    int64_t piece_offset;
    WorkPiece *piece;
} Run;

void workers_init(Workers *workers, const ServerSettings *settings, int computing_places)
{
    *workers = (Workers){.settings = settings};
    gate_init(&workers->computing, computing_places, 0);
    pthread_mutex_init(&workers->lock, NULL);
}

void workers_release(Workers *workers)
{
    process_stop(&workers->spare);
    gate_release(&workers->computing);
}

static bool start_worker(Process *process, Error *err)
{
    static const char *const argv[] = {OWN_PROGRAM, "_worker", NULL};
    ProcessOpts opts = {.argv = argv, .input = STREAM_PIPE, .output = STREAM_PIPE, .errors = STREAM_INHERIT};
    if (!process_start(process, &opts, err)) return error_set(err, ERROR_INTERNAL, "%s", err->msg);
    fcntl(process->input_fd, F_SETFL, O_NONBLOCK);
    fcntl(process->output_fd, F_SETFL, O_NONBLOCK);
    fcntl(process->input_fd, F_SETPIPE_SZ, 2 * WORK_PIECE_BYTES);
    return true;
}

/* The spare may have been killed while it waited, which is no fault of the next song. */
static void drop_dead_spare(Workers *workers)
{
    if (workers->spare.pid > 0 && poll(&(struct pollfd){.fd = workers->spare.output_fd}, 1, 0) > 0)
        process_stop(&workers->spare);
}

void workers_warm(Workers *workers)
{
    Error ignored;
    pthread_mutex_lock(&workers->lock);
    drop_dead_spare(workers);
    if (workers->spare.pid <= 0) start_worker(&workers->spare, &ignored);
    pthread_mutex_unlock(&workers->lock);
}

static bool take_worker(Workers *workers, Process *out, Error *err)
{
    pthread_mutex_lock(&workers->lock);
    drop_dead_spare(workers);
    *out = workers->spare;
    workers->spare.pid = 0;
    pthread_mutex_unlock(&workers->lock);
    return out->pid > 0 || start_worker(out, err);
}

/* Moves all the bytes to the worker (POLLOUT) or from it (POLLIN). */
static bool transfer(Run *run, short direction, void *bytes, size_t size)
{
    int fd = direction == POLLOUT ? run->process.input_fd : run->process.output_fd;
    int64_t deadline_us = clock_now_us() + (int64_t)(run->workers->settings->child_stall_s * US_PER_SECOND);
    for (char *next = bytes, *end = next + size; next < end;) {
        ssize_t moved = direction == POLLOUT ? write(fd, next, end - next) : read(fd, next, end - next);
        if (moved > 0) {
            next += moved;
            continue;
        }
        if (moved == 0 || (errno != EAGAIN && errno != EINTR)) return false;
        run->is_hung = clock_now_us() > deadline_us;
        if (run->is_hung || cancel_requested(&run->demand->cancel)) return false;
        poll(&(struct pollfd){.fd = fd, .events = direction}, 1, CANCEL_CHECK_MS);
    }
    return true;
}

static void stop_computing(Run *run)
{
    if (run->is_computing) gate_leave(&run->workers->computing);
    run->is_computing = false;
}

static int64_t whole_bytes(const Progress *progress)
{
    return *progress->sha256 ? progress->total_bytes : 0;
}

/* Gives the piece as many of the bytes from this offset on as have arrived, keeping those it has. */
static bool fill_piece(Run *run, int64_t offset)
{
    WorkPiece *piece = run->piece;
    if (offset != run->piece_offset) piece->size = 0;
    run->piece_offset = offset;
    Progress progress = track_audio_progress(run->work->audio);
    piece->whole_bytes = whole_bytes(&progress);
    while (piece->size < MIN(progress.done_bytes - offset, WORK_PIECE_BYTES)) {
        size_t size = (size_t)(WORK_PIECE_BYTES - piece->size);
        if (!track_audio_read(run->work->audio, offset + piece->size, piece->bytes + piece->size, &size,
                              &progress.error)) {
            track_audio_fail(run->work->audio, &progress.error);
            return false;
        }
        piece->size += (int64_t)size;
    }
    return true;
}

/* Then reads ahead while the worker computes, since it nearly always asks for what follows. */
static bool send_piece(Run *run, int64_t offset)
{
    stop_computing(run);
    if (track_audio_wait(run->work->audio, offset, INT64_MAX).stage == JOB_FAILED || !fill_piece(run, offset))
        return false;
    int64_t size = run->piece->size;
    run->is_computing = gate_enter(&run->workers->computing, run->demand);
    return run->is_computing &&
           transfer(run, POLLOUT, run->piece, offsetof(WorkPiece, bytes) + (size_t)size) &&
           fill_piece(run, offset + size);
}

static bool receive_bytes(Run *run, size_t size, size_t limit, char **out)
{
    if (size > limit) return false;
    *out = memory_alloc(size + 1, 1);
    return transfer(run, POLLIN, *out, size);
}

static bool is_hex(char hash[static HASH_HEX_SIZE])
{
    hash[HASH_HEX_SIZE - 1] = '\0';
    return !hash[strspn(hash, "0123456789abcdef")];
}

/* The worker has read a stranger's file, so nothing it says is taken on trust. */
static bool receive_report(Run *run)
{
    Work *work = run->work;
    WorkReport *report = &work->report;
    if (!transfer(run, POLLIN, report, sizeof *report)) return false;
    report->error.msg[sizeof report->error.msg - 1] = '\0';
    AudioTags *tags = &report->tags;
    char *const texts[] = {tags->title, tags->artist, tags->album, tags->album_artist, tags->genre};
    for (size_t i = 0; i < COUNT_OF(texts); i++) texts[i][TAG_SIZE - 1] = '\0';
    tags->media_type = NULL;
    return (unsigned)report->error.code < ERROR_CODE_COUNT && isfinite(report->duration_s) &&
           is_hex(report->recording) && is_hex(report->fingerprint) &&
           receive_bytes(run, report->timeline_size, LARGEST_TIMELINE_BYTES, &work->timeline) &&
           receive_bytes(run, report->packed_size, LARGEST_TIMELINE_BYTES, &work->packed) &&
           receive_bytes(run, report->cover_size, LARGEST_COVER_BYTES, &work->cover);
}

static bool answer_question(Run *run, int64_t question)
{
    char hash[HASH_HEX_SIZE];
    if (!run->work->answer || !transfer(run, POLLIN, hash, sizeof hash) || !is_hex(hash)) return false;
    bool answer = run->work->answer(run->work->context, question, hash);
    return transfer(run, POLLOUT, &answer, sizeof answer);
}

static bool receive_output(Run *run)
{
    TrackAudio *output = run->work->output;
    size_t size = 0;
    char *bytes = NULL;
    Error err;
    bool ok = output && transfer(run, POLLIN, &size, sizeof size) &&
              receive_bytes(run, size, WORK_PIECE_BYTES, &bytes);
    if (ok && !(ok = track_audio_append(output, bytes, size, &err))) track_audio_fail(output, &err);
    free(bytes);
    return ok;
}

static bool take_message(Run *run, int64_t message)
{
    if (message == WORK_OUTPUT) return receive_output(run);
    return message < 0 ? answer_question(run, message) : send_piece(run, message);
}

/* False if the worker gave no report. */
static bool converse(Run *run)
{
    if (!transfer(run, POLLOUT, &run->work->order, sizeof run->work->order)) return false;
    for (int64_t message = 0; transfer(run, POLLIN, &message, sizeof message);) {
        if (message == WORK_FINISHED) return receive_report(run);
        if (!take_message(run, message)) return false;
    }
    return false;
}

static bool explain_end(const Run *run, int status, Error *err)
{
    const ServerSettings *settings = run->workers->settings;
    if (run->is_hung)
        return error_set(err, ERROR_CRASHED, "the decoder hung on this file for %g s (jobs.stall_timeout)",
                         settings->child_stall_s);
    if (status == -SIGXCPU)
        return error_set(err, ERROR_CRASHED,
                         "this file needs more than %d s of processor time (jobs.cpu_time)",
                         settings->child_cpu_s);
    return error_set(err, ERROR_CRASHED,
                     "the decoder crashed on this file (%s), or needed more than %d MB (jobs.memory_mb)",
                     status < 0 ? strsignal(-status) : "it ended early", settings->child_memory_mb);
}

bool workers_run(Workers *workers, Work *work, Error *err)
{
    TrackAudio *wanted = work->output ? work->output : work->audio;
    Run run = {.workers = workers, .work = work, .demand = track_audio_demand(wanted)};
    if (!take_worker(workers, &run.process, err)) return false;
    Progress progress = track_audio_progress(work->audio);
    work->order.whole_bytes = whole_bytes(&progress);
    work->order.memory_mb = workers->settings->child_memory_mb;
    work->order.cpu_s = workers->settings->child_cpu_s;
    run.piece = NEW(WorkPiece);
    bool has_reported = converse(&run);
    free(run.piece);
    stop_computing(&run);
    process_signal(&run.process, SIGKILL);
    int status = process_wait(&run.process);
    progress = track_audio_progress(work->audio);
    if (progress.stage != JOB_FAILED) progress = track_audio_progress(wanted);
    if (progress.stage == JOB_FAILED) return error_set(err, progress.error.code, "%s", progress.error.msg);
    if (!has_reported) return explain_end(&run, status, err);
    const Error *failure = &work->report.error;
    return failure->code == ERROR_NONE || error_set(err, failure->code, "%s", failure->msg);
}

void work_release(Work *work)
{
    free(work->timeline);
    free(work->packed);
    free(work->cover);
}
