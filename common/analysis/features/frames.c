#include "common/analysis/features/frames.h"

#include "common/analysis/simd/vector.h"

enum { HEARD_POWER = BAND_COUNT, POWER_COLUMNS, MELS_PER_TIMBRE_BAND = MEL_BANDS / TIMBRE_BANDS };

static int first_mel_band_above(double hz)
{
    int band = 0;
    while (mel_band_hz(band) < hz) band++;
    return band;
}

FrameBuilder frame_builder_make(const AnalysisTuning *tuning, bool want_detail, Features *features)
{
    return (FrameBuilder){.features = features,
                          .want_detail = want_detail,
                          .band_edges = {0, first_mel_band_above(tuning->low_band_hz),
                                         first_mel_band_above(tuning->high_band_hz), MEL_BANDS}};
}

/* The power gain of BS.1770's two filters: a high pass at 38 Hz, and a shelf of 4 dB above 1.7 kHz. */
static double hearing_weight(double hz)
{
    double low = pow(hz / 38.1, 2), high = pow(hz / 1682, 4);
    return pow(low / (1 + low), 2) * (1 + pow(10, 0.4) * high) / (1 + high);
}

Filterbank frame_builder_power_bank(Pool *pool, const AnalysisTuning *tuning)
{
    const double edges_hz[] = {20, tuning->low_band_hz, tuning->high_band_hz, ANALYSIS_RATE_HZ};
    Filterbank bank = {0};
    for (Band band = 0; band < BAND_COUNT; band++)
        filterbank_add(pool, &bank, MEL_FFT_SIZE, edges_hz[band], edges_hz[band + 1], NULL);
    filterbank_add(pool, &bank, MEL_FFT_SIZE, 0, ANALYSIS_RATE_HZ, hearing_weight);
    return bank;
}

static inline float mean(const float *values, int count)
{
    Vec sums = {0};
    int i = 0;
    for (; i + VEC_LANES <= count; i += VEC_LANES) sums += vec_load(values + i);
    float rest = 0;
    for (; i < count; i++) rest += values[i];
    return (vec_sum(sums) + rest) / (float)count;
}

/* Roots, unlike logarithms, need no idea of how loud the song is, and still rank a loud hit above a faint
 * one. Above the low band a rise must clear the neighbouring bands too, so that vibrato and glides are not
 * hits. */
static void measure_flux(const FrameBuilder *builder, const float *roots, const float *earlier, Frame *frame)
{
    float rises[MEL_BANDS];
    for (int i = 0; i < MEL_BANDS; i += VEC_LANES) {
        Vec around =
            vec_max(vec_load(earlier + i), vec_max(vec_load(earlier + i - 1), vec_load(earlier + i + 1)));
        vec_store(rises + i, vec_max(vec_load(roots + i) - around, vec_splat(0)));
    }
    for (int i = 0; i < builder->band_edges[BAND_MID]; i++)
        rises[i] = roots[i] > earlier[i] ? roots[i] - earlier[i] : 0;
    for (Band band = 0; band < BAND_COUNT; band++) {
        int first = builder->band_edges[band], count = builder->band_edges[band + 1] - first;
        frame->flux[band] = mean(rises + first, count);
        frame->level[band] = mean(roots + first, count);
    }
}

static void add_to_slice(FrameBuilder *builder, const float *roots, const float *powers)
{
    Features *features = builder->features;
    if (features->frames.count % FRAMES_PER_SLICE == 0)
        POOL_PUSH(features->pool, &features->slices, (Slice){0});
    Slice *slice = &LIST_LAST(&features->slices);
    for (Band band = 0; band < BAND_COUNT; band++)
        slice->power[band] += powers[band] * (1.0F / (SPECTROGRAM_POWER_GAIN * FRAMES_PER_SLICE));
    Timbre fine;
    _Static_assert(MELS_PER_TIMBRE_BAND == VEC_LANES, "each timbre band is the sum of one vector");
    for (long band = 0; band < TIMBRE_BANDS; band += VEC_LANES) {
        Vec groups[VEC_LANES];
        memcpy(groups, roots + band * MELS_PER_TIMBRE_BAND, sizeof groups);
        Vec means = vec_sum_each(groups) * (1.0F / MELS_PER_TIMBRE_BAND);
        vec_store(fine.bands + band, means);
        vec_store(slice->timbre + band, vec_load(slice->timbre + band) + means * (1.0F / FRAMES_PER_SLICE));
    }
    if (builder->want_detail) POOL_PUSH(features->pool, &features->fine_timbres, fine);
}

static void push_frame(FrameBuilder *builder, const float *mel, const float *powers)
{
    Features *features = builder->features;
    float roots[MEL_BANDS], *two_before = builder->roots[features->frames.count % 2] + 1;
    for (int i = 0; i < MEL_BANDS; i += VEC_LANES) vec_store(roots + i, vec_sqrt(vec_load(mel + i)));
    if (features->frames.count > 0) measure_flux(builder, roots, two_before, &LIST_LAST(&features->frames));
    memcpy(two_before, roots, sizeof roots);
    add_to_slice(builder, roots, powers);
    POOL_PUSH(features->pool, &features->frames,
              (Frame){.power = powers[HEARD_POWER] / SPECTROGRAM_POWER_GAIN});
}

void frame_builder_push(FrameBuilder *builder, SpectrumRows rows)
{
    for (long row = 0; row < rows.count; row++)
        push_frame(builder, rows.magnitudes + row * MEL_BANDS, rows.powers + row * POWER_COLUMNS);
}
