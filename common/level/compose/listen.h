/* listen.h: what is sounding in a stretch of the timeline. */
#pragma once

#include "common/level/compose/composer.h"

/* The places in a beat where a note may fall: on it, and at its quarters and thirds. */
typedef enum {
    SLOT_BEAT,
    SLOT_QUARTER,
    SLOT_THIRD,
    SLOT_HALF,
    SLOT_TWO_THIRDS,
    SLOT_THREE_QUARTERS,
    SLOTS_PER_BEAT
} Slot;
enum { SLOTS_PER_BAR = SLOTS_PER_BEAT * TIMELINE_LARGEST_METER };
extern const float slot_shares[SLOTS_PER_BEAT]; /* of a beat */

typedef struct {
    int32_t time_ms;            /* on the grid, or at the onset where that is played well off it */
    float strength[BAND_COUNT]; /* of the onsets there */
    bool struck;                /* there is an onset */
    bool audible;               /* struck, or a beat that can be felt */
} SlotSound;

/* Fills the first meter * SLOTS_PER_BEAT slots, by bar position; those that a short bar lacks are silent. */
void listen_to_bar(const Composer *composer, const Bar *bar, SlotSound *slots);
size_t listen_first_onset(const Composer *composer, int32_t from_ms);
/* The mean of one band's energy curve. */
float listen_band_energy(const Composer *composer, Band band, int32_t start_ms, int32_t end_ms);
float listen_energy(const Composer *composer, int32_t start_ms, int32_t end_ms);
bool listen_is_silent(const Composer *composer, int32_t time_ms);
/* The share of the stretch in which long tones sound, counting overlaps twice. */
float listen_sustained_share(const Composer *composer, int32_t start_ms, int32_t end_ms);
/* Of the long tones that began from earliest_ms to latest_ms, the one that lasts longest; or NULL. */
const Sustain *listen_for_sustain(const Composer *composer, int32_t earliest_ms, int32_t latest_ms);
