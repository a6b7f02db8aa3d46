#include "common/analysis/listener.h"

#include "common/analysis/features/extractor.h"
#include "common/analysis/signal/downmix.h"
#include "common/analysis/signal/relay.h"
#include "common/analysis/signal/resampler.h"
#include "common/base/maths.h"

enum { SAMPLES_PER_BLOCK = 32768 };

struct Listener {
    ListenerOpts opts;
    int64_t frames;
    Downmix downmix;
    Relay *relay; /* what follows belongs to its thread */
    Resampler *resampler;
    Extractor *extractor;
    Features features;
};

static void take_resampled(void *context, const float *samples, size_t count)
{
    Listener *self = context;
    extractor_push(self->extractor, samples, count);
    if (self->opts.detector->push_samples)
        self->opts.detector->push_samples(self->opts.detector_self, samples, count);
}

static void take_mono(void *context, const float *samples, size_t count)
{
    resampler_push(context, samples, count);
}

Listener *listener_new(const ListenerOpts *opts)
{
    Listener *self = NEW(Listener);
    self->opts = *opts;
    self->downmix.format = opts->format;
    self->extractor = extractor_new(&(ExtractorOpts){.settings = opts->settings,
                                                     .want_detail = opts->want_detail,
                                                     .mel_sink = opts->detector->push_mel,
                                                     .context = opts->detector_self},
                                    &self->features);
    self->resampler = resampler_new(opts->format.rate_hz, take_resampled, self);
    self->relay = relay_new(&(RelayOpts){.block_size = SAMPLES_PER_BLOCK,
                                         .threaded = opts->may_use_thread,
                                         .sink = take_mono,
                                         .context = self->resampler});
    return self;
}

void listener_push(Listener *listener, const AudioBlock *block)
{
    AudioBlock part = *block;
    for (int done = 0; done < block->frames; done += part.frames) {
        size_t room;
        float *mono = relay_reserve(listener->relay, &room);
        part.frames = MIN(block->frames - done, (int)room);
        for (int c = 0; c < listener->opts.format.channels; c++) part.channels[c] = block->channels[c] + done;
        downmix_block(&listener->downmix, &part, mono);
        relay_commit(listener->relay, part.frames);
    }
    listener->frames += block->frames;
}

const Features *listener_finish(Listener *listener)
{
    relay_finish(listener->relay);
    resampler_finish(listener->resampler);
    extractor_finish(listener->extractor);
    listener->features.duration_s = (double)listener->frames / listener->opts.format.rate_hz;
    listener->features.power_ratio = downmix_power_ratio(&listener->downmix);
    return &listener->features;
}

void listener_free(Listener *listener)
{
    relay_free(listener->relay);
    resampler_free(listener->resampler);
    extractor_free(listener->extractor);
    features_release(&listener->features);
    free(listener);
}
