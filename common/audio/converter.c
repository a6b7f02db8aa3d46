#include "common/audio/converter.h"

#include <math.h>

#include "common/base/memory.h"

static bool is_plausible(const AVFrame *frame)
{
    return frame->sample_rate >= 1000 && frame->sample_rate <= 1536000 && frame->ch_layout.nb_channels >= 1 &&
           frame->ch_layout.nb_channels <= DECODER_MAX_CHANNELS;
}

/* Unlike the usual downmix this drops no channel, so whatever was analysed is heard. */
static void choose_stereo_gains(Converter *converter)
{
    const uint64_t lefts = AV_CH_FRONT_LEFT | AV_CH_BACK_LEFT | AV_CH_SIDE_LEFT | AV_CH_STEREO_LEFT;
    const uint64_t rights = AV_CH_FRONT_RIGHT | AV_CH_BACK_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_STEREO_RIGHT;
    int channels = converter->layout.nb_channels;
    float gain = channels <= 2 ? 1 : sqrtf(2.0F / (float)channels);
    for (int c = 0; c < channels; c++) {
        int id = av_channel_layout_channel_from_index(&converter->layout, c);
        uint64_t bit = channels > 1 && id >= 0 && id < 64 ? UINT64_C(1) << id : 0;
        float shared = channels == 1 ? 1 : (float)M_SQRT1_2;
        converter->stereo_gains[c][0] = gain * (bit & lefts ? 1 : bit & rights ? 0 : shared);
        converter->stereo_gains[c][1] = gain * (bit & rights ? 1 : bit & lefts ? 0 : shared);
    }
}

static AVChannelLayout named_layout(const AVFrame *frame)
{
    AVChannelLayout layout = frame->ch_layout;
    if (layout.order != AV_CHANNEL_ORDER_NATIVE) av_channel_layout_default(&layout, layout.nb_channels);
    return layout;
}

bool converter_init(Converter *out, const AVFrame *first, Error *err)
{
    if (!is_plausible(first))
        return error_set(err, ERROR_NOT_AUDIO, "unsupported audio: %d channels at %d Hz",
                         first->ch_layout.nb_channels, first->sample_rate);
    out->rate_hz = first->sample_rate;
    out->layout = named_layout(first);
    out->resampler = memory_require(swr_alloc());
    out->converted = memory_require(av_frame_alloc());
    choose_stereo_gains(out);
    return true;
}

void converter_release(Converter *converter)
{
    swr_free(&converter->resampler);
    av_frame_free(&converter->converted);
    *converter = (Converter){0};
}

static const AVFrame *resample(Converter *converter, AVFrame *frame)
{
    AVChannelLayout layout = frame->ch_layout.nb_channels == converter->layout.nb_channels
                                 ? converter->layout
                                 : named_layout(frame);
    av_channel_layout_copy(&frame->ch_layout, &layout);
    AVFrame *out = converter->converted;
    for (int attempt = 0; attempt < 2; attempt++) {
        av_frame_unref(out);
        out->format = AV_SAMPLE_FMT_FLTP;
        out->sample_rate = converter->rate_hz;
        out->ch_layout = converter->layout;
        if (swr_convert_frame(converter->resampler, out, frame) == 0) return out;
        swr_close(converter->resampler); /* so that the next call sets it up for the new format */
    }
    return NULL;
}

AudioBlock converter_convert(Converter *converter, AVFrame *frame)
{
    AudioBlock block = {0};
    int channels = converter->layout.nb_channels;
    bool ready = frame->format == AV_SAMPLE_FMT_FLTP && frame->sample_rate == converter->rate_hz &&
                 frame->ch_layout.nb_channels == channels;
    const AVFrame *planar = ready ? frame : is_plausible(frame) ? resample(converter, frame) : NULL;
    if (!planar) return block;
    for (int c = 0; c < channels; c++) block.channels[c] = (const float *)planar->extended_data[c];
    block.frames = planar->nb_samples;
    return block;
}

void converter_to_stereo(const Converter *converter, const AudioBlock *block, float *out)
{
    for (int i = 0; i < block->frames; i++, out += 2) {
        float left = 0, right = 0;
        for (int c = 0; c < converter->layout.nb_channels; c++) {
            left += block->channels[c][i] * converter->stereo_gains[c][0];
            right += block->channels[c][i] * converter->stereo_gains[c][1];
        }
        out[0] = fabsf(left) < DECODER_LOUDEST_SAMPLE ? left : 0;
        out[1] = fabsf(right) < DECODER_LOUDEST_SAMPLE ? right : 0;
    }
}
