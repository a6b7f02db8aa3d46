#include "common/analysis/tracker/rests.h"

#include <math.h>

#include "common/base/maths.h"

typedef enum { HEARD, UNMARKED, SILENT } Presence;
enum { NEARBY_FRAMES = MEL_RATE_HZ / 4 };

static float silence_level(const Activations *activations)
{
    const float below_the_music = 0.003F; /* 50 dB */
    const float dither = 2e-5F;
    double sum = 0;
    LIST_EACH(frame, &activations->frames) sum += frame->level;
    return fmaxf(dither, below_the_music * (float)(sum / (double)activations->frames.count));
}

static Presence presence_of(Tap tap, const Activations *activations, float silence)
{
    long frame = lrint(tap.frame), last = (long)activations->frames.count - 1;
    if (activations->frames.items[MIN(frame + 1, last)].level < silence) return SILENT;
    /* Off-beats nearby show that the pulse goes on, just as the beat itself would. */
    for (long near = MAX(0, frame - NEARBY_FRAMES); near <= MIN(frame + NEARBY_FRAMES, last); near++)
        if (activations->frames.items[near].beat > 0.1F) return HEARD;
    return UNMARKED;
}

/* Removes each run of taps no more present than `kind` that lasts long enough or reaches an end of the audio.
 */
static void remove_runs(TapList *taps, const Activations *activations, Presence kind, double shortest_frames)
{
    float silence = silence_level(activations);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < taps->count; first = end) {
        while (end < taps->count && presence_of(taps->items[end], activations, silence) >= kind) end++;
        bool is_run = end > first;
        if (!is_run) end++;
        bool is_long = taps->items[end - 1].frame - taps->items[first].frame >= shortest_frames;
        if (is_run && (is_long || first == 0 || end == taps->count)) continue;
        for (size_t i = first; i < end; i++) taps->items[kept++] = taps->items[i];
    }
    taps->count = kept;
}

/* Some eight beats in a row must be clear. */
static bool has_pulse(const TapList *taps)
{
    enum { RUN = 8, FEWEST = 4 };
    float sum = 0, best = 0;
    for (size_t i = 0; i < taps->count; i++) {
        sum += taps->items[i].support - (i >= RUN ? taps->items[i - RUN].support : 0);
        best = fmaxf(best, sum);
    }
    return taps->count >= FEWEST && best > 0.22F * RUN;
}

void rests_remove(TapList *taps, const Activations *activations)
{
    remove_runs(taps, activations, UNMARKED, 6.0 * MEL_RATE_HZ);
    remove_runs(taps, activations, SILENT, 1.0 * MEL_RATE_HZ);
    if (!has_pulse(taps)) taps->count = 0;
}
