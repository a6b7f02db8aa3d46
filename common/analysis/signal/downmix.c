#include "common/analysis/signal/downmix.h"

#include "common/analysis/simd/vector.h"
#include "common/base/maths.h"

/* Statistics come from one frame in this many; a prime keeps clear of the music's periods. */
enum { SURVEY_STRIDE = 31 };
enum { RUN_FRAMES = 1024 }; /* so few that the survey finds them in the nearest cache */
static const float phase_memory_s = 2, negligible = 1e-14F;
static const float loudest_sample = 64; /* a value beyond this, or one that is not a number, is damage */

static float without_damage(float sample)
{
    return fabsf(sample) < loudest_sample ? sample : 0;
}

static float gain_of(const Downmix *downmix, int channel)
{
    return downmix->channels == 1 ? 1 : downmix->phases[channel].inverted ? -0.5F : 0.5F;
}

static Vec load_sound(const float *samples, size_t stride)
{
    Vec some = {0};
    if (stride == 1)
        some = vec_load(samples);
    else
#pragma GCC unroll 16
        for (int lane = 0; lane < VEC_LANES; lane++) some[lane] = samples[lane * stride];
    Vec size = (Vec)((VecInt)some & INT32_MAX);
    return (Vec)((VecInt)some & (size < loudest_sample));
}

/* Inlined, so that mono and stereo get loops of their own. */
__attribute__((always_inline)) static inline void mix_with(const Downmix *downmix, const Channels *channels,
                                                           int count, size_t stride, size_t frame, size_t end,
                                                           float *mono)
{
    const float *first[TACTUS_MAX_CHANNELS];
    float gains[TACTUS_MAX_CHANNELS];
    for (int c = 0; c < count; c++) {
        first[c] = channels->first[c];
        gains[c] = gain_of(downmix, c);
    }
    for (; frame + VEC_LANES <= end; frame += VEC_LANES) {
        Vec sum = {0};
#pragma GCC unroll 2
        for (int c = 0; c < count; c++) sum += load_sound(first[c] + frame * stride, stride) * gains[c];
        vec_store(mono + frame, sum);
    }
    for (; frame < end; frame++) {
        mono[frame] = 0;
        for (int c = 0; c < count; c++) mono[frame] += without_damage(first[c][frame * stride]) * gains[c];
    }
}

static void mix(const Downmix *downmix, const Channels *channels, size_t first, size_t end, float *mono)
{
    if (downmix->channels == 1)
        mix_with(downmix, channels, 1, 1, first, end, mono);
    else if (downmix->channels == 2 && channels->stride == 1)
        mix_with(downmix, channels, 2, 1, first, end, mono);
    else
        mix_with(downmix, channels, downmix->channels, channels->stride, first, end, mono);
}

/* Adds one frame to the statistics. */
static void survey(Downmix *downmix, const Channels *channels, size_t frame, float kept)
{
    float others = 0;
    for (int c = 0; c < downmix->channels; c++) {
        float own = without_damage(channels->first[c][frame * channels->stride]);
        ChannelPhase *phase = &downmix->phases[c];
        phase->own = phase->own * kept + own * own + negligible;
        phase->others = phase->others * kept + others * others + negligible;
        phase->with_others = phase->with_others * kept + own * others + negligible;
        others += own * gain_of(downmix, c);
        downmix->channels_energy += own * own;
    }
    downmix->mono_energy += others * others;
}

/* A channel turns over at a correlation of -0.8 and back at 0. They lie far apart, since each turn clicks. */
static bool should_turn(const ChannelPhase *phase)
{
    if (phase->with_others > 0) return phase->inverted;
    return !phase->inverted && phase->with_others * phase->with_others > 0.64F * phase->own * phase->others;
}

/* Whether any channel turned over. */
static bool turn_opposing(Downmix *downmix)
{
    bool turned = false;
    for (int c = 1; c < downmix->channels; c++) {
        if (!should_turn(&downmix->phases[c])) continue;
        downmix->phases[c].inverted = !downmix->phases[c].inverted;
        turned = true;
    }
    return turned;
}

void downmix_block(Downmix *downmix, const Channels *channels, size_t frames, float *mono)
{
    float kept = expf(-SURVEY_STRIDE / ((float)downmix->rate_hz * phase_memory_s));
    size_t frame = downmix->channels > 1 ? downmix->next_surveyed : frames;
    for (size_t first = 0; first < frames; first += RUN_FRAMES) {
        size_t end = MIN(first + RUN_FRAMES, frames);
        mix(downmix, channels, first, end, mono);
        for (; frame < end; frame += SURVEY_STRIDE) {
            survey(downmix, channels, frame, kept);
            if (turn_opposing(downmix)) mix(downmix, channels, frame, end, mono);
        }
    }
    downmix->next_surveyed = frame - frames;
}

double downmix_power_ratio(const Downmix *downmix)
{
    return downmix->mono_energy > 0 ? downmix->channels_energy / downmix->mono_energy : 1;
}
