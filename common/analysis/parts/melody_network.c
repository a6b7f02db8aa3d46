#include "common/analysis/parts/melody_network.h"

#include "common/analysis/net/blocks.h"
#include "common/analysis/parts/pitch.h"
#include "common/analysis/simd/vector.h"
#include "common/base/embed.h"
#include "common/base/maths.h"

EMBED(melody_weights, "common/analysis/parts/melody_weights.bin");

enum {
    CHUNK_STEPS = 3 * DENSE_ROW_MULTIPLE,
    PITCH_HIDDEN_WIDTH = 16,
    PITCH_LAG_STEPS = 8, /* the sum of the dilations of pitch_block_shapes */
    FRAME_WIDTH = 48,
    WIDTH = 64,
    OUTPUTS_A_FRAME = 8, /* the marks, padded */
    PITCH_RANGE = 24,
    SUMMARY_RANGE = 48,
    STEP_RANGE = 32,
    OUTPUT_RANGE = 48,
};

/* A step has a row for each pitch, so 1 reaches the next semitone, and PITCHES the next step. */
static const BlockShape pitch_block_shapes[] = {
    {PITCHES, 28}, {1, 28}, {2L * PITCHES, 32}, {PITCHES - 1, 40}, {4L * PITCHES, 40}};
static const BlockShape block_shapes[] = {{1, 48}, {2, 48},  {4, 48},  {1, 48},
                                          {8, 64}, {16, 96}, {3, 180}, {1, 400}};

/* What the blocks over time are told of one step. */
typedef struct {
    int16_t frames[2][FRAME_WIDTH];
    int16_t leader[PITCH_WIDTH]; /* the pitches' rows, each weighted by its probability */
    int16_t sureness, steadiness;
} Summary;

enum { SUMMARY_WIDTH = sizeof(Summary) / sizeof(int16_t) };

struct MelodyNetwork {
    int16_t measures[BINS_REACHED][BIN_MEASURES];
    int16_t register_biases[PITCHES][PITCH_WIDTH];
    int16_t features[CHUNK_STEPS][2][NET_FEATURES];
    int16_t outputs[CHUNK_STEPS][2][OUTPUTS_A_FRAME];
    Summary summaries[PITCH_LAG_STEPS + CHUNK_STEPS]; /* the frames of the newest wait for their pitches */
    float last_shares[PITCHES];
    HarmonicMemory harmonic_memory;
    FeatureMemory feature_memory;
    Pool *pool;
    const NetKernels *kernels;
    const PitchKernel *pitch_kernel;
    float salience[PITCH_WIDTH]; /* the weights that score a pitch's row */
    Dense to_pitch, to_frame, to_step, to_outputs;
    Blocks *pitch_blocks, *blocks;
    long steps_pushed, steps_run;
    Heard *heard;
};

static void read_pitch_layers(MelodyNetwork *self, WeightReader *reader)
{
    self->to_pitch = dense_read(reader, (DenseShape){.taps = MULTIPLES,
                                                     .tap_places = harmonics_multiple_bins,
                                                     .tap_stride = BIN_MEASURES,
                                                     .depth = SEMITONE_MEASURES,
                                                     .width = PITCH_WIDTH,
                                                     .in_range = MEASURE_RANGE,
                                                     .out_range = PITCH_RANGE,
                                                     .residual_range = PITCH_RANGE,
                                                     .rectify = true});
    const long bias_count = (long)PITCHES * PITCH_WIDTH;
    dense_quantise(reader->next, bias_count, PITCH_RANGE, (int16_t *)self->register_biases);
    const float *salience = reader->next + bias_count;
    reader->next = salience + PITCH_WIDTH;
    self->pitch_blocks = blocks_read(reader, self->kernels,
                                     (BlocksShape){.blocks = pitch_block_shapes,
                                                   .count = COUNT_OF(pitch_block_shapes),
                                                   .width = PITCH_WIDTH,
                                                   .hidden_width = PITCH_HIDDEN_WIDTH,
                                                   .chunk_rows = (long)CHUNK_STEPS * PITCHES,
                                                   .in_range = PITCH_RANGE});
    float unit = dense_value(1, blocks_output_range(self->pitch_blocks));
    for (int i = 0; i < PITCH_WIDTH; i++) self->salience[i] = salience[i] * unit;
}

static void read_time_layers(MelodyNetwork *self, WeightReader *reader)
{
    self->to_frame = dense_read(reader, (DenseShape){.depth = NET_FEATURES,
                                                     .width = FRAME_WIDTH,
                                                     .in_range = NET_FEATURE_RANGE,
                                                     .out_range = SUMMARY_RANGE,
                                                     .rectify = true});
    self->to_step = dense_read(reader, (DenseShape){.depth = SUMMARY_WIDTH,
                                                    .width = WIDTH,
                                                    .in_range = SUMMARY_RANGE,
                                                    .out_range = STEP_RANGE});
    self->blocks = blocks_read(reader, self->kernels,
                               (BlocksShape){.blocks = block_shapes,
                                             .count = COUNT_OF(block_shapes),
                                             .width = WIDTH,
                                             .hidden_width = WIDTH,
                                             .chunk_rows = CHUNK_STEPS,
                                             .in_range = STEP_RANGE});
    self->to_outputs = dense_read(reader, (DenseShape){.depth = WIDTH,
                                                       .width = 2L * OUTPUTS_A_FRAME,
                                                       .in_range = blocks_output_range(self->blocks),
                                                       .out_range = OUTPUT_RANGE});
}

