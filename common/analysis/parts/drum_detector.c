/* Finds the drums, whichever detector finds the beats. */
#include "common/analysis/detector.h"
#include "common/analysis/parts/drum_network.h"
#include "common/analysis/parts/drums.h"
#include "common/analysis/signal/relay.h"

enum { PAIRS_PER_BLOCK = 96, PAIR_VALUES = 2 * MEL_BANDS };

typedef struct {
    Relay *relay; /* what follows belongs to its thread */
    DrumNetwork *network;
    Heard heard;
} DrumDetector;

/* A last frame with no partner is left out. */
static void feed_network(void *context, const float *mel, size_t count)
{
    for (size_t at = 0; at + PAIR_VALUES <= count; at += PAIR_VALUES) drum_network_push(context, mel + at);
}

static void *open_drums(Pool *pool, const AnalysisTuning *tuning, bool may_use_thread)
{
    (void)tuning;
    DrumDetector *self = POOL_NEW(pool, DrumDetector);
    self->network = drum_network_new(pool, &self->heard);
    self->relay = relay_new(pool, &(RelayOpts){.block_size = (size_t)PAIRS_PER_BLOCK * PAIR_VALUES,
                                               .threaded = may_use_thread,
                                               .sink = feed_network,
                                               .context = self->network});
    return self;
}

static void push_mel(void *context, const float *mel, size_t count)
{
    relay_push(((DrumDetector *)context)->relay, mel, count);
}

static void finish_drums(void *context, const Features *features, Timeline *timeline)
{
    DrumDetector *self = context;
    relay_finish(self->relay);
    drum_network_finish(self->network);
    timeline->drums = drums_find(&self->heard, features);
}

const Detector detector_drums = {.open = open_drums, .push_mel = push_mel, .finish = finish_drums};
