/* Detector `grid`: one steady tempo, from the autocorrelation of the RMS envelope's rises, laid at the phase
 * that collects most of them. It suits sequenced music and cannot follow a change of tempo. */
#include <math.h>

#include "common/analysis/detector.h"
#include "common/analysis/detectors/beats.h"
#include "common/analysis/simd/vector.h"
#include "common/analysis/spectrum/framer.h"
#include "common/base/maths.h"

enum { WINDOW_HOPS = 4, MULTIPLES = 4, PHASES = 64, FIRST_SPAN_BEATS = 64, TRIES_EACH_WAY = 8 };

typedef struct {
    Pool *pool;
    const AnalysisTuning *tuning;
    double rate_hz; /* of the envelope */
    Framer framer;
    float last_level;
    FloatList rises;
} GridDetector;

/* Period and phase are in steps of the envelope. */
typedef struct {
    double period, phase;
    double score; /* the rises on the grid, as a multiple of those at any phase */
} Grid;

static double dot(const float *a, const float *b, size_t count)
{
    Vec sums = {0};
    size_t i = 0;
    for (; i + VEC_LANES <= count; i += VEC_LANES) sums += vec_load(a + i) * vec_load(b + i);
    for (; i < count; i++) sums[0] += a[i] * b[i];
    return vec_sum(sums);
}

static void take_frames(void *context, const float *samples, int count)
{
    GridDetector *self = context;
    const FramerOpts *framing = &self->framer.opts;
    for (int frame = 0; frame < count; frame++, samples += framing->hop) {
        float rms = sqrtf((float)dot(samples, samples, framing->size) / (float)framing->size);
        POOL_PUSH(self->pool, &self->rises, MAX(rms - self->last_level, 0));
        self->last_level = rms;
    }
}

static void *open_grid(Pool *pool, const AnalysisTuning *tuning, bool may_use_thread)
{
    (void)may_use_thread;
    GridDetector *self = POOL_NEW(pool, GridDetector);
    int hop = tuning->grid_hop;
    self->pool = pool;
    self->tuning = tuning;
    self->rate_hz = (double)ANALYSIS_RATE_HZ / hop;
    self->framer = framer_make(
        pool, &(FramerOpts){.size = WINDOW_HOPS * hop, .hop = hop, .on_batch = take_frames, .context = self});
    return self;
}

static void push_samples(void *context, const float *samples, size_t count)
{
    framer_push(&((GridDetector *)context)->framer, samples, count);
}

/* The period whose first multiples the envelope resembles itself most at, leaning towards 120 BPM. */
static double rough_period(const GridDetector *self)
{
    const AnalysisTuning *tuning = self->tuning;
    double shortest = 60 * self->rate_hz / fmax(tuning->grid_min_bpm, tuning->grid_max_bpm);
    double longest = 60 * self->rate_hz / fmin(tuning->grid_min_bpm, tuning->grid_max_bpm);
    size_t lags = (size_t)(MULTIPLES * longest) + 2, count = self->rises.count;
    double *likeness = POOL_ARRAY(self->pool, double, lags), mean = 0, best_period = shortest,
           best_score = -INFINITY;
    for (size_t lag = 1; lag < MIN(lags, count); lag++) {
        likeness[lag] = dot(self->rises.items, self->rises.items + lag, count - lag);
        mean += likeness[lag] / (double)lags;
    }
    for (int step = 0; shortest + step / (2.0 * MULTIPLES) <= longest; step++) {
        double period = shortest + step / (2.0 * MULTIPLES), score = 0;
        for (int multiple = 1; multiple <= MULTIPLES; multiple *= 2) {
            double whole, part = modf(period * multiple, &whole);
            score += (1 - part) * likeness[(size_t)whole] + part * likeness[(size_t)whole + 1] - mean;
        }
        score *= exp(-0.5 * pow(log2(period / (self->rate_hz / 2)), 2));
        if (score <= best_score) continue;
        best_score = score;
        best_period = period;
    }
    pool_drop(self->pool, likeness);
    return best_period;
}

/* Folds the rises from `first` to `end` onto one period. */
static Grid best_phase(const FloatList *rises, size_t first, size_t end, double period)
{
    double sums[PHASES] = {0}, total = 0, phases_per_step = PHASES / period;
    for (size_t i = first; i < end; i++) {
        sums[(size_t)((double)i * phases_per_step) % PHASES] += rises->items[i];
        total += rises->items[i];
    }
    Grid grid = {.period = period};
    for (int i = 0; i < PHASES && total > 0; i++) {
        double around = sums[(i + PHASES - 1) % PHASES] + 2 * sums[i] + sums[(i + 1) % PHASES];
        double score = around / 4 * PHASES / total;
        if (score > grid.score) grid = (Grid){period, (i + 0.5) / phases_per_step, score};
    }
    return grid;
}

