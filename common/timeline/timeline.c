#include "common/timeline/timeline.h"

#include <math.h>

#include "common/base/maths.h"
#include "common/timeline/detail.h"

const char *const band_names[BAND_COUNT] = {"low", "mid", "high"};

void timeline_release(Timeline *timeline)
{
    LIST_RELEASE(&timeline->alternatives);
    LIST_RELEASE(&timeline->beats);
    LIST_RELEASE(&timeline->onsets);
    LIST_RELEASE(&timeline->sustains);
    LIST_RELEASE(&timeline->sections);
    for (Band band = 0; band < BAND_COUNT; band++) LIST_RELEASE(&timeline->energy.bands[band]);
    if (timeline->detail) {
        LIST_RELEASE(&timeline->detail->tatums);
        LIST_RELEASE(&timeline->detail->segments);
        LIST_RELEASE(&timeline->detail->sections);
        free(timeline->detail);
    }
    *timeline = (Timeline){0};
}

#define TAKE_OWN_ITEMS(list)                                                            \
    ((list)->items = memory_copy((list)->items, (list)->count * sizeof *(list)->items), \
     (list)->capacity = (list)->count)

Timeline timeline_copy(const Timeline *timeline)
{
    Timeline copy = *timeline;
    copy.detail = NULL;
    TAKE_OWN_ITEMS(&copy.alternatives);
    TAKE_OWN_ITEMS(&copy.beats);
    TAKE_OWN_ITEMS(&copy.onsets);
    TAKE_OWN_ITEMS(&copy.sustains);
    TAKE_OWN_ITEMS(&copy.sections);
    for (Band band = 0; band < BAND_COUNT; band++) TAKE_OWN_ITEMS(&copy.energy.bands[band]);
    return copy;
}

static double thousandths(double value)
{
    return isfinite(value) ? (double)llround(value * 1e3) / 1e3 : 0;
}

static void round_time(double *time, double duration)
{
    *time = (double)llround(fmin(fmax(*time, 0), duration) * 1e4) / 1e4;
}

static void round_share(float *share)
{
    *share = (float)thousandths(CLAMP(*share, 0, 1));
}

void timeline_round(Timeline *timeline)
{
    round_time(&timeline->duration, TIMELINE_LONGEST_SECONDS);
    double duration = timeline->duration;
    timeline->tempo = thousandths(timeline->tempo);
    timeline->loudness = (float)thousandths(timeline->loudness);
    round_share(&timeline->confidence);
    LIST_EACH(alternative, &timeline->alternatives) {
        alternative->tempo = thousandths(alternative->tempo);
        round_share(&alternative->confidence);
    }
    LIST_EACH(beat, &timeline->beats) {
        round_time(&beat->time, duration);
        round_share(&beat->strength);
    }
    LIST_EACH(onset, &timeline->onsets) {
        round_time(&onset->time, duration);
        round_share(&onset->strength);
    }
    LIST_EACH(sustain, &timeline->sustains) {
        round_time(&sustain->start, duration);
        round_time(&sustain->end, duration);
        round_share(&sustain->strength);
    }
    LIST_EACH(section, &timeline->sections) {
        round_time(&section->start, duration);
        round_time(&section->end, duration);
        round_share(&section->energy);
    }
    for (Band band = 0; band < BAND_COUNT; band++)
        LIST_EACH(value, &timeline->energy.bands[band]) round_share(value);
}
