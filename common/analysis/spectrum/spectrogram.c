#include "common/analysis/spectrum/spectrogram.h"

#include <stdlib.h>

#include "common/analysis/pool.h"
#include "common/analysis/spectrum/fft.h"
#include "common/base/maths.h"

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

Spectrogram *spectrogram_new(Pool *pool, const SpectrogramOpts *opts)
{
    Spectrogram *self = POOL_NEW(pool, Spectrogram);
    *self = (Spectrogram){
        .opts = *opts,
        .kernel = SIMD_PICK(fft_kernel),
        .fft = fft_make(pool, opts->fft_size,
                        MAX(filterbank_reach(&opts->magnitude_bank), filterbank_reach(&opts->power_bank))),
        .framer = framer_make(pool, &(FramerOpts){.size = opts->fft_size,
                                                  .hop = opts->hop,
                                                  .on_batch = transform_batch,
                                                  .context = self}),
        .magnitudes = pool_alloc(pool, FRAMER_BATCH * opts->magnitude_bank.filters.count, sizeof(float)),
        .powers = pool_alloc(pool, FRAMER_BATCH * opts->power_bank.filters.count, sizeof(float))};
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
