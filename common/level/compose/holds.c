/* Holds ride sustained sound, in the gaps that the rhythm already leaves. */
#include "common/base/maths.h"
#include "common/level/compose/listen.h"

enum {
    SHORTEST_HOLD_MS = 340,
    SHORTEST_LONE_HOLD_MS = 600, /* among hits, a shorter one would only trip the hand */
    LONGEST_HOLD_MS = 4000,
    ATTACK_MS = 90,             /* a tone that starts this near a note is that note's */
    LEGATO_LOOK_BACK_MS = 4000, /* in legato music, so is one that is still ringing */
    SHORTEST_HOLD_STEP_MS = 150,
};
static const int32_t EXIT_MS[DIFFICULTY_COUNT] = {450, 380, 280,
                                                  220}; /* from a hold's end to the next note */

static void try_hold(const Composer *composer, Note *note, int32_t next_ms)
{
    bool legato = composer->phrases.items[note->phrase].legato && note->accent;
    const Sustain *sustain = listen_for_sustain(
        composer, note->time_ms - (legato ? LEGATO_LOOK_BACK_MS : ATTACK_MS), note->time_ms + ATTACK_MS);
    if (!sustain) return;
    int32_t end_ms = MIN(whole_ms(sustain->end) + ATTACK_MS, next_ms - EXIT_MS[composer->level->difficulty]);
    int32_t step_ms = MAX(note->beat_ms / 2 >= SHORTEST_HOLD_STEP_MS ? note->beat_ms / 2 : note->beat_ms, 1);
    int32_t length_ms = MIN(end_ms - note->time_ms, LONGEST_HOLD_MS) / step_ms * step_ms;
    if (length_ms < (legato ? SHORTEST_HOLD_MS : SHORTEST_LONE_HOLD_MS)) return;
    note->end_ms = note->time_ms + length_ms;
    note->band = sustain->band;
    note->wish = OBJECT_EXTENDED_BLOCK;
}

void compose_holds(Composer *composer)
{
    const Level *level = composer->level;
    if (level->mode == MODE_TUNNEL && level->difficulty == DIFFICULTY_EASY) return;
    LIST_EACH(note, &composer->notes)
        try_hold(composer, note, note == &LIST_LAST(&composer->notes) ? level->duration_ms : note[1].time_ms);
}
