/* demuxer.h: an AudioInput opened as a container, for the rest of this folder. Only formats that cannot
 * name other files are accepted, and nothing is decoded or read ahead to learn about the streams. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "common/audio/formats.h"
#include "common/audio/input.h"

/* For decoding, tags at the end of the file are hidden, so that the packets hold nothing but audio. */
typedef enum { DEMUX_FOR_TAGS, DEMUX_FOR_DECODING } DemuxerUse;

typedef struct DemuxerSource DemuxerSource;

typedef struct {
    AVFormatContext *format;
    AVStream *stream; /* the audio */
    const FileFormat *file_format;
    DemuxerSource *source;
    int64_t packets_read;
    /* Known once a packet has been read: */
    double start_s;         /* the container's time for it */
    int64_t lead_in_frames; /* which the decoder drops before time 0 */
} Demuxer;

/* Starts from the input's first byte. *out is untouched on failure. */
bool demuxer_open(const AudioInput *input, DemuxerUse use, Demuxer *out, Error *err);
void demuxer_close(Demuxer *demuxer); /* accepts a zeroed demuxer */

/* A new decoder for the audio, which the caller frees, or NULL. */
AVCodecContext *demuxer_open_codec(const Demuxer *demuxer, Error *err);

/* Replaces *packet with the audio's next. At the end, and where the file is cut off or wrecked, its size is
 * 0. Fails only when the input does. */
bool demuxer_read(Demuxer *demuxer, AVPacket *packet, Error *err);

/* Goes to a packet that was read from this file with that position and time, or to somewhere before it. The
 * input must be whole. */
bool demuxer_seek(Demuxer *demuxer, int64_t offset, int64_t timestamp);

/* What a header says, or 0. Ask once a packet has been read. Nothing is guessed from the bit rate. */
double demuxer_stated_duration_s(const Demuxer *demuxer);
