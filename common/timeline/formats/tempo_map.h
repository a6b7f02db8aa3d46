/* tempo_map.h: the beats as runs of steady tempo, for formats that store tempos and not times. */
#pragma once

#include <stdint.h>

#include "common/timeline/timeline.h"

/* Such formats count beats without a break, so silences are filled with steps that no beat sounds on. */
typedef struct {
    int64_t time_us;
    int bar_steps;    /* the length of the bar that starts here, or 0 inside a bar */
    const Beat *beat; /* NULL for a filler */
} TempoStep;

typedef LIST(TempoStep) TempoStepList;

typedef struct {
    size_t steps;    /* at least 1 */
    int64_t step_us; /* whole microseconds, as MIDI stores it */
} TempoRun;

/* The song's usual beat length; half a second if it has no beats. */
int64_t tempo_usual_step_us(const Timeline *timeline);

/* Steps from the first beat, or with `from_zero`, from time 0 if a step fits before that beat. The first
 * step starts a bar, which is short if the song opens on an upbeat. The caller releases the list. */
TempoStepList tempo_steps(const Timeline *timeline, bool from_zero);

/* The longest run from step `first`, stopping at `end`, that keeps each step and the one after it within
 * half a millisecond. `start_us` is where the format really puts `first`, so rounding never piles up. */
TempoRun tempo_run(const TempoStepList *steps, size_t first, size_t end, int64_t start_us,
                   int64_t usual_step_us);