/* Fits the middle of the song, then ever more of it, each time with finer steps of the period. */
static Grid fit_grid(const FloatList *rises, double period)
{
    Grid best = {.period = period};
    size_t span = (size_t)(FIRST_SPAN_BEATS * period);
    for (bool whole = false; !whole; span *= 3) {
        whole = span >= 2 * rises->count;
        size_t length = MIN(span, rises->count), first = (rises->count - length) / 2;
        double centre = best.period, step = centre * centre / (double)span / 32;
        best.score = 0;
        for (int attempt = -TRIES_EACH_WAY; attempt <= TRIES_EACH_WAY; attempt++) {
            Grid grid = best_phase(rises, first, first + length, centre + attempt * step);
            if (grid.score > best.score) best = grid;
        }
    }
    return best;
}

/* A beat needs an onset on it, or one shortly before and another shortly after. */
static void keep_heard_beats(BeatList *beats, const OnsetList *onsets, double period_s)
{
    size_t kept = 0, next = 0;
    LIST_EACH(beat, beats) {
        while (next < onsets->count && onsets->items[next].time < beat->time - 0.05) next++;
        if (next == onsets->count) break;
        double after_s = onsets->items[next].time - beat->time;
        bool between = next > 0 && onsets->items[next].time - onsets->items[next - 1].time < 4.1 * period_s;
        if (after_s < 0.05 || between) beats->items[kept++] = *beat;
    }
    beats->count = kept;
}

/* The envelope gives the period to a few milliseconds over the whole song. Attacks are far sharper, so this
 * tilts the grid onto the line through those that it passes close to, and returns the new period. */
static double tilt_onto_attacks(BeatList *beats, const Features *features, double period_s)
{
    double weight = 0, x = 0, y = 0, xx = 0, xy = 0;
    LIST_EACH(beat, beats) {
        float sharpness;
        double error_s = features_attack_near(features, beat->time, 0.015, &sharpness) - beat->time;
        double trust = pow(sharpness, 4);
        weight += trust;
        x += trust * beat->time;
        y += trust * error_s;
        xx += trust * beat->time * beat->time;
        xy += trust * beat->time * error_s;
    }
    double spread = weight * xx - x * x, length_s = LIST_LAST(beats).time - beats->items[0].time;
    if (spread <= pow(weight * length_s / 8, 2)) return period_s; /* too little of the song has any */
    double slope = (weight * xy - x * y) / spread;
    LIST_EACH(beat, beats) beat->time += slope * (beat->time - x / weight);
    return period_s * (1 + slope);
}

static void lay_beats(const GridDetector *self, Grid grid, const Features *features, Timeline *timeline)
{
    /* The envelope rises as a sound enters its window, half a window before the frame's centre. */
    double period_s = grid.period / self->rate_hz, lead_s = (WINDOW_HOPS - 2) / 2.0 / self->rate_hz;
    double first_s = fmod(grid.phase / self->rate_hz + lead_s + 0.02, period_s) - 0.02;
    BeatList *beats = &timeline->beats;
    for (int i = 0; first_s + i * period_s < features->duration_s; i++)
        POOL_PUSH(features->pool, beats, (Beat){.time = first_s + i * period_s});
    keep_heard_beats(beats, &timeline->onsets, period_s);
    if (beats->count < FEWEST_BEATS) return;
    beats_align(beats, features, fmin(0.03 + lead_s, period_s / 4));
    timeline->tempo = 60 / tilt_onto_attacks(beats, features, period_s);
    beats_align(beats, features, 0.015);
    beats_weigh(beats, features);
}

static void finish_grid(void *context, const Features *features, Timeline *timeline)
{
    GridDetector *self = context;
    framer_finish(&self->framer);
    Grid grid = fit_grid(&self->rises, rough_period(self));
    if (grid.score > 0) lay_beats(self, grid, features, timeline);
    if (timeline->beats.count < FEWEST_BEATS) {
        timeline->beats.count = 0;
        return;
    }

    /* Even noise folds into some peak: the fewer the beats, the higher. */
    double by_chance = 1 + 8 / sqrt((double)timeline->beats.count);
    timeline->confidence = (float)fmax(0, 1 - by_chance / grid.score);
    beats_count_bars(timeline, features);
    beats_offer_octaves(features->pool, timeline);
}

const Detector detector_grid = {
    .open = open_grid, .push_samples = push_samples, .finish = finish_grid, .needs_onsets = true};
