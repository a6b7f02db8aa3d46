/* A browser has no threads to share an analysis between, so a second worker decodes the song, and this one is
 * called with each batch of its samples. page/decoding.js carries the batches. */
#include "client/platform/work_analysis.h"

#include "client/platform/browser/page.h"
#include "client/platform/browser/song_handle.h"
#include "client/platform/browser/worker.h"

enum { BATCH_BYTES = 1 << 19 };

/* Blocks follow it: each is its count of frames as an int, and then its channels one after another. */
typedef struct {
    AudioFormat format;
    int64_t read_bytes;
    Error error;
    bool is_last;
} Batch;

PAGE_FUNCTION(void, decoding_request, (int song))
PAGE_FUNCTION(void, decoding_send, (const void *batch, size_t size, bool is_last))

/* In the worker that decodes. */
static struct {
    AudioInput input;
    Decoder *decoder;
    ByteList bytes;
} decoding;

/* In the worker that analyses. */
static struct {
    WorkAnalysis asked;
    Analysis *analysis;
} analysing;

static bool fill(Batch *batch)
{
    if (!decoding.decoder) decoding.decoder = decoder_new_parallel(&decoding.input, 1, &batch->error);
    if (!decoding.decoder) return false;
    batch->format = decoder_format(decoding.decoder);
    while (decoding.bytes.count < BATCH_BYTES) {
        AudioBlock block;
        if (!decoder_next_block(decoding.decoder, &block, &batch->error)) return false;
        batch->read_bytes = decoder_position_bytes(decoding.decoder);
        if (block.frames == 0) return false;
        LIST_APPEND(&decoding.bytes, &block.frames, sizeof block.frames);
        for (int c = 0; c < batch->format.channels; c++)
            LIST_APPEND(&decoding.bytes, block.channels[c], (size_t)block.frames * sizeof(float));
    }
    return true;
}

/* Takes over the song. */
CALLED_BY_PAGE void decoding_open(int song)
{
    SongBytes *bytes = song_handle_adopt(song, true);
    decoding.input = song_bytes_input(bytes, NULL);
    song_bytes_drop(bytes);
}

CALLED_BY_PAGE void decoding_send_next(void)
{
    Batch batch = {0};
    decoding.bytes.count = 0;
    LIST_APPEND(&decoding.bytes, &batch, sizeof batch);
    batch.is_last = !fill(&batch);
    memcpy(decoding.bytes.items, &batch, sizeof batch);
    decoding_send(decoding.bytes.items, decoding.bytes.count, batch.is_last);
    if (!batch.is_last) return;
    decoder_free(decoding.decoder);
    decoding.decoder = NULL;
    audio_input_close(&decoding.input);
}

bool work_analyse(const WorkInput *work, const WorkAnalysis *asked, ByteList *output, Error *err)
{
    (void)output, (void)err;
    analysing.asked = *asked;
    analysing.asked.note = memory_copy(asked->note, asked->note_size);
    decoding_request(work->audio->handle);
    worker_defer_end();
    return true;
}

static bool take(const Batch *batch, size_t size, Error *err)
{
    *err = batch->error;
    if (err->code) return false;
    if (!analysing.analysis)
        analysing.analysis =
            analysis_new(&(AnalysisOpts){.settings = &analysing.asked.settings}, batch->format, err);
    if (!analysing.analysis) return false;
    for (const char *at = (const char *)(batch + 1); at < (const char *)batch + size;) {
        AudioBlock block = {.frames = *(const int *)at};
        at += sizeof block.frames;
        for (int c = 0; c < batch->format.channels; c++, at += (size_t)block.frames * sizeof(float))
            block.channels[c] = (const float *)at;
        if (!analysis_push(analysing.analysis, &block, err)) return false;
    }
    work_set_progress(&(WorkInput){0}, batch->read_bytes);
    return true;
}

/* False once the work has ended. */
CALLED_BY_PAGE bool analysis_take(const Batch *batch, size_t size)
{
    Error error;
    bool ok = take(batch, size, &error);
    if (ok && !batch->is_last) return true;
    ByteList output = {0};
    Timeline timeline;
    if (ok && analysis_finish(analysing.analysis, &timeline, &error)) {
        analysing.asked.write(analysing.asked.note, &timeline, &output);
        timeline_release(&timeline);
    }
    worker_end(&error, &output);
    free(output.items);
    free((void *)analysing.asked.note);
    analysis_free(analysing.analysis);
    analysing.analysis = NULL;
    return false;
}
