/* blocks.h: the residual blocks that all the networks have, run on a stream of rows a chunk at a time.
 * training/network.py has their twins. */
#pragma once

#include "common/analysis/net/dense.h"

/* A stack of residual blocks. Each adds to a row what it makes of that row and of the two that lie its
 * dilation before and after it. So the stack's output lags its input by the sum of the dilations. */
typedef struct Blocks Blocks;

typedef struct {
    long dilation;
    float range; /* of its hidden layer and its output: about one and a half times the highest seen */
} BlockShape;

typedef struct {
    const BlockShape *blocks;
    size_t count;
    long width, hidden_width, chunk_rows;
    float in_range;
} BlocksShape;

typedef struct {
    long first_row; /* of the chunk, in the stream; negative before the stream's start */
    long end_row;   /* of the stream so far; less than a whole chunk further means that it has ended */
} ChunkPlace;

Blocks *blocks_read(WeightReader *reader, const NetKernels *kernels, BlocksShape shape);
int16_t *blocks_input(Blocks *blocks);              /* where the caller writes each chunk */
const int16_t *blocks_output(const Blocks *blocks); /* valid until the next run */
float blocks_output_range(const Blocks *blocks);
/* Moves place->first_row back to where the output starts. */
void blocks_run(Blocks *blocks, ChunkPlace *place);
