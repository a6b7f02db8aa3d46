#include "common/analysis/signal/resampler.h"

#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#include "common/analysis/spectrum/filterbank.h"
#include "common/base/list.h"

struct Resampler {
    SwrContext *swr;
    FloatList output;
    SampleSink *sink;
    void *context;
};

Resampler *resampler_new(int from_rate_hz, SampleSink *sink, void *context)
{
    AVChannelLayout mono = AV_CHANNEL_LAYOUT_MONO;
    SwrContext *swr = NULL;
    swr_alloc_set_opts2(&swr, &mono, AV_SAMPLE_FMT_FLTP, ANALYSIS_RATE_HZ, &mono, AV_SAMPLE_FMT_FLTP,
                        from_rate_hz, 0, NULL);
    memory_require(swr);
    /* Half the usual filter: nothing above 10 kHz is looked at, so the transition can be wide. */
    av_opt_set_int(swr, "filter_size", 14, 0);
    av_opt_set_double(swr, "kaiser_beta", 5, 0);
    memory_require(swr_init(swr) == 0 ? swr : NULL); /* with the decoder's rates, only memory can fail it */
    return memory_copy(&(Resampler){.swr = swr, .sink = sink, .context = context}, sizeof(Resampler));
}

static void convert(Resampler *self, const uint8_t **input, int count)
{
    int room = swr_get_out_samples(self->swr, count);
    LIST_RESERVE(&self->output, room);
    int made = swr_convert(self->swr, (uint8_t **)&self->output.items, room, input, count);
    if (made > 0) self->sink(self->context, self->output.items, made);
}

void resampler_push(Resampler *resampler, const float *samples, size_t count)
{
    const uint8_t *input = (const uint8_t *)samples;
    convert(resampler, &input, (int)count);
}

void resampler_finish(Resampler *resampler)
{
    convert(resampler, NULL, 0);
}

void resampler_free(Resampler *resampler)
{
    if (!resampler) return;
    swr_free(&resampler->swr);
    LIST_RELEASE(&resampler->output);
    free(resampler);
}
