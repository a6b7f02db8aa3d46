#include "common/analysis/spectrum/framer.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

Framer framer_make(const FramerOpts *opts)
{
    size_t capacity = (size_t)(FRAMER_BATCH - 1) * opts->hop + MAX(opts->size, opts->hop + opts->size / 2);
    return (Framer){.opts = *opts,
                    .samples = memory_alloc(capacity, sizeof(float)),
                    .filled = opts->size / 2,
                    .capacity = capacity};
}

static void emit(Framer *framer, int count)
{
    framer->opts.on_batch(framer->opts.context, framer->samples, count);
    framer->frames_done += count;
    size_t used = (size_t)FRAMER_BATCH * framer->opts.hop;
    framer->filled = framer->capacity - used;
    memmove(framer->samples, framer->samples + used, framer->filled * sizeof(float));
}

void framer_push(Framer *framer, const float *samples, size_t count)
{
    framer->samples_seen += (int64_t)count;
    while (count > 0) {
        size_t taken = MIN(count, framer->capacity - framer->filled);
        memcpy(framer->samples + framer->filled, samples, taken * sizeof(float));
        framer->filled += taken;
        samples += taken;
        count -= taken;
        if (framer->filled == framer->capacity) emit(framer, FRAMER_BATCH);
    }
}

void framer_finish(Framer *framer)
{
    int64_t total = framer->samples_seen / framer->opts.hop + 1;
    while (framer->frames_done < total) {
        memset(framer->samples + framer->filled, 0, (framer->capacity - framer->filled) * sizeof(float));
        emit(framer, (int)MIN(total - framer->frames_done, FRAMER_BATCH));
    }
}

void framer_release(Framer *framer)
{
    free(framer->samples);
}
