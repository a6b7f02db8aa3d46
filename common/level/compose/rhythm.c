/* When the player acts: as much of each phrase's groove as its energy has room for, less the rests. */
#include <math.h>

#include "common/base/maths.h"
#include "common/level/compose/groove.h"

enum {
    TAIL_MS = 400, /* the last action is over before the song is */
    SHORT_BREATH_MS = 380,
    LONG_BREATH_MS = 700,
    FREE_BEAT_MS = 500,
};
static const float LEGATO_SHARE = 0.5F, LEGATO_ENERGY = 0.55F, LEGATO_THINNING = 0.7F, BREAK_THINNING = 0.8F;
static const float SLOWEST_RATE = 0.6F;      /* with less to do than this, a player stops feeling the beat */
static const float BUILD_START = 0.9F;       /* of its section's rate; a build ends at the peak's */
static const float FREE_TIME_CAUTION = 1.5F; /* what cannot be counted needs more room */
static const float WEAKEST_FREE_ONSET = 0.15F;

static float peak_rate(const Composer *composer)
{
    const LevelSettings *settings = composer->settings;
    const double rates[] = {settings->easy_rate, settings->normal_rate, settings->hard_rate,
                            settings->expert_rate};
    return (float)rates[composer->level->difficulty];
}

/* One rate for a phrase and all its returns, so that they share their rhythm. */
static float settle_rate(Composer *composer, Phrase *original)
{
    Phrase *phrases = composer->phrases.items;
    float energy = 0, sustained = 0, count = 0;
    for (int i = original->original; i != NO_PHRASE; i = phrases[i].next_return) {
        energy += phrases[i].role == ROLE_DROP ? (1 + phrases[i].energy) / 2 : phrases[i].energy;
        sustained += listen_sustained_share(composer, phrases[i].start_ms, phrases[i].end_ms);
        count++;
    }
    energy /= count;
    original->legato = sustained / count >= LEGATO_SHARE && energy < LEGATO_ENERGY;
    float calm = (float)composer->settings->calm_share;
    float thinning = original->legato ? LEGATO_THINNING : original->role == ROLE_BREAK ? BREAK_THINNING : 1;
    float peak = peak_rate(composer);
    return MAX(peak * (calm + (1 - calm) * energy) * thinning, MIN(peak, SLOWEST_RATE));
}

static float rate_in_bar(const Composer *composer, const Phrase *phrase, const Bar *bar, float rate)
{
    if (phrase->role != ROLE_BUILD) return rate;
    const LevelSection *build = level_section_at(composer->level, bar->start_ms);
    float progress = (float)(bar->end_ms - build->start_ms) / (float)(build->end_ms - build->start_ms);
    return rate * BUILD_START + (peak_rate(composer) - rate * BUILD_START) * progress * progress;
}

/* The time at the end of a phrase that is left empty: longer after eight bars and at the end of a section. */
static int32_t breath_ms(const Phrase *phrase, float beat_ms)
{
    bool is_long = phrase->ends_section || phrase->place % 2 || phrase->bars >= 8;
    float beats = ceilf((is_long ? LONG_BREATH_MS : SHORT_BREATH_MS) / beat_ms);
    return phrase->bars < 2 ? 0 : (int32_t)((beats - 0.15F) * beat_ms);
}

static Note note_of(const SlotSound *sound, Band layer)
{
    Note note = {.time_ms = sound->time_ms, .end_ms = sound->time_ms, .band = layer, .wish = OBJECT_BLOCK};
    for (Band band = 0; band < BAND_COUNT; band++) note.strength = MAX(note.strength, sound->strength[band]);
    /* A kick or a snare spills into the bands above it, so the lowest strong band names the sound. */
    for (int band = BAND_HIGH; band >= BAND_LOW; band--)
        if (sound->strength[band] > 0.75F * note.strength) note.band = (Band)band;
    return note;
}

