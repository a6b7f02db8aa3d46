/* Where the player goes: one pattern for each phrase, and the set pieces between phrases. */
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/level/compose/composer.h"
#include "common/level/compose/vocabulary.h"
#include "common/level/ordered.h"
#include "common/level/scramble.h"

enum { WARM_UP_NOTES = 6 }; /* a level opens with this many plain ones */

typedef struct {
    Composer *composer;
    Vocabulary vocabulary;
    const Pattern **chosen;          /* by phrase */
    int last_used[VOCABULARY_LIMIT]; /* by pattern: one more than the phrase, or 0 */
    unsigned pieces_met;             /* bit (1 << ObjectKind) for each set piece of the patterns so far */
} Arranger;

/* Lanes that follow the bands would be one straight line if a single band had most of the notes. */
static bool has_many_voices(const Composer *composer, const Phrase *phrase)
{
    int by_band[BAND_COUNT] = {0}, notes = 0;
    size_t i;
    ORDERED_FIND(i, &composer->notes, time_ms, phrase->start_ms);
    for (; i < composer->notes.count && composer->notes.items[i].time_ms < phrase->end_ms; i++, notes++)
        by_band[composer->notes.items[i].band]++;
    return 2 * MAX(by_band[BAND_LOW], MAX(by_band[BAND_MID], by_band[BAND_HIGH])) <= notes + 1 && notes > 3;
}

static unsigned pieces_of(const Pattern *pattern)
{
    return pattern->every_bars ? 1U << pattern->pieces[0] | 1U << pattern->pieces[1] : 0;
}

static float suitability(const Arranger *arranger, size_t which, int index)
{
    const Pattern *pattern = &arranger->vocabulary.patterns[which];
    const Phrase *phrase = &arranger->composer->phrases.items[index];
    Difficulty difficulty = arranger->composer->level->difficulty;
    if (difficulty < pattern->easiest || difficulty > pattern->hardest ||
        !(pattern->roles & 1U << phrase->role))
        return -100;
    float score = 0.6F * scramble_share(arranger->composer->seed + (uint32_t)which,
                                        (uint32_t)(phrase->label * 64 + phrase->place));
    if (pattern->layers & 1U << phrase->layer) score += 0.5F;
    if (pattern->legato == phrase->legato) score += 0.3F;
    /* So that most songs meet every kind. The opening phrase is mostly warm-up, and does not count. */
    if (index > 0 && pieces_of(pattern) & ~arranger->pieces_met) score += 0.5F;
    if (phrase->role == ROLE_DROP) score += 0.12F * (float)pattern->easiest;
    if (arranger->last_used[which]) score -= 1.5F / (float)(index + 1 - arranger->last_used[which]) + 0.2F;
    if (strchr(pattern->steps, 'b')) score += has_many_voices(arranger->composer, phrase) ? 0.3F : -10;
    return score;
}

/* A return takes the pattern it had before, unless it now plays another part in the song. */
static const Pattern *recall(const Arranger *arranger, int index)
{
    const Phrase *phrases = arranger->composer->phrases.items;
    for (int i = phrases[index].original; i != index; i = phrases[i].next_return)
        if (arranger->chosen[i]->roles & 1U << phrases[index].role ||
            (phrases[i].role != ROLE_BUILD && phrases[index].role != ROLE_BUILD))
            return arranger->chosen[i];
    return NULL;
}

static void choose_pattern(Arranger *arranger, int index)
{
    const Pattern *pattern = recall(arranger, index);
    if (!pattern) {
        size_t best = 0;
        for (size_t which = 1; which < arranger->vocabulary.count; which++)
            if (suitability(arranger, which, index) > suitability(arranger, best, index)) best = which;
        pattern = &arranger->vocabulary.patterns[best];
    }
    arranger->chosen[index] = pattern;
    if (index > 0) arranger->pieces_met |= pieces_of(pattern);
    arranger->last_used[pattern - arranger->vocabulary.patterns] = index + 1;
    LevelPhrase published = {.start_ms = arranger->composer->phrases.items[index].start_ms};
    text_copy(published.pattern, sizeof published.pattern, pattern->name);
    LIST_PUSH(&arranger->composer->level->phrases, published);
}

/* The steps start again with each cycle of the rhythm, unless that is too short to show them. */
static int step_for(const Composer *composer, const Pattern *pattern, const Note *note)
{
    const Phrase *phrase = &composer->phrases.items[note->phrase];
    int length = (int)MAX(strlen(pattern->steps), 1),
        cycle = note->cycle_notes ? note->count / note->cycle_notes : 0;
    int place = note->count - (note->cycle_notes >= length ? cycle * note->cycle_notes : 0);
    char symbol = pattern->steps[place % length];
    int step = vocabulary_step(symbol, note->band);
    unsigned mirrors = scramble(composer->seed, (uint32_t)phrase->original) +
                       (unsigned)phrase->returns_before + (pattern->answers ? (unsigned)cycle : 0);
    return mirrors % 2 && symbol != 'b' && step != TUNNEL_ACROSS ? -step : step;
}

static bool is_warm(const Composer *composer, const Note *note)
{
    return note - composer->notes.items >= WARM_UP_NOTES;
}

/* A phrase's first bar stays clear of hazards, so that its pattern is seen before it is tested. */
static void wish_for_piece(const Composer *composer, const Pattern *pattern, Note *note)
{
    int every = pattern->every_bars;
    if (composer->phrases.items[note->phrase].bars >= 8) every *= 2;
    if (!every || !note->bar || note->bar % every != every / 2) return;
    if (note[-1].phrase == note->phrase && note[-1].bar == note->bar) return;
    note->wish = pattern->pieces[(note->bar / every + composer->phrases.items[note->phrase].place) % 2];
    note->end_ms = note->time_ms;
}

/* The last note before a new phrase, and the first in it. */
static void join_phrases(const Composer *composer, Note *last, Note *first)
{
    const Phrase *from = &composer->phrases.items[last->phrase],
                 *to = &composer->phrases.items[first->phrase];
    if (to != from + 1 || to->free_time) return;
    bool drops = to->role == ROLE_DROP && from->role != ROLE_DROP;
    if (composer->level->mode == MODE_TUNNEL) {
        if (drops && is_warm(composer, last) && composer->level->difficulty > DIFFICULTY_EASY) {
            last->step = TUNNEL_ACROSS;
            last->accent = true;
        }
        return;
    }
    bool lifts = from->ends_section ? to->role == ROLE_DROP || to->energy > from->energy - 0.1F
                                    : to->role == ROLE_DROP && to->place % 2 == 0;
    if (lifts && is_warm(composer, last) && from->bars > 1) {
        last->wish = OBJECT_RAMP;
        last->end_ms = to->start_ms;
    }
    if (drops && first->time_ms - to->start_ms < first->beat_ms) first->wish = OBJECT_BOOST;
}

void compose_patterns(Composer *composer)
{
    Arranger arranger = {composer, vocabulary_of(composer->level->mode),
                         .chosen = NEW_ARRAY(const Pattern *, composer->phrases.count)};
    for (int i = 0; i < (int)composer->phrases.count; i++) choose_pattern(&arranger, i);
    LIST_EACH(note, &composer->notes) {
        const Pattern *pattern = arranger.chosen[note->phrase];
        note->step = step_for(composer, pattern, note);
        if (is_warm(composer, note)) wish_for_piece(composer, pattern, note);
        if (note != composer->notes.items) join_phrases(composer, note - 1, note);
    }
    free((void *)arranger.chosen);
}
