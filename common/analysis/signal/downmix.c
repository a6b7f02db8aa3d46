#include "common/analysis/signal/downmix.h"

#include <string.h>

#include "common/analysis/simd/vector.h"

/* Statistics come from a few samples in every so many; a prime keeps clear of the music's periods. */
enum { SURVEY_STRIDE = 53 };
static const float phase_memory_s = 2;

static Vec without_damage(Vec samples)
{
    VecInt sound = (samples < DECODER_LOUDEST_SAMPLE) & (samples > -DECODER_LOUDEST_SAMPLE);
    return (Vec)((VecInt)samples & sound);
}

static Vec load_some(const float *from, int count)
{
    Vec some = {0};
    memcpy(&some, from, count * sizeof(float));
    return some;
}

static void add_scaled(float *mono, const float *channel, float gain, int frames)
{
    int i = 0;
    for (; i + VEC_LANES <= frames; i += VEC_LANES)
        vec_store(mono + i, vec_load(mono + i) + without_damage(vec_load(channel + i)) * gain);
    Vec rest = load_some(mono + i, frames - i) + without_damage(load_some(channel + i, frames - i)) * gain;
    memcpy(mono + i, &rest, (frames - i) * sizeof(float));
}

static float survey_product(const float *a, const float *b, int frames)
{
    Vec sum = {0};
    for (int i = 0; i + VEC_LANES <= frames; i += SURVEY_STRIDE)
        sum += without_damage(vec_load(a + i)) * without_damage(vec_load(b + i));
    return vec_sum(sum);
}

/* The thresholds lie far apart, since each turn makes a click. */
static void follow_phase(ChannelPhase *phase)
{
    float correlation = phase->with_others / (sqrtf(phase->own) * sqrtf(phase->others) + 1e-12F);
    if (correlation < -0.8F) phase->inverted = true;
    if (correlation > 0) phase->inverted = false;
}

void downmix_block(Downmix *downmix, const AudioBlock *block, float *mono)
{
    int frames = block->frames;
    float kept = expf(-(float)frames / ((float)downmix->format.rate_hz * phase_memory_s));
    float gain = downmix->format.channels == 1 ? 1 : 0.5F;
    memset(mono, 0, frames * sizeof(float));
    for (int c = 0; c < downmix->format.channels; c++) {
        const float *channel = block->channels[c];
        ChannelPhase *phase = &downmix->phases[c];
        float energy = survey_product(channel, channel, frames);
        downmix->channels_energy += energy;
        if (c > 0) {
            phase->own = phase->own * kept + energy;
            phase->others = phase->others * kept + survey_product(mono, mono, frames);
            phase->with_others = phase->with_others * kept + survey_product(channel, mono, frames);
            follow_phase(phase);
        }
        add_scaled(mono, channel, phase->inverted ? -gain : gain, frames);
    }
    downmix->mono_energy += survey_product(mono, mono, frames);
}

double downmix_power_ratio(const Downmix *downmix)
{
    return downmix->mono_energy > 0 ? downmix->channels_energy / downmix->mono_energy : 1;
}
