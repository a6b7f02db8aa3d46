/* Detector `net`: the network hears the mel spectrogram, and the tracker reads beats and bars from it. */
#include "common/analysis/net/net.h"
#include "common/analysis/detector.h"
#include "common/analysis/detectors/beats.h"
#include "common/analysis/signal/relay.h"
#include "common/analysis/tracker/tracker.h"

enum { FRAMES_PER_BLOCK = 192 };

typedef struct {
    const AnalysisTuning *tuning;
    Net *net;
    Relay *relay;
} NetDetector;

static void feed_net(void *context, const float *mel, size_t count)
{
    net_push(context, mel, count / MEL_BANDS);
}

static void *open_net(Pool *pool, const AnalysisTuning *tuning, bool may_use_thread)
{
    NetDetector *self = POOL_NEW(pool, NetDetector);
    self->tuning = tuning;
    self->net = net_new(pool);
    self->relay = relay_new(pool, &(RelayOpts){.block_size = (size_t)FRAMES_PER_BLOCK * MEL_BANDS,
                                               .threaded = may_use_thread,
                                               .sink = feed_net,
                                               .context = self->net});
    return self;
}

static void push_mel(void *context, const float *mel, size_t count)
{
    relay_push(((NetDetector *)context)->relay, mel, count);
}

static void finish_net(void *context, const Features *features, Timeline *timeline)
{
    NetDetector *self = context;
    relay_finish(self->relay);
    tracker_decode(net_finish(self->net), features, self->tuning, timeline);
    beats_align(&timeline->beats, features, 0.025);
    beats_weigh(&timeline->beats, features);
}

const Detector detector_net = {
    .open = open_net, .push_mel = push_mel, .finish = finish_net, .needs_drums = true};
