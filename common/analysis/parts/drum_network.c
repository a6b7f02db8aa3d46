#include "common/analysis/parts/drum_network.h"

#include "common/analysis/net/dense.h"
#include "common/analysis/net/layers.h"
#include "common/base/embed.h"
#include "common/base/maths.h"

EMBED(drum_weights, "common/analysis/parts/drum_weights.bin");

struct DrumNetwork {
    int16_t features[CHUNK_PAIRS][2][NET_FEATURES];
    FeatureMemory memory;
    Pool *pool;
    const NetKernels *kernels;
    Layers *layers;
    long pairs_pushed, waiting_pairs;
    Heard *heard;
};

DrumNetwork *drum_network_new(Pool *pool, Heard *heard)
{
    DrumNetwork *self = POOL_NEW(pool, DrumNetwork);
    self->pool = pool;
    self->heard = heard;
    self->kernels = SIMD_PICK(net_kernels);
    self->layers = layers_new(pool, self->kernels, (const float *)drum_weights);
    return self;
}

static void run_chunk(DrumNetwork *self)
{
    long first_pair = 0;
    const int16_t *outputs = layers_run(self->layers, self->features[0][0], self->waiting_pairs, &first_pair);
    self->waiting_pairs = 0;
    for (long row = MAX(0, -first_pair); row < MIN(CHUNK_PAIRS, self->pairs_pushed - first_pair); row++) {
        const int16_t *logit = outputs + row * LAYERS_OUTPUTS;
        for (int half = 0; half < 2; half++)
            for (Mark mark = MARK_KICK; mark <= MARK_HAT; mark++, logit++)
                POOL_PUSH(self->pool, &self->heard->marks[mark],
                          probability_of(dense_value(*logit, LAYERS_OUTPUT_RANGE)));
    }
}

void drum_network_push(DrumNetwork *network, const float *mel)
{
    for (long half = 0; half < 2; half++)
        network->kernels->describe(&network->memory, mel + half * MEL_BANDS,
                                   network->features[network->waiting_pairs][half]);
    network->pairs_pushed++;
    if (++network->waiting_pairs == CHUNK_PAIRS) run_chunk(network);
}

void drum_network_finish(DrumNetwork *network)
{
    while ((long)network->heard->marks[MARK_KICK].count < 2 * network->pairs_pushed) run_chunk(network);
}