MelodyNetwork *melody_network_new(Pool *pool, Heard *heard)
{
    MelodyNetwork *self = POOL_NEW(pool, MelodyNetwork);
    self->pool = pool;
    self->heard = heard;
    self->kernels = SIMD_PICK(net_kernels);
    self->pitch_kernel = SIMD_PICK(pitch_kernel);
    WeightReader reader = {pool, (const float *)melody_weights};
    read_pitch_layers(self, &reader);
    read_time_layers(self, &reader);
    return self;
}

/* Four times the sum of the products of two lists of shares, in the summary's range. */
static int16_t agreement(const float *shares, const float *other_shares)
{
    Vec sums = {0};
    for (int i = 0; i < PITCHES; i += VEC_LANES) sums += vec_load(shares + i) * vec_load(other_shares + i);
    return (int16_t)lrintf(vec_sum(sums) * (4.0F * INT16_MAX / SUMMARY_RANGE));
}

static void choose_pitch(MelodyNetwork *self, const int16_t *rows, Summary *summary)
{
    float padded[PITCHES + 2] = {0}, *shares = padded + 1;
    self->pitch_kernel->share(rows, self->salience, shares);
    int best = 0;
    for (int pitch = 1; pitch < PITCHES; pitch++)
        if (shares[pitch] > shares[best]) best = pitch;
    float near = shares[best - 1] + shares[best] + shares[best + 1];
    float pitch = (float)(LOWEST_PITCH + best) + (shares[best + 1] - shares[best - 1]) / near;
    POOL_PUSH(self->pool, &self->heard->pitches, (HeardPitch){pitch, near});

    self->pitch_kernel->blend(rows, shares, blocks_output_range(self->pitch_blocks) / SUMMARY_RANGE,
                              summary->leader);
    summary->sureness = agreement(shares, shares);
    summary->steadiness = agreement(shares, self->last_shares);
    memcpy(self->last_shares, shares, sizeof self->last_shares);
}

static bool is_real(const MelodyNetwork *self, long step)
{
    return step >= 0 && step < self->steps_pushed;
}

static void summarise_chunk(MelodyNetwork *self)
{
    ChunkPlace place = {.first_row = self->steps_run * PITCHES, .end_row = self->steps_pushed * PITCHES};
    blocks_run(self->pitch_blocks, &place);
    for (long step = 0; step < CHUNK_STEPS; step++)
        if (is_real(self, place.first_row / PITCHES + step))
            choose_pitch(self, blocks_output(self->pitch_blocks) + step * PITCHES * PITCH_WIDTH,
                         &self->summaries[step]);
    for (int half = 0; half < 2; half++)
        self->kernels->multiply(&self->to_frame,
                                &(DenseRows){.in = self->features[0][half],
                                             .in_stride = 2L * NET_FEATURES,
                                             .out = self->summaries[PITCH_LAG_STEPS].frames[half],
                                             .out_stride = SUMMARY_WIDTH,
                                             .count = CHUNK_STEPS});
}

static void keep_marks(MelodyNetwork *self, const int16_t *logits)
{
    for (Mark mark = MARK_VOICED; mark <= MARK_SUNG; mark++)
        POOL_PUSH(self->pool, &self->heard->marks[mark],
                  probability_of(dense_value(logits[mark], OUTPUT_RANGE)));
}

static void run_chunk(MelodyNetwork *self)
{
    summarise_chunk(self);
    self->kernels->multiply(&self->to_step, &(DenseRows){.in = (const int16_t *)self->summaries,
                                                         .in_stride = SUMMARY_WIDTH,
                                                         .out = blocks_input(self->blocks),
                                                         .out_stride = WIDTH,
                                                         .count = CHUNK_STEPS});
    memcpy(self->summaries, self->summaries + CHUNK_STEPS, PITCH_LAG_STEPS * sizeof(Summary));
    ChunkPlace place = {.first_row = self->steps_run - PITCH_LAG_STEPS, .end_row = self->steps_pushed};
    blocks_run(self->blocks, &place);
    self->kernels->multiply(&self->to_outputs, &(DenseRows){.in = blocks_output(self->blocks),
                                                            .in_stride = WIDTH,
                                                            .out = self->outputs[0][0],
                                                            .out_stride = 2L * OUTPUTS_A_FRAME,
                                                            .count = CHUNK_STEPS});
    for (long step = 0; step < CHUNK_STEPS; step++)
        for (int half = 0; half < 2 && is_real(self, place.first_row + step); half++)
            keep_marks(self, self->outputs[step][half]);
    self->steps_run += CHUNK_STEPS;
}

void melody_network_push(MelodyNetwork *network, const float *step)
{
    long waiting = network->steps_pushed++ - network->steps_run;
    network->pitch_kernel->measure(&network->harmonic_memory, step, network->measures);
    network->kernels->multiply(&network->to_pitch, &(DenseRows){.in = network->measures[0],
                                                                .in_stride = SEMITONE_MEASURES,
                                                                .residual = network->register_biases[0],
                                                                .out = blocks_input(network->pitch_blocks) +
                                                                       waiting * PITCHES * PITCH_WIDTH,
                                                                .out_stride = PITCH_WIDTH,
                                                                .count = PITCHES});
    for (long half = 0; half < 2; half++)
        network->kernels->describe(&network->feature_memory, step + PITCH_BINS + half * MEL_BANDS,
                                   network->features[waiting][half]);
    if (waiting + 1 == CHUNK_STEPS) run_chunk(network);
}

void melody_network_finish(MelodyNetwork *network)
{
    while ((long)network->heard->marks[MARK_VOICED].count < 2 * network->steps_pushed) run_chunk(network);
}
