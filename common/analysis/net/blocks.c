#include "common/analysis/net/blocks.h"

#include <string.h>

#include "common/base/maths.h"

typedef struct {
    long dilation;
    Dense look, mix;
    int16_t *input; /* twice its dilation in rows of history, then the chunk */
} ResidualBlock;

struct Blocks {
    const NetKernels *kernels;
    size_t count;
    long width, chunk_rows;
    float range;
    ResidualBlock *each;
    int16_t *hidden, *output;
};

static ResidualBlock read_block(WeightReader *reader, const BlocksShape *shape, BlockShape own,
                                float in_range)
{
    ResidualBlock block = {
        .dilation = own.dilation,
        .input = POOL_ARRAY(reader->pool, int16_t, (2 * own.dilation + shape->chunk_rows) * shape->width)};
    block.look = dense_read(reader, (DenseShape){.taps = 3,
                                                 .tap_stride = own.dilation * shape->width,
                                                 .depth = shape->width,
                                                 .width = shape->hidden_width,
                                                 .in_range = in_range,
                                                 .out_range = own.range,
                                                 .rectify = true});
    block.mix = dense_read(reader, (DenseShape){.depth = shape->hidden_width,
                                                .width = shape->width,
                                                .in_range = own.range,
                                                .out_range = own.range,
                                                .residual_range = in_range});
    return block;
}

Blocks *blocks_read(WeightReader *reader, const NetKernels *kernels, BlocksShape shape)
{
    Pool *pool = reader->pool;
    Blocks *blocks = POOL_NEW(pool, Blocks);
    *blocks = (Blocks){.kernels = kernels,
                       .count = shape.count,
                       .width = shape.width,
                       .chunk_rows = shape.chunk_rows,
                       .range = shape.in_range,
                       .each = POOL_ARRAY(pool, ResidualBlock, shape.count),
                       .hidden = pool_alloc(pool, shape.chunk_rows * shape.hidden_width, sizeof(int16_t)),
                       .output = pool_alloc(pool, shape.chunk_rows * shape.width, sizeof(int16_t))};
    for (size_t i = 0; i < shape.count; i++) {
        blocks->each[i] = read_block(reader, &shape, shape.blocks[i], blocks->range);
        blocks->range = shape.blocks[i].range;
    }
    return blocks;
}

/* Where a block's new rows go. */
static int16_t *entrance(const Blocks *blocks, size_t index)
{
    const ResidualBlock *block = blocks->each + index;
    return index < blocks->count ? block->input + 2 * block->dilation * blocks->width : blocks->output;
}

int16_t *blocks_input(Blocks *blocks)
{
    return entrance(blocks, 0);
}

const int16_t *blocks_output(const Blocks *blocks)
{
    return blocks->output;
}

float blocks_output_range(const Blocks *blocks)
{
    return blocks->range;
}

/* In training, every block sees zeros before the audio and after it. */
static void clear_outside_stream(const Blocks *blocks, int16_t *rows, ChunkPlace place)
{
    long first = CLAMP(-place.first_row, 0, blocks->chunk_rows);
    long end = CLAMP(place.end_row - place.first_row, 0, blocks->chunk_rows);
    memset(rows, 0, first * blocks->width * sizeof *rows);
    memset(rows + end * blocks->width, 0, (blocks->chunk_rows - end) * blocks->width * sizeof *rows);
}

static void run_block(const Blocks *blocks, const ResidualBlock *block, int16_t *out)
{
    long width = blocks->width, reach = block->dilation * width;
    blocks->kernels->multiply(&block->look, &(DenseRows){.in = block->input,
                                                         .in_stride = width,
                                                         .out = blocks->hidden,
                                                         .out_stride = block->look.width,
                                                         .count = blocks->chunk_rows});
    blocks->kernels->multiply(&block->mix, &(DenseRows){.in = blocks->hidden,
                                                        .in_stride = block->look.width,
                                                        .residual = block->input + reach,
                                                        .out = out,
                                                        .out_stride = width,
                                                        .count = blocks->chunk_rows});
    memmove(block->input, block->input + blocks->chunk_rows * width, 2 * reach * sizeof *block->input);
}

void blocks_run(Blocks *blocks, ChunkPlace *place)
{
    for (size_t i = 0; i < blocks->count; i++) {
        clear_outside_stream(blocks, entrance(blocks, i), *place);
        run_block(blocks, &blocks->each[i], entrance(blocks, i + 1));
        place->first_row -= blocks->each[i].dilation;
    }
}
