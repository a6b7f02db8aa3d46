/* converter.h: brings every decoded frame to the rate and channels of the first, as planar floats. */
#pragma once

#include <libavutil/frame.h>
#include <libswresample/swresample.h>

#include "common/audio/decoder.h"

typedef struct {
    int rate_hz;
    AVChannelLayout layout;
    float stereo_gains[DECODER_MAX_CHANNELS][2];
    SwrContext *resampler;
    AVFrame *converted;
} Converter;

/* *out must be zeroed. Fails on a rate or a number of channels that no recording has. */
bool converter_init(Converter *out, const AVFrame *first, Error *err);
void converter_release(Converter *converter); /* accepts a zeroed converter, and leaves it zeroed */

/* The block points into the frame or the converter. It is empty if the frame cannot be converted. */
AudioBlock converter_convert(Converter *converter, AVFrame *frame);
/* Writes left, right pairs, all finite. */
void converter_to_stereo(const Converter *converter, const AudioBlock *block, float *out);
