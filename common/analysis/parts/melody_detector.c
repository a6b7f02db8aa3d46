/* Finds the melody, whichever detector finds the beats. */
#include "common/analysis/detector.h"
#include "common/analysis/parts/melody.h"
#include "common/analysis/parts/melody_network.h"
#include "common/analysis/signal/relay.h"
#include "common/analysis/spectrum/spectrogram.h"
#include "common/base/maths.h"

enum { STEPS_PER_BLOCK = 48, STEP_MEL_VALUES = 2 * MEL_BANDS };

typedef struct {
    Pool *pool;
    Spectrogram *spectrogram;
    LIST(float) pitch_rows, mel_rows; /* each waits here for the other */
    Relay *relay;                     /* what follows belongs to its thread */
    MelodyNetwork *network;
    Heard heard;
} MelodyDetector;

static void feed_network(void *context, const float *steps, size_t count)
{
    MelodyDetector *self = context;
    for (size_t at = 0; at < count; at += STEP_VALUES) melody_network_push(self->network, steps + at);
}

static void send_whole_steps(MelodyDetector *self)
{
    size_t steps = MIN(self->pitch_rows.count / PITCH_BINS, self->mel_rows.count / STEP_MEL_VALUES);
    if (steps == 0) return;
    float *pitches = self->pitch_rows.items, *mel = self->mel_rows.items;
    for (size_t step = 0; step < steps; step++) {
        relay_push(self->relay, pitches + step * PITCH_BINS, PITCH_BINS);
        relay_push(self->relay, mel + step * STEP_MEL_VALUES, STEP_MEL_VALUES);
    }
    self->pitch_rows.count -= steps * PITCH_BINS;
    self->mel_rows.count -= steps * STEP_MEL_VALUES;
    memmove(pitches, pitches + steps * PITCH_BINS, self->pitch_rows.count * sizeof(float));
    memmove(mel, mel + steps * STEP_MEL_VALUES, self->mel_rows.count * sizeof(float));
}

static void take_pitch_rows(void *context, SpectrumRows rows)
{
    MelodyDetector *self = context;
    POOL_APPEND(self->pool, &self->pitch_rows, rows.magnitudes, (size_t)rows.count * PITCH_BINS);
    send_whole_steps(self);
}

static void push_mel(void *context, const float *mel, size_t count)
{
    MelodyDetector *self = context;
    POOL_APPEND(self->pool, &self->mel_rows, mel, count);
    send_whole_steps(self);
}

static void push_samples(void *context, const float *samples, size_t count)
{
    spectrogram_push(((MelodyDetector *)context)->spectrogram, samples, count);
}

static void *open_melody(Pool *pool, const AnalysisTuning *tuning, bool may_use_thread)
{
    (void)tuning;
    MelodyDetector *self = POOL_NEW(pool, MelodyDetector);
    self->pool = pool;
    self->network = melody_network_new(pool, &self->heard);
    self->relay = relay_new(pool, &(RelayOpts){.block_size = (size_t)STEPS_PER_BLOCK * STEP_VALUES,
                                               .threaded = may_use_thread,
                                               .sink = feed_network,
                                               .context = self});
    self->spectrogram = spectrogram_new(pool, &(SpectrogramOpts){.fft_size = PITCH_FFT_SIZE,
                                                                 .hop = PITCH_HOP,
                                                                 .magnitude_bank = harmonics_filterbank(pool),
                                                                 .on_rows = take_pitch_rows,
                                                                 .context = self});
    return self;
}

static void finish_melody(void *context, const Features *features, Timeline *timeline)
{
    MelodyDetector *self = context;
    spectrogram_finish(self->spectrogram);
    relay_finish(self->relay);
    melody_network_finish(self->network);
    timeline->melody = melody_find(&self->heard, features);
}

const Detector detector_melody = {
    .open = open_melody, .push_samples = push_samples, .push_mel = push_mel, .finish = finish_melody};
