/* A worker runs its own copy of this very program, so a function has the same address there as here. */
#include "client/platform/work.h"

#include "client/platform/browser/page.h"
#include "client/platform/browser/song_handle.h"
#include "client/platform/browser/worker.h"

typedef bool (*WorkFunction)(const WorkInput *input, ByteList *output, Error *err);

struct Work {
    Hub *hub;
    WorkOpts opts;
    void *request;
    Cancel cancel;
    int64_t progress;
    bool in_worker;
    ByteList output;
    Error error;
};

PAGE_FUNCTION(void, worker_begin,
              (Work * work, WorkFunction run, const void *request, size_t request_size, const void *data,
               size_t data_size, int song, bool whole))
PAGE_FUNCTION(void, worker_abandon, (Work * work))
PAGE_FUNCTION(void, worker_report_progress, (double progress))
PAGE_FUNCTION(void, worker_report_result,
              (int error_code, const char *message, const void *output, size_t size))

static void deliver(void *context)
{
    Work *work = context;
    const WorkOpts *opts = &work->opts;
    if (opts->on_done && !cancel_requested(&work->cancel))
        opts->on_done(opts->context, &work->output, work->error.code ? &work->error : NULL);
    song_bytes_drop(opts->audio);
    free(opts->data.items);
    free(work->output.items);
    free(work->request);
    free(work);
}

static void carry_out(WorkFunction run, const WorkInput *input, ByteList *output, Error *err)
{
    *err = (Error){ERROR_INTERNAL, "the work failed"};
    if (run(input, output, err)) *err = (Error){0};
}

static void run_on_page(void *context)
{
    Work *work = context;
    WorkInput input = {.request = work->request, .cancel = &work->cancel, .work = work};
    carry_out(work->opts.run, &input, &work->output, &work->error);
    deliver(work);
}

/* Work that is given neither audio nor data is a short chore on the game's files, which only the page has. */
Work *work_start(Hub *hub, const WorkOpts *opts)
{
    Work *work = NEW(Work);
    SongBytes *audio = song_bytes_hold(opts->audio);
    *work = (Work){.hub = hub, .opts = *opts, .in_worker = audio || opts->data.count || opts->reads_kept};
    hub_expect_call(hub);
    if (work->in_worker) {
        worker_begin(work, opts->run, opts->request, opts->request_size, opts->data.items, opts->data.count,
                     audio ? audio->handle : 0, audio && song_bytes_is_whole(audio));
    } else {
        if (opts->request) work->request = memory_copy(opts->request, opts->request_size);
        hub_call(hub, run_on_page, work);
    }
    return work;
}

/* Takes over the output. */
CALLED_BY_PAGE void work_ended(Work *work, ErrorCode code, const char *message, void *output, size_t size)
{
    work->in_worker = false;
    work->output = (ByteList){output, size, size};
    if (code) error_fill(&work->error, code, "%s", message);
    hub_call(work->hub, deliver, work);
}

CALLED_BY_PAGE void work_crashed(Work *work, const char *message)
{
    work_ended(work, ERROR_CRASHED, message, NULL, 0);
}

CALLED_BY_PAGE void work_progressed(Work *work, double progress)
{
    work->progress = (int64_t)progress;
}

void work_cancel(Work **cancelled)
{
    Work *work = *cancelled;
    *cancelled = NULL;
    if (!work) return;
    cancel_request(&work->cancel);
    if (!work->in_worker) return;
    worker_abandon(work);
    work_ended(work, ERROR_CANCELLED, "", NULL, 0);
}

int64_t work_progress(const Work *work)
{
    return work->progress;
}

void work_set_progress(const WorkInput *input, int64_t progress)
{
    if (input->work)
        input->work->progress = progress;
    else
        worker_report_progress((double)progress);
}

static bool is_end_deferred;

void worker_defer_end(void)
{
    is_end_deferred = true;
}

void worker_end(const Error *error, const ByteList *output)
{
    is_end_deferred = false;
    worker_report_result(error->code, error->msg, output->items, output->count);
}

/* In a worker. Takes over the request, the data and the song. */
CALLED_BY_PAGE void work_run(WorkFunction run, void *request, void *data, size_t data_size, int song,
                             bool whole)
{
    Cancel never = {0}; /* a worker is ended instead */
    WorkInput input = {request, {data, data_size, data_size}, song_handle_adopt(song, whole), &never, NULL};
    ByteList output = {0};
    Error error;
    carry_out(run, &input, &output, &error);
    if (!is_end_deferred) worker_end(&error, &output);
    song_bytes_drop(input.audio);
    free(output.items);
    free(data);
    free(request);
}
