/* downmix.h: any channels to one. A channel that opposes the others is turned over, since a plain sum
 * would cancel it. */
#pragma once

#include "common/audio/decoder.h"

/* Sums of products of a channel and the mix of those before it. */
typedef struct {
    float own, others, with_others;
} ChannelProducts;

typedef struct {
    ChannelProducts running;
    bool inverted;
} ChannelPhase;

/* Start it zeroed but for `format`. */
typedef struct {
    AudioFormat format;
    ChannelPhase phases[DECODER_MAX_CHANNELS];
    double channels_energy, mono_energy;
} Downmix;

/* Writes block->frames samples, all finite. */
void downmix_block(Downmix *downmix, const AudioBlock *block, float *mono);
/* How many times more power the channels had, added up, than the mono signal. */
double downmix_power_ratio(const Downmix *downmix);
