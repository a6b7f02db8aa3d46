#include "training/bridge.h"

#include <math.h>
#include <string.h>

#include "common/analysis/net/dense.h"
#include "common/analysis/parts/pitch.h"
#include "common/analysis/spectrum/spectrogram.h"
#include "common/analysis/tracker/tracker.h"

typedef struct {
    float *end;
    size_t width;
} Table;

static void append_rows(void *context, SpectrumRows rows)
{
    Table *table = context;
    size_t values = (size_t)rows.count * table->width;
    memcpy(table->end, rows.magnitudes, values * sizeof(float));
    table->end += values;
}

/* Frees the pool. */
static void transform(Pool *pool, SpectrogramOpts opts, const float *samples, size_t count, Table table)
{
    opts.on_rows = append_rows;
    opts.context = &table;
    Spectrogram *spectrogram = spectrogram_new(pool, &opts);
    spectrogram_push(spectrogram, samples, count);
    spectrogram_finish(spectrogram);
    pool_free(pool);
}

void bridge_mel(const float *samples, size_t count, float *mel)
{
    Pool *pool = pool_new();
    SpectrogramOpts opts = {.fft_size = MEL_FFT_SIZE, .hop = MEL_HOP, .magnitude_bank = mel_filterbank(pool)};
    transform(pool, opts, samples, count, (Table){mel, MEL_BANDS});
}

void bridge_pitch_spectrum(const float *samples, size_t count, float *magnitudes)
{
    Pool *pool = pool_new();
    SpectrogramOpts opts = {
        .fft_size = PITCH_FFT_SIZE, .hop = PITCH_HOP, .magnitude_bank = harmonics_filterbank(pool)};
    transform(pool, opts, samples, count, (Table){magnitudes, PITCH_BINS});
}

void bridge_harmonics(const float *magnitudes, size_t steps, float *features)
{
    HarmonicMemory memory = {0};
    _Alignas(int32_t) int16_t measures[BINS_REACHED][BIN_MEASURES] = {0};
    for (size_t step = 0; step < steps; step++) {
        SIMD_PICK(pitch_kernel)->measure(&memory, magnitudes + step * PITCH_BINS, measures);
        for (int pitch = 0; pitch < PITCHES; pitch++) {
            for (int multiple = 0; multiple < MULTIPLES; multiple++) {
                int first = BINS_PER_SEMITONE * pitch + harmonics_multiple_bins[multiple];
                for (int i = 0; i < SEMITONE_MEASURES; i++)
                    *features++ =
                        dense_value(measures[first + i / BIN_MEASURES][i % BIN_MEASURES], MEASURE_RANGE);
            }
        }
    }
}

void bridge_features(const float *mel, size_t frames, float *features)
{
    const NetKernels *kernels = SIMD_PICK(net_kernels);
    FeatureMemory memory = {0};
    for (size_t frame = 0; frame < frames; frame++) {
        int16_t integers[NET_FEATURES];
        kernels->describe(&memory, mel + frame * MEL_BANDS, integers);
        for (int i = 0; i < NET_FEATURES; i++) *features++ = dense_value(integers[i], NET_FEATURE_RANGE);
    }
}

size_t bridge_track(const float *weights, const float *mel, size_t frames, BridgeBeat *beats,
                    float *confidence)
{
    Pool *pool = pool_new();
    AnalysisTuning tuning = tuning_defaults();
    Timeline timeline = {0};
    Net *net = net_new_with_weights(pool, weights);
    net_push(net, mel, frames);
    const Activations *activations = net_finish(net);
    Features nothing = features_of_silence(pool);
    tracker_decode(activations, &nothing, &tuning, &timeline);
    size_t count = 0;
    LIST_EACH(beat, &timeline.beats) {
        NetFrame frame = activations->frames.items[lrint(beat->time * MEL_RATE_HZ)];
        beats[count++] = (BridgeBeat){beat->time, beat->bar_position, frame.beat, frame.downbeat};
    }
    *confidence = timeline.confidence;
    pool_free(pool);
    return count;
}
