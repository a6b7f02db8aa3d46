#include "common/analysis/net/net.h"

#include <math.h>

#include "common/analysis/net/dense.h"
#include "common/analysis/net/layers.h"
#include "common/base/maths.h"

struct Net {
    int16_t features[CHUNK_FRAMES][NET_FEATURES];
    FeatureMemory memory;
    int32_t tempo_logits[NET_TEMPO_BINS]; /* summed over the span so far */
    Pool *pool;
    const NetKernels *kernels;
    Layers *layers;
    long waiting_frames; /* in `features` */
    size_t frames_done;
    Activations activations;
};

Net *net_new_with_weights(Pool *pool, const float *weights)
{
    Net *net = POOL_NEW(pool, Net);
    net->pool = pool;
    net->kernels = SIMD_PICK(net_kernels);
    net->layers = layers_new(pool, net->kernels, weights);
    return net;
}

static void close_tempo_span(Net *net)
{
    const float unit = dense_value(1, LAYERS_OUTPUT_RANGE);
    NetTempo tempo;
    float frames = (float)((net->frames_done - 1) % NET_TEMPO_SPAN_FRAMES + 1), sum = 0;
    int32_t highest = INT32_MIN;
    for (int bin = 0; bin < NET_TEMPO_BINS; bin++) highest = MAX(highest, net->tempo_logits[bin]);
    for (int bin = 0; bin < NET_TEMPO_BINS; bin++) {
        tempo.probability[bin] = expf((float)(net->tempo_logits[bin] - highest) * unit / frames);
        sum += tempo.probability[bin];
        net->tempo_logits[bin] = 0;
    }
    for (int bin = 0; bin < NET_TEMPO_BINS; bin++) tempo.probability[bin] /= sum;
    POOL_PUSH(net->pool, &net->activations.tempos, tempo);
}

static void keep_pair(Net *net, const int16_t *logits)
{
    size_t count = net->activations.frames.count;
    for (long half = 0; half < 2 && net->frames_done < count; half++) {
        NetFrame *frame = &net->activations.frames.items[net->frames_done++];
        frame->beat = probability_of(dense_value(logits[2 * half], LAYERS_OUTPUT_RANGE));
        frame->downbeat = probability_of(dense_value(logits[2 * half + 1], LAYERS_OUTPUT_RANGE));
        for (int bin = 0; bin < NET_TEMPO_BINS; bin++) net->tempo_logits[bin] += logits[4 + bin];
        if (net->frames_done % NET_TEMPO_SPAN_FRAMES == 0 || net->frames_done == count) close_tempo_span(net);
    }
}

static void run_chunk(Net *net)
{
    long first_pair = 0;
    const int16_t *outputs = layers_run(net->layers, net->features[0], net->waiting_frames / 2, &first_pair);
    net->waiting_frames = 0;
    for (long row = MAX(0, -first_pair); row < CHUNK_PAIRS; row++)
        keep_pair(net, outputs + row * LAYERS_OUTPUTS);
}

void net_push(Net *net, const float *mel, size_t frame_count)
{
    for (size_t i = 0; i < frame_count; i++) {
        int16_t *features = net->features[net->waiting_frames++];
        POOL_PUSH(net->pool, &net->activations.frames,
                  net->kernels->describe(&net->memory, mel + i * MEL_BANDS, features));
        if (net->waiting_frames == CHUNK_FRAMES) run_chunk(net);
    }
}

const Activations *net_finish(Net *net)
{
    static const float silence[MEL_BANDS];
    if (net->waiting_frames % 2)
        net->kernels->describe(&net->memory, silence, net->features[net->waiting_frames++]);
    while (net->frames_done < net->activations.frames.count) run_chunk(net);
    return &net->activations;
}
