#include "client/play/practice.h"

#include "client/modes/mode.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/sim/seek.h"

enum { RUN_UP_MS = 3000, TAIL_MS = 700 }; /* real time */

Practice practice_begin(const Level *whole, const Sim *before)
{
    Practice practice = {.whole = whole, .missed = NEW_ARRAY(bool, whole->objects.count + 1)};
    for (size_t i = 0; i < whole->objects.count; i++)
        practice.missed[i] = sim_outcome(before, i).grade == GRADE_MISS;
    return practice;
}

void practice_release(Practice *practice)
{
    free(practice->missed);
    *practice = (Practice){0};
}

/* The passage's objects are the last of the lap's level. */
static size_t first_in_lap(const Practice *practice)
{
    return practice->level.objects.count - practice->moves;
}

Sim *practice_choose(Practice *practice, Passage passage)
{
    const Level *whole = practice->whole;
    passage = passage_within(whole, passage.from_ms, passage.to_ms);
    if (passage.from_ms != practice->passage.from_ms || passage.to_ms != practice->passage.to_ms)
        practice->lap_count = 0;
    practice->passage = passage;
    practice->first_object = passage_object_from(whole, passage.from_ms);
    size_t end = passage_object_from(whole, passage.to_ms);
    practice->moves = end - practice->first_object;
    /* Where the player steers, the run-up is an empty road. Elsewhere, earlier objects carry them to the
     * passage. */
    size_t dropped = game_mode(whole->mode)->steers ? practice->first_object : 0;
    practice->level = *whole;
    practice->level.rules.no_fail = true;
    if (dropped) practice->level.objects.items += dropped;
    practice->level.objects.count = end - dropped;
    Sim *sim = sim_new(&practice->level);
    sim_origin(sim)->practice = true;
    return sim;
}

void practice_start_lap(Practice *practice, Sim *sim, int speed_percent)
{
    const Level *level = &practice->level;
    int32_t last_ms = practice->passage.to_ms;
    for (size_t i = first_in_lap(practice); i < level->objects.count; i++)
        last_ms = MAX(last_ms, level->objects.items[i].end_ms + level->rules.good_ms);
    practice->start_ms = practice->passage.from_ms - RUN_UP_MS * speed_percent / 100;
    practice->end_ms = MIN(last_ms + TAIL_MS * speed_percent / 100, level->duration_ms + level->nudge_ms);
    sim_start_at(sim, practice->start_ms * US_PER_MS, first_in_lap(practice));
}

void practice_end_lap(Practice *practice, const Sim *sim, int speed_percent)
{
    if (practice->moves == 0) return;
    for (size_t i = 0; i < practice->moves; i++)
        practice->missed[practice->first_object + i] =
            sim_outcome(sim, first_in_lap(practice) + i).grade == GRADE_MISS;
    SimStatus status = sim_status(sim);
    memmove(practice->laps + 1, practice->laps, sizeof practice->laps - sizeof(Lap));
    practice->laps[0] = (Lap){++practice->lap_count, speed_percent, status.misses, status.accuracy};
    log_debug("lap %d at %d%%: %d of %zu missed", practice->lap_count, speed_percent, status.misses,
              practice->moves);
}
