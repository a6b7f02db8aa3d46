#include "server/commands/analyze/batch.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "common/audio/tags.h"
#include "common/base/files.h"
#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "common/pipeline/analyze.h"
#include "common/pipeline/presets.h"
#include "server/commands/analyze/csv.h"
#include "server/commands/analyze/progress_bar.h"

typedef struct Batch Batch;

typedef struct {
    Batch *batch;
    const Input *input;
    int64_t counted_bytes; /* already in the progress bar */
    char *result;          /* waiting for its turn on stdout */
    size_t result_size;
    bool finished;
} BatchItem;

struct Batch {
    const Inputs *inputs;
    const BatchOpts *opts;
    AnalysisSettings settings;
    Cancel cancel;
    pthread_mutex_t lock; /* guards the rest, stdout and stderr */
    BatchItem *items;
    size_t started, printed;
    ProgressBar bar;
    bool failed;
};

static void on_progress(void *context, AnalysisProgress progress)
{
    BatchItem *item = context;
    pthread_mutex_lock(&item->batch->lock);
    item->batch->bar.bytes_done += progress.read_bytes - item->counted_bytes;
    item->counted_bytes = progress.read_bytes;
    progress_bar_draw(&item->batch->bar);
    pthread_mutex_unlock(&item->batch->lock);
}

static void write_result(BatchItem *item, const AudioInput *audio, const Timeline *timeline)
{
    const TimelineFormat *format = item->batch->opts->format;
    AudioTags tags = {0};
    if (format->shows_names && audio->size_bytes > 0 && audio->seek(audio->context, 0))
        tags_read(audio, &tags, NULL);
    SongNames names = {
        .title = tags.title[0] ? tags.title : basename(item->input->output_name),
        .artist = tags.artist,
        .audio_file = text_equal(item->input->path, "-") ? NULL : basename(item->input->path),
    };
    if (format != &csv_format) {
        item->result = timeline_write(timeline, format, &names, &item->result_size);
        return;
    }
    FILE *row = memory_require(open_memstream(&item->result, &item->result_size));
    csv_write_row(row, item->input->path, names.title, &tags, timeline);
    fclose(row);
}

static bool analyse(BatchItem *item, Error *err)
{
    Batch *batch = item->batch;
    AudioInput audio = {0};
    if (text_equal(item->input->path, "-"))
        audio_input_from_fd(STDIN_FILENO, &audio);
    else if (!audio_input_open(item->input->path, &audio, err))
        return false;
    AnalysisOpts opts = {.settings = &batch->settings,
                         .want_detail = batch->opts->format->needs_detail,
                         .cancel = &batch->cancel,
                         .on_progress = on_progress,
                         .context = item};
    Timeline timeline = {0};
    bool ok = analysis_run(&audio, &opts, &timeline, err);
    if (ok)
        write_result(item, &audio, &timeline);
    else
        error_prefix(err, "%s", item->input->path);
    timeline_release(&timeline);
    audio_input_close(&audio);
    return ok;
}

static bool analyse_into_folder(BatchItem *item, Error *err)
{
    const BatchOpts *opts = item->batch->opts;
    char *path =
        text_format("%s/%s.%s", opts->output_folder, item->input->output_name, opts->format->extension);
    /* It may be a chart that someone has worked on since. */
    bool ok = opts->overwrite || !files_exists(path) ||
              error_set(err, ERROR_IO, "%s is already there; --overwrite replaces it", path);
    ok = ok && analyse(item, err) && files_write_atomic(path, item->result, item->result_size, 0644, err);
    free(item->result);
    item->result = NULL;
    free(path);
    return ok;
}

/* Among several, a result says whose it is: JSON in a first member, text in a heading. */
static void print_result(const Batch *batch, const BatchItem *item)
{
    size_t skipped = 0;
    if (batch->inputs->several && text_equal(batch->opts->format->media_type, "application/json")) {
        JsonWriter json = {.out = stdout};
        json_write_open(&json, NULL, '{');
        json_write_text(&json, "file", item->input->path);
        putchar(',');
        skipped = 1;
    } else if (batch->inputs->several && batch->opts->format != &csv_format) {
        fputs("# ", stdout);
        json_write_text(&(JsonWriter){.out = stdout}, NULL, item->input->path);
        putchar('\n');
    }
    fwrite(item->result + skipped, 1, item->result_size - skipped, stdout);
}

static void finish(BatchItem *item, const Error *failure)
{
    Batch *batch = item->batch;
    progress_bar_erase(&batch->bar);
    if (failure && !cancel_requested(&batch->cancel)) error_report(failure);
    batch->failed |= failure != NULL;
    item->finished = true;
    for (; batch->printed < batch->started && batch->items[batch->printed].finished; batch->printed++) {
        BatchItem *next = &batch->items[batch->printed];
        if (next->result) print_result(batch, next);
        free(next->result);
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && !cancel_requested(&batch->cancel)) {
        Error err;
        error_fill_errno(&err, "cannot write the result");
        if (errno != EPIPE) error_report(&err); /* `head` and its like leave on purpose */
        batch->failed = true;
        cancel_request(&batch->cancel);
    }
    batch->bar.bytes_done += item->input->size_bytes - item->counted_bytes;
    batch->bar.songs_done++;
}

static void *work(void *context)
{
    Batch *batch = context;
    pthread_mutex_lock(&batch->lock);
    while (batch->started < batch->inputs->songs.count && !cancel_requested(&batch->cancel)) {
        BatchItem *item = &batch->items[batch->started];
        *item = (BatchItem){.batch = batch, .input = &batch->inputs->songs.items[batch->started]};
        batch->started++;
        progress_bar_draw(&batch->bar);
        pthread_mutex_unlock(&batch->lock);
        Error err = {0};
        bool ok = batch->opts->output_folder ? analyse_into_folder(item, &err) : analyse(item, &err);
        pthread_mutex_lock(&batch->lock);
        finish(item, ok ? NULL : &err);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

bool batch_run(const Inputs *inputs, const BatchOpts *opts)
{
    size_t count = inputs->songs.count, cores = (size_t)process_core_count(), workers = MIN(count, cores);
    int64_t bytes = 0;
    LIST_EACH(song, &inputs->songs) bytes += song->size_bytes;
    Batch batch = {.inputs = inputs,
                   .opts = opts,
                   .settings = presets_resolve(opts->settings),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .items = NEW_ARRAY(BatchItem, count),
                   .bar = progress_bar_start(count, bytes)};
    /* With a song on every core, further threads would only take turns. */
    if (count >= 2 * cores && batch.settings.threads == 0) batch.settings.threads = 1;

    if (opts->format == &csv_format) fputs(csv_heading, stdout);
    pthread_t *threads = NEW_ARRAY(pthread_t, workers);
    size_t running = 0;
    while (running + 1 < workers && pthread_create(&threads[running], NULL, work, &batch) == 0) running++;
    work(&batch);
    while (running > 0) pthread_join(threads[--running], NULL);
    free(threads);
    free(batch.items);
    return !batch.failed;
}
