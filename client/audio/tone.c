#include "client/audio/tone.h"

#include <math.h>

#include "common/base/maths.h"

#define DECAYS_TO_SILENCE 7
#define DROP_S 0.025
#define ATTACK_S 0.0005

static float white_noise(int64_t frame)
{
    uint32_t bits = (uint32_t)frame * 0x9E3779B1U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6BU;
    return (float)((bits ^ (bits >> 13)) >> 8) / (float)(1 << 23) - 1;
}

static float sample_at(const Tone *tone, double age_s, int64_t frame)
{
    double cycles = tone->hz * age_s + tone->drop_hz * DROP_S * (1 - expf((float)(-age_s / DROP_S)));
    float phase = (float)(2 * M_PI * (cycles - floor(cycles)));
    float wave = sinf(phase + tone->bright * sinf(phase));
    float hiss = (white_noise(frame) - white_noise(frame - 1)) / 2; /* the difference takes the bass out */
    double envelope = MIN(age_s / ATTACK_S, 1) * expf((float)(-MAX(age_s - tone->hold_s, 0) / tone->decay_s));
    return tone->gain * (float)envelope * (wave + tone->noise * (hiss - wave));
}

double tone_length_s(const Tone *tone)
{
    return MIN(tone->hold_s + DECAYS_TO_SILENCE * tone->decay_s, TONE_LONGEST_S);
}

void tone_mix(const Tone *tone, int rate_hz, int64_t first_frame, float *stereo, int64_t frames)
{
    int64_t start = llround(tone->start_s * rate_hz);
    int64_t end = MIN(start + llround(tone_length_s(tone) * rate_hz), first_frame + frames);
    for (int64_t frame = MAX(start, first_frame); frame < end; frame++) {
        float sample = sample_at(tone, (double)(frame - start) / rate_hz, frame);
        stereo[2 * (frame - first_frame)] += sample;
        stereo[2 * (frame - first_frame) + 1] += sample;
    }
}
