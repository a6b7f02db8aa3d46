/* attacks_kernel.h: the one source of attacks.h's kernel. See simd.h. */
#pragma once

#include "common/analysis/features/attacks.h"
#include "common/analysis/simd/vector.h"

enum {
    STEP = 16, /* samples */
    STEPS = MEL_FFT_SIZE / STEP,
    SETTLING_STEPS = 4,
    FIRST_CANDIDATE = (MEL_FFT_SIZE - MEL_HOP) / 2 / STEP - 1, /* one beyond the hop, for comparing */
    LAST_CANDIDATE = STEPS - FIRST_CANDIDATE,
    LOW_DELAY_STEPS = 1, /* of the low band's filter */
};

typedef struct {
    Vec sharpness;
    Vec score; /* of squares, so that the band with the attack places it and ripples in the others do not */
} Candidate;

/* One-pole filters split the sound near 250 Hz and 2.5 kHz. */
static void measure_energies(const float *samples, Vec energies[BAND_COUNT][STEPS])
{
    const Vec slow = vec_splat(0.93F), fast = vec_splat(0.5F);
    const float slow_gain = 0.07F, slope_gain = 40;
    Vec below_high = {0}, below_mid = {0}, low = {0}, last_above = {0};
    for (int step = 0; step < STEPS; step++) {
        Vec columns[STEP], mid_energy = {0}, high_energy = {0};
        for (long i = 0; i < STEP; i += VEC_LANES) vec_load_columns(samples + i, MEL_HOP, columns + i);
        samples += STEP;
#pragma GCC unroll 16
        for (int i = 0; i < STEP; i++) {
            below_high = vec_fma(below_high, fast, columns[i] * fast);
            below_mid = vec_fma(below_mid, slow, columns[i] * slow_gain);
            low = vec_fma(low, slow, below_mid * slow_gain);
            Vec mid = below_high - below_mid, above = columns[i] - below_high, high = above - last_above;
            last_above = above;
            mid_energy = vec_fma(mid, mid, mid_energy);
            high_energy = vec_fma(high, high, high_energy);
        }
        /* A bass note's slope is a quarter turn ahead of it, so their squares add up to a steady level. */
        Vec slope = (below_mid - low) * (slow_gain * slope_gain);
        energies[BAND_LOW][step] = vec_fma(low, low, slope * slope) * (float)STEP;
        energies[BAND_MID][step] = mid_energy;
        energies[BAND_HIGH][step] = high_energy;
    }
}

static Vec mean_energy(Vec energies[BAND_COUNT][STEPS])
{
    Vec sum = {0};
    for (int step = SETTLING_STEPS; step < STEPS; step++)
        sum += energies[BAND_LOW][step] + energies[BAND_MID][step] + energies[BAND_HIGH][step];
    return sum / (float)(STEPS - SETTLING_STEPS);
}

/* Adds to each candidate how far the energy after it exceeds that before. Both fade by `kept` each step. */
static void add_contrasts(const Vec *energy, int steps, float kept, Vec faint, float weight,
                          Candidate candidates[STEPS])
{
    Vec afters[STEPS], after = energy[steps - 1], before = energy[SETTLING_STEPS], loudest = {0};
    for (int step = steps - 1; step >= FIRST_CANDIDATE; step--) {
        afters[step] = after = vec_fma(after, vec_splat(kept), energy[step] * (1 - kept));
        loudest = vec_max(loudest, after);
    }
    /* Without it, every moment of the silence before a sound would score as high as the sound's start. */
    Vec floor = loudest * 0.3F + faint;
    for (int step = SETTLING_STEPS; step <= LAST_CANDIDATE; step++) {
        if (step >= FIRST_CANDIDATE) {
            Vec contrast = (afters[step] - before) / (afters[step] + before + floor);
            candidates[step].sharpness += weight * contrast;
            candidates[step].score += weight * contrast * vec_max(contrast, vec_splat(0));
        }
        before = vec_fma(before, vec_splat(kept), energy[step] * (1 - kept));
    }
}

static void find_in_lanes(const float *samples, Attack *attacks)
{
    static const float kept[BAND_COUNT] = {0.88F, 0.86F, 0.82F}, weights[BAND_COUNT] = {0.23F, 0.4F, 0.52F};
    Vec energies[BAND_COUNT][STEPS];
    Candidate candidates[STEPS] = {0};
    measure_energies(samples, energies);

    Vec faint = mean_energy(energies) * 1e-4F + SILENT_POWER;
    for (Band band = 0; band < BAND_COUNT; band++) {
        int delay = band == BAND_LOW ? LOW_DELAY_STEPS : 0;
        add_contrasts(energies[band] + delay, STEPS - delay, kept[band], faint, weights[band], candidates);
    }
    Candidate best = {0};
    Vec best_step = vec_splat(STEPS / 2.0F);
    for (int step = FIRST_CANDIDATE + 1; step < LAST_CANDIDATE; step++) {
        /* A score that still climbs at the hop's edge belongs to the next frame's attack. */
        const Candidate *at = &candidates[step];
        VecInt wins = (at->score > best.score) & (at->score >= at[-1].score) & (at->score >= at[1].score);
        best_step = vec_select(wins, vec_splat((float)step), best_step);
        best.score = vec_select(wins, at->score, best.score);
        best.sharpness = vec_select(wins, at->sharpness, best.sharpness);
    }
    best.sharpness = vec_max(best.sharpness, vec_splat(0));
    /* The winning step begins before the sound does: by half a step, on average. */
    Vec offset_s = ((best_step + 0.5F) * (float)STEP - MEL_FFT_SIZE / 2.0F) / (float)ANALYSIS_RATE_HZ;
    for (int lane = 0; lane < VEC_LANES; lane++)
        attacks[lane] = (Attack){best.sharpness[lane], offset_s[lane]};
}

static void find(const float *samples, Attack *attacks)
{
    for (long frame = 0; frame < SIMD_MAX_LANES; frame += VEC_LANES)
        find_in_lanes(samples + frame * MEL_HOP, attacks + frame);
}

const AttackKernel SIMD_NAME(attack_kernel) = {find};
