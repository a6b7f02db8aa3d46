#include "common/analysis/spectrum/spectrogram.h"

#include <stdlib.h>

#include "common/analysis/spectrum/fft.h"
#include "common/base/memory.h"

struct Spectrogram {
    SpectrogramOpts opts;
    const FftKernel *kernel;
    Fft fft;
    Framer framer;
    float *magnitudes, *powers;
};

static void transform_batch(void *context, const float *samples, int count)
{
    Spectrogram *self = context;
    const SpectrogramOpts *opts = &self->opts;
    for (size_t frame = 0; frame < (size_t)count; frame += self->kernel->lanes) {
        self->kernel->transform(&self->fft, samples + frame * opts->hop, opts->hop);
        self->kernel->filter_magnitudes(&self->fft, &opts->magnitude_bank,
                                        self->magnitudes + frame * opts->magnitude_bank.filters.count);
        self->kernel->filter_powers(&self->fft, &opts->power_bank,
                                    self->powers + frame * opts->power_bank.filters.count);
    }
    opts->on_rows(opts->context, (SpectrumRows){self->magnitudes, self->powers, count, samples});
}

Spectrogram *spectrogram_new(const SpectrogramOpts *opts)
{
    Spectrogram *self = NEW(Spectrogram);
    *self = (Spectrogram){
        .opts = *opts,
        .kernel = SIMD_PICK(fft_kernel),
        .fft = fft_make(opts->fft_size),
        .framer = framer_make(&(FramerOpts){
            .size = opts->fft_size, .hop = opts->hop, .on_batch = transform_batch, .context = self}),
        .magnitudes = memory_alloc(FRAMER_BATCH * opts->magnitude_bank.filters.count, sizeof(float)),
        .powers = memory_alloc(FRAMER_BATCH * opts->power_bank.filters.count, sizeof(float))};
    return self;
}

void spectrogram_push(Spectrogram *spectrogram, const float *samples, size_t count)
{
    framer_push(&spectrogram->framer, samples, count);
}

void spectrogram_finish(Spectrogram *spectrogram)
{
    framer_finish(&spectrogram->framer);
}

void spectrogram_free(Spectrogram *spectrogram)
{
    if (!spectrogram) return;
    filterbank_release(&spectrogram->opts.magnitude_bank);
    filterbank_release(&spectrogram->opts.power_bank);
    fft_release(&spectrogram->fft);
    framer_release(&spectrogram->framer);
    free(spectrogram->magnitudes);
    free(spectrogram->powers);
    free(spectrogram);
}
