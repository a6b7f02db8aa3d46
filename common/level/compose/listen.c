#include "common/level/compose/listen.h"

#include <math.h>

#include "common/base/maths.h"
#include "common/level/ordered.h"

enum {
    SNAP_MS = 20,  /* an onset this near its slot is on the grid */
    REACH_MS = 45, /* one further than this from every slot belongs to none */
    FELT_BEAT_PERCENT = 20,
    SUSTAIN_LOOK_BACK_MS = 16000,
};
static const float FELT_BAR_ENERGY = 0.08F;
static const float SILENT_ENERGY = 0.01F; /* 40 dB under the song's loud parts */

const float slot_shares[SLOTS_PER_BEAT] = {0, 0.25F, 1.0F / 3, 0.5F, 2.0F / 3, 0.75F};

size_t listen_first_onset(const Composer *composer, int32_t from_ms)
{
    size_t index;
    ORDERED_FIND(index, &composer->timeline->onsets, time, from_ms / 1000.0);
    return index;
}

float listen_band_energy(const Composer *composer, Band band, int32_t start_ms, int32_t end_ms)
{
    const Energy *energy = &composer->timeline->energy;
    size_t count = energy->bands[band].count;
    if (!count) return 0;
    size_t first = MIN((size_t)((int64_t)start_ms * energy->rate / 1000), count - 1);
    size_t past = CLAMP((size_t)((int64_t)end_ms * energy->rate / 1000), first + 1, count);
    float sum = 0;
    for (size_t i = first; i < past; i++) sum += energy->bands[band].items[i];
    return sum / (float)(past - first);
}

float listen_energy(const Composer *composer, int32_t start_ms, int32_t end_ms)
{
    float sum = 0;
    for (Band band = 0; band < BAND_COUNT; band++)
        sum += listen_band_energy(composer, band, start_ms, end_ms);
    return sum / BAND_COUNT;
}

bool listen_is_silent(const Composer *composer, int32_t time_ms)
{
    for (Band band = 0; band < BAND_COUNT; band++)
        if (listen_band_energy(composer, band, time_ms, time_ms + 200) >= SILENT_ENERGY) return false;
    return true;
}

static void hear_onset(SlotSound *slots, const int32_t *grid_ms, const Onset *onset)
{
    int32_t time_ms = whole_ms(onset->time);
    Slot nearest = SLOT_BEAT;
    for (Slot slot = SLOT_QUARTER; slot < SLOTS_PER_BEAT; slot++)
        if (abs(time_ms - grid_ms[slot]) < abs(time_ms - grid_ms[nearest])) nearest = slot;
    int32_t off_ms = abs(time_ms - grid_ms[nearest]);
    if (off_ms > REACH_MS) return;
    SlotSound *sound = &slots[nearest];
    if (nearest == SLOT_BEAT || off_ms <= SNAP_MS)
        sound->time_ms = grid_ms[nearest];
    else if (!sound->struck)
        sound->time_ms = time_ms;
    sound->strength[onset->band] = MAX(sound->strength[onset->band], onset->strength);
    sound->struck = sound->audible = true;
}

static void listen_to_beat(const Composer *composer, const LevelBeat *beat, int32_t end_ms, SlotSound *slots)
{
    const OnsetList *onsets = &composer->timeline->onsets;
    int32_t length_ms = end_ms - beat->time_ms, lead_ms = MIN(REACH_MS, length_ms / 8),
            grid_ms[SLOTS_PER_BEAT];
    for (Slot slot = SLOT_BEAT; slot < SLOTS_PER_BEAT; slot++)
        slots[slot].time_ms = grid_ms[slot] = beat->time_ms + (int32_t)((float)length_ms * slot_shares[slot]);
    for (size_t i = listen_first_onset(composer, beat->time_ms - lead_ms);
         i < onsets->count && whole_ms(onsets->items[i].time) < end_ms - lead_ms; i++)
        hear_onset(slots, grid_ms, &onsets->items[i]);
    /* Through pads and strings, where nothing is struck, the bar line can still be felt. */
    slots->audible |=
        beat->strength >= FELT_BEAT_PERCENT ||
        (beat->bar_position == 1 && listen_energy(composer, beat->time_ms, end_ms) >= FELT_BAR_ENERGY);
}

void listen_to_bar(const Composer *composer, const Bar *bar, SlotSound *slots)
{
    memset(slots, 0, (size_t)composer->level->meter * SLOTS_PER_BEAT * sizeof *slots);
    for (int i = 0; i < bar->beats; i++) {
        const LevelBeat *beat = &composer->level->beats.items[bar->first_beat + (size_t)i];
        listen_to_beat(composer, beat, i + 1 < bar->beats ? beat[1].time_ms : bar->end_ms,
                       &slots[(size_t)(beat->bar_position - 1) * SLOTS_PER_BEAT]);
    }
}

static size_t first_sustain(const SustainList *sustains, int32_t from_ms)
{
    size_t index;
    ORDERED_FIND(index, sustains, start, from_ms / 1000.0);
    return index;
}

float listen_sustained_share(const Composer *composer, int32_t start_ms, int32_t end_ms)
{
    const SustainList *sustains = &composer->timeline->sustains;
    double start = start_ms / 1000.0, end = end_ms / 1000.0, seconds = 0;
    for (size_t i = first_sustain(sustains, start_ms - SUSTAIN_LOOK_BACK_MS);
         i < sustains->count && sustains->items[i].start < end; i++)
        seconds += fmax(0, fmin(end, sustains->items[i].end) - fmax(start, sustains->items[i].start));
    return (float)(seconds / (end - start));
}

const Sustain *listen_for_sustain(const Composer *composer, int32_t earliest_ms, int32_t latest_ms)
{
    const SustainList *sustains = &composer->timeline->sustains;
    const Sustain *longest = NULL;
    for (size_t i = first_sustain(sustains, earliest_ms);
         i < sustains->count && whole_ms(sustains->items[i].start) <= latest_ms; i++)
        if (!longest || sustains->items[i].end > longest->end) longest = &sustains->items[i];
    return longest;
}
