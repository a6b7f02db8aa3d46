#include "common/analysis/signal/resampler.h"

#include <math.h>
#include <stdint.h>

#include "common/analysis/signal/gather.h"
#include "common/analysis/signal/polyphase.h"
#include "common/base/maths.h"

enum {
    FILTER_SPAN = 14, /* in output samples; short, since nothing above 10 kHz is looked at */
    MOST_PHASES = 512,
    BATCH = POLYPHASE_BATCH,
};

struct Resampler {
    float output[BATCH];
    Polyphase polyphase;
    const PolyphaseKernel *kernel;
    int from_rate_hz;
    int64_t taken, made;
    Gather input; /* when full, it is sure to give a whole batch */
    SampleSink *sink;
    void *context;
};

/* A windowed sinc, centred `fraction` of a sample after the tap before the middle. */
static void design_filter(float *filter, int taps, double fraction, double cutoff)
{
    double sum = 0;
    for (int tap = 0; tap < taps; tap++) {
        double distance = tap + 1 - taps / 2.0 - fraction, angle = M_PI * cutoff * distance;
        filter[tap] = (float)((angle == 0 ? 1 : sin(angle) / angle) * (1 + cos(2 * M_PI * distance / taps)));
        sum += filter[tap];
    }
    for (int tap = 0; tap < taps; tap++) filter[tap] /= (float)sum;
}

static int common_divisor(int a, int b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* From parts of a sample, of which ANALYSIS_RATE_HZ make one. Rounded up, so that a position which lies
 * exactly on a phase is not given the one before. */
static uint64_t in_samples(int64_t parts)
{
    return ((uint64_t)parts << 32) / ANALYSIS_RATE_HZ + 1;
}

static Polyphase design(Pool *pool, int from_rate_hz)
{
    int phases = MIN(ANALYSIS_RATE_HZ / common_divisor(from_rate_hz, ANALYSIS_RATE_HZ), MOST_PHASES);
    double cutoff = fmin(1, (double)ANALYSIS_RATE_HZ / from_rate_hz);
    Polyphase polyphase = {.step = in_samples(from_rate_hz),
                           .taps = (int)ceil(FILTER_SPAN / cutoff / SIMD_MAX_LANES) * SIMD_MAX_LANES,
                           .phases = phases};
    polyphase.filters = pool_alloc(pool, (size_t)phases * polyphase.taps, sizeof(float));
    for (long phase = 0; phase < phases; phase++)
        design_filter(polyphase.filters + phase * polyphase.taps, polyphase.taps, (double)phase / phases,
                      cutoff);
    return polyphase;
}

Resampler *resampler_new(Pool *pool, int from_rate_hz, SampleSink *sink, void *context)
{
    Resampler *self = POOL_NEW(pool, Resampler);
    self->polyphase = design(pool, from_rate_hz);
    self->kernel = SIMD_PICK(polyphase_kernel);
    self->from_rate_hz = from_rate_hz;
    self->input.capacity = (size_t)BATCH * from_rate_hz / ANALYSIS_RATE_HZ + self->polyphase.taps + 1;
    self->input.values = POOL_ARRAY(pool, float, self->input.capacity);
    self->input.filled = self->polyphase.taps / 2 - 1; /* silence, so that output 0 is centred on input 0 */
    self->sink = sink;
    self->context = context;
    return self;
}

/* Each batch starts from its exact position, so rounding does not build up. */
static void emit(Resampler *self, size_t count)
{
    int64_t parts = self->made * self->from_rate_hz % ANALYSIS_RATE_HZ;
    if (self->from_rate_hz == 2 * ANALYSIS_RATE_HZ)
        self->kernel->halve(self->polyphase.filters, self->input.values, self->output);
    else
        self->kernel->filter(&self->polyphase, in_samples(parts), self->input.values, self->output);
    self->sink(self->context, self->output, count);
    self->made += (int64_t)count;
    gather_drop(&self->input, (size_t)((parts + (int64_t)BATCH * self->from_rate_hz) / ANALYSIS_RATE_HZ));
}

void resampler_push(Resampler *resampler, const float *samples, size_t count)
{
    if (resampler->from_rate_hz == ANALYSIS_RATE_HZ) {
        resampler->sink(resampler->context, samples, count);
        return;
    }
    resampler->taken += (int64_t)count;
    while (gather_take(&resampler->input, &samples, &count)) emit(resampler, BATCH);
}

void resampler_finish(Resampler *resampler)
{
    int64_t total =
        (resampler->taken * ANALYSIS_RATE_HZ + resampler->from_rate_hz / 2) / resampler->from_rate_hz;
    while (resampler->made < total) {
        gather_fill_with_silence(&resampler->input);
        emit(resampler, (size_t)MIN(total - resampler->made, BATCH));
    }
}
