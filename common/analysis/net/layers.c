#include "common/analysis/net/layers.h"

#include "common/analysis/net/blocks.h"
#include "common/base/maths.h"

enum {
    BAND_PLACES = 19,
    BAND_WIDTH = 16,
    REGION_PLACES = 9,
    REGION_WIDTH = 32,
    FRAME_WIDTH = 32,
    WIDTH = 48,
    FRONT_FRAMES = 24, /* so few that the frequency layers work within the nearest cache */
    BAND_RANGE = 24,
    REGION_RANGE = 12,
    FRAME_RANGE = 8,
    PAIR_RANGE = 6,
};

static const BlockShape block_shapes[] = {{1, 10}, {2, 10}, {4, 10},  {8, 12},  {16, 12}, {32, 14},
                                          {3, 28}, {9, 40}, {27, 48}, {64, 64}, {6, 160}, {1, 200}};

struct Layers {
    int16_t bands[FRONT_FRAMES][BAND_PLACES][BAND_WIDTH];
    int16_t regions[FRONT_FRAMES][REGION_PLACES][REGION_WIDTH];
    int16_t frames[CHUNK_FRAMES][FRAME_WIDTH];
    int16_t outputs[CHUNK_PAIRS][LAYERS_OUTPUTS];
    Dense to_bands, to_regions, to_frame, to_pair, to_outputs;
    Blocks *blocks;
    const NetKernels *kernels;
    long pairs_run, real_pairs;
};

static void read_front(Layers *layers, WeightReader *reader)
{
    layers->to_bands = dense_read(reader, (DenseShape){.taps = NET_FEATURES / MEL_BANDS,
                                                       .tap_stride = MEL_BANDS,
                                                       .depth = 8,
                                                       .width = BAND_WIDTH,
                                                       .in_range = NET_FEATURE_RANGE,
                                                       .out_range = BAND_RANGE,
                                                       .rectify = true});
    layers->to_regions = dense_read(reader, (DenseShape){.depth = 3L * BAND_WIDTH,
                                                         .width = REGION_WIDTH,
                                                         .in_range = BAND_RANGE,
                                                         .out_range = REGION_RANGE,
                                                         .rectify = true});
    layers->to_frame = dense_read(reader, (DenseShape){.depth = (long)REGION_PLACES * REGION_WIDTH,
                                                       .width = FRAME_WIDTH,
                                                       .in_range = REGION_RANGE,
                                                       .out_range = FRAME_RANGE,
                                                       .rectify = true});
}

Layers *layers_new(Pool *pool, const NetKernels *kernels, const float *weights)
{
    Layers *layers = POOL_NEW(pool, Layers);
    WeightReader reader = {pool, weights};
    layers->kernels = kernels;
    read_front(layers, &reader);
    layers->to_pair = dense_read(&reader, (DenseShape){.depth = 2L * FRAME_WIDTH,
                                                       .width = WIDTH,
                                                       .in_range = FRAME_RANGE,
                                                       .out_range = PAIR_RANGE});
    layers->blocks = blocks_read(&reader, kernels,
                                 (BlocksShape){.blocks = block_shapes,
                                               .count = COUNT_OF(block_shapes),
                                               .width = WIDTH,
                                               .hidden_width = WIDTH,
                                               .chunk_rows = CHUNK_PAIRS,
                                               .in_range = PAIR_RANGE});
    layers->to_outputs = dense_read(&reader, (DenseShape){.depth = WIDTH,
                                                          .width = LAYERS_OUTPUTS,
                                                          .in_range = blocks_output_range(layers->blocks),
                                                          .out_range = LAYERS_OUTPUT_RANGE});
    return layers;
}

static void run_front(Layers *layers, const int16_t *features, long first_frame)
{
    const long all_bands = (long)BAND_PLACES * BAND_WIDTH, all_regions = (long)REGION_PLACES * REGION_WIDTH;
    for (long place = 0; place < BAND_PLACES; place++)
        layers->kernels->multiply(&layers->to_bands,
                                  &(DenseRows){.in = features + first_frame * NET_FEATURES + 4 * place,
                                               .in_stride = NET_FEATURES,
                                               .out = layers->bands[0][place],
                                               .out_stride = all_bands,
                                               .count = FRONT_FRAMES});
    for (long place = 0; place < REGION_PLACES; place++)
        layers->kernels->multiply(&layers->to_regions, &(DenseRows){.in = layers->bands[0][2 * place],
                                                                    .in_stride = all_bands,
                                                                    .out = layers->regions[0][place],
                                                                    .out_stride = all_regions,
                                                                    .count = FRONT_FRAMES});
    layers->kernels->multiply(&layers->to_frame, &(DenseRows){.in = layers->regions[0][0],
                                                              .in_stride = all_regions,
                                                              .out = layers->frames[first_frame],
                                                              .out_stride = FRAME_WIDTH,
                                                              .count = FRONT_FRAMES});
}

const int16_t *layers_run(Layers *layers, const int16_t *features, long pair_count, long *first_pair)
{
    layers->real_pairs += pair_count;
    ChunkPlace place = {.first_row = layers->pairs_run, .end_row = layers->real_pairs};
    layers->pairs_run += CHUNK_PAIRS;
    if (pair_count > 0) {
        for (long frame = 0; frame < CHUNK_FRAMES; frame += FRONT_FRAMES) run_front(layers, features, frame);
        layers->kernels->multiply(&layers->to_pair, &(DenseRows){.in = layers->frames[0],
                                                                 .in_stride = 2L * FRAME_WIDTH,
                                                                 .out = blocks_input(layers->blocks),
                                                                 .out_stride = WIDTH,
                                                                 .count = CHUNK_PAIRS});
    }
    blocks_run(layers->blocks, &place);
    layers->kernels->multiply(&layers->to_outputs, &(DenseRows){.in = blocks_output(layers->blocks),
                                                                .in_stride = WIDTH,
                                                                .out = layers->outputs[0],
                                                                .out_stride = LAYERS_OUTPUTS,
                                                                .count = CHUNK_PAIRS});
    *first_pair = place.first_row;
    return layers->outputs[0];
}