/* The groove as one bar takes it. */
typedef struct {
    int room; /* ranks under this are played */
    int notes;
    float mean_salience;
} Take;

/* Nearly every beat, or every other, or every half, becomes all of them: one note left out feels like a
 * fault. */
static int room_in_cycle(int beats, float notes_a_beat)
{
    static const float EVEN_RATES[] = {0.5F, 1, 2};
    for (size_t i = 0; i < COUNT_OF(EVEN_RATES); i++)
        if (notes_a_beat > 0.84F * EVEN_RATES[i] && notes_a_beat < 1.12F * EVEN_RATES[i])
            notes_a_beat = EVEN_RATES[i];
    int room = (int)lroundf(notes_a_beat * (float)beats);
    return CLAMP(room, 1, UNRANKED);
}

static Take take_groove(const Groove *groove, float beat_ms, float rate)
{
    int slots = CYCLE_BARS * groove->bar_slots;
    Take take = {.room = room_in_cycle(slots / SLOTS_PER_BEAT, rate * beat_ms / 1000)};
    for (int at = 0; at < slots; at++) {
        if (groove->rank[at] >= take.room) continue;
        take.notes++;
        take.mean_salience += groove->salience[at];
    }
    take.mean_salience /= (float)MAX(take.notes, 1);
    return take;
}

/* The groove's own beat unless the tempo has really changed, so that a drummer's drift adds and drops no
 * notes. */
static float beat_ms_in(const Groove *groove, const Bar *bar)
{
    float beat_ms = (float)(bar->end_ms - bar->start_ms) / (float)bar->beats;
    return fabsf(beat_ms / groove->beat_ms - 1) < 0.12F ? groove->beat_ms : beat_ms;
}

static void play_groove(Composer *composer, int index, const Groove *groove, float rate)
{
    const Phrase *phrase = &composer->phrases.items[index];
    int32_t last_ms = phrase->end_ms - breath_ms(phrase, groove->beat_ms);
    int count = 0;
    for (int i = 0; i < phrase->bars; i++) {
        const Bar *bar = &composer->bars.items[phrase->first_bar + i];
        float beat_ms = beat_ms_in(groove, bar);
        Take take = take_groove(groove, beat_ms, rate_in_bar(composer, phrase, bar, rate));
        SlotSound sounds[SLOTS_PER_BAR];
        listen_to_bar(composer, bar, sounds);
        if (i % CYCLE_BARS == 0) count = i / CYCLE_BARS * take.notes;
        for (int slot = 0, at = i % CYCLE_BARS * groove->bar_slots; slot < groove->bar_slots; slot++, at++) {
            if (groove->rank[at] >= take.room) continue;
            Note note = note_of(&sounds[slot], groove->layer);
            note.phrase = index;
            note.bar = i;
            note.beat_ms = (int32_t)beat_ms;
            note.bar_ms = note.beat_ms * composer->level->meter;
            note.count = count++;
            note.cycle_notes = take.notes;
            note.accent = groove->salience[at] >= take.mean_salience * 0.999F;
            if (sounds[slot].audible && note.time_ms <= last_ms) LIST_PUSH(&composer->notes, note);
        }
    }
}

static bool has_room(const Note *notes, size_t count, int32_t time_ms, int32_t gap_ms)
{
    for (size_t i = 0; i < count; i++)
        if (abs(notes[i].time_ms - time_ms) < gap_ms) return false;
    return true;
}

static const Onset *strongest_with_room(const Composer *composer, const Phrase *phrase, size_t first_note,
                                        int32_t gap_ms)
{
    const OnsetList *onsets = &composer->timeline->onsets;
    const Onset *best = NULL;
    for (size_t i = listen_first_onset(composer, phrase->start_ms); i < onsets->count; i++) {
        const Onset *onset = &onsets->items[i];
        int32_t time_ms = whole_ms(onset->time);
        if (time_ms > phrase->end_ms - (phrase->bars > 1 ? LONG_BREATH_MS : gap_ms)) break;
        if (onset->strength > (best ? best->strength : WEAKEST_FREE_ONSET) &&
            has_room(composer->notes.items + first_note, composer->notes.count - first_note, time_ms, gap_ms))
            best = onset;
    }
    return best;
}

