#include "common/timeline/formats/tempo_map.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/maths.h"

enum { TOLERANCE_US = 500 };

/* Slower than this is a silence and not a beat, in beat lengths. */
static const double longest_step = 2.5;

int64_t tempo_usual_step_us(const Timeline *timeline)
{
    return timeline->tempo > 0 ? llround(60e6 / CLAMP(timeline->tempo, 20, 1000)) : US_PER_SECOND / 2;
}

static void fill_up_to(TempoStepList *steps, int64_t end_us, int64_t usual_us)
{
    int64_t start_us = LIST_LAST(steps).time_us, gap_us = end_us - start_us;
    int64_t count = (gap_us + usual_us / 2) / usual_us;
    for (int64_t i = 1; i < count; i++)
        LIST_PUSH(steps, (TempoStep){.time_us = start_us + gap_us * i / count});
}

static void mark_bars(TempoStepList *steps, int meter)
{
    TempoStep *bar = NULL;
    LIST_EACH(step, steps) {
        if (!bar || (step->beat ? step->beat->bar_position == 1 : bar->bar_steps >= meter)) bar = step;
        bar->bar_steps++;
    }
    if (bar) bar->bar_steps = MAX(bar->bar_steps, meter);
}

TempoStepList tempo_steps(const Timeline *timeline, bool from_zero)
{
    TempoStepList steps = {0};
    int64_t usual_us = tempo_usual_step_us(timeline);
    LIST_EACH(beat, &timeline->beats) {
        int64_t time_us = llround(beat->time * 1e6);
        bool leads_in = from_zero && steps.count == 0 && time_us >= usual_us / 2;
        if (leads_in) LIST_PUSH(&steps, (TempoStep){0});
        if (leads_in ||
            (steps.count && (double)(time_us - LIST_LAST(&steps).time_us) > longest_step * (double)usual_us))
            fill_up_to(&steps, time_us, usual_us);
        LIST_PUSH(&steps, (TempoStep){.time_us = time_us, .beat = beat});
    }
    mark_bars(&steps, MAX(timeline->meter, 1));
    return steps;
}

TempoRun tempo_run(const TempoStepList *steps, size_t first, size_t end, int64_t start_us,
                   int64_t usual_step_us)
{
    TempoRun run = {.steps = 1, .step_us = usual_step_us};
    int64_t shortest_us = 1, longest_us = INT64_MAX;
    for (size_t next = first + 1; next <= end; next++) {
        int64_t count = (int64_t)(next - first);
        if (next < steps->count) { /* the last step has no end to meet */
            int64_t length_us = MAX(steps->items[next].time_us - start_us, 1);
            shortest_us = MAX(shortest_us, (length_us - TOLERANCE_US + count - 1) / count);
            longest_us = MIN(longest_us, (length_us + TOLERANCE_US) / count);
            if (shortest_us > longest_us) break;
            run.step_us = CLAMP((length_us + count / 2) / count, shortest_us, longest_us);
        }
        run.steps = (size_t)count;
    }
    return run;
}