/* With no beat to count, the player answers the strongest sounds. */
static void play_onsets(Composer *composer, int index, float rate)
{
    const Phrase *phrase = &composer->phrases.items[index];
    size_t first = composer->notes.count;
    int room = (int)(rate * (float)(phrase->end_ms - phrase->start_ms) / 1000 * 0.9F);
    float least_ms = FREE_TIME_CAUTION * (float)groove_least_gap_ms(composer->level->difficulty);
    int32_t gap_ms = (int32_t)MAX(least_ms, 500 / rate),
            bar_ms = (phrase->end_ms - phrase->start_ms) / phrase->bars;
    LIST_RESERVE(&composer->notes, (size_t)room);
    const Onset *onset;
    for (int rank = 0; rank < room && (onset = strongest_with_room(composer, phrase, first, gap_ms));
         rank++) {
        int32_t time_ms = whole_ms(onset->time);
        LIST_PUSH(&composer->notes,
                  (Note){time_ms, time_ms, FREE_BEAT_MS, bar_ms, index,
                         .bar = (time_ms - phrase->start_ms) / bar_ms, .band = onset->band,
                         .strength = onset->strength, .accent = 2 * rank < room, .wish = OBJECT_BLOCK});
    }
}

static int compare_notes(const void *a, const void *b)
{
    const Note *first = a, *second = b;
    return first->time_ms != second->time_ms ? first->time_ms - second->time_ms
                                             : first->phrase - second->phrase;
}

/* Puts the notes in order, and keeps the promises that no single phrase can: the lead-in, the least gap and
 * nothing in silence. */
static void tidy_notes(Composer *composer)
{
    if (!composer->notes.count) return;
    Note *notes = composer->notes.items;
    qsort(notes, composer->notes.count, sizeof *notes, compare_notes);
    int32_t gap_ms = MAX(NOTE_GAP_FLOOR_MS, groove_least_gap_ms(composer->level->difficulty) * 85 / 100);
    int32_t earliest_ms = composer->settings->lead_in_ms;
    size_t kept = 0;
    LIST_EACH(note, &composer->notes) {
        if (note->time_ms < earliest_ms || note->time_ms > composer->level->duration_ms - TAIL_MS) continue;
        if (listen_is_silent(composer, note->time_ms)) continue;
        if (composer->phrases.items[note->phrase].free_time)
            note->count = kept ? notes[kept - 1].count + 1 : 0;
        earliest_ms = note->time_ms + gap_ms;
        notes[kept++] = *note;
    }
    composer->notes.count = kept;
}

void compose_rhythm(Composer *composer)
{
    float usual[BAND_COUNT] = {0};
    LIST_EACH(onset, &composer->timeline->onsets)
        usual[onset->band] += onset->strength / (float)MAX(composer->timeline->duration, 1);
    Phrase *phrases = composer->phrases.items;
    for (int first = 0; first < (int)composer->phrases.count; first++) {
        Phrase *original = &phrases[first];
        if (original->original != first) continue;
        GrooveOpts opts = {settle_rate(composer, original), usual, -1};
        if (first && original->place % 2 == 0) opts.tired_layer = (int)original[-1].layer;
        Groove groove = {.layer = BAND_MID};
        if (!original->free_time) groove_find(composer, original, &opts, &groove);
        for (int i = first; i != NO_PHRASE; i = phrases[i].next_return) {
            phrases[i].layer = groove.layer;
            phrases[i].legato = original->legato;
            if (original->free_time)
                play_onsets(composer, i, opts.rate);
            else
                play_groove(composer, i, &groove, opts.rate);
        }
    }
    tidy_notes(composer);
}
