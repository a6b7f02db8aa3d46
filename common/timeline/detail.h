/* detail.h: the part of a timeline that only the Spotify format needs. Loudness is in dB. */
#pragma once

#include "common/timeline/timeline.h"

#define PITCH_CLASSES 12
#define TIMBRE_COEFFICIENTS 12

typedef struct {
    int key;  /* 0 to 11 from C, or -1 */
    int mode; /* 1 major, 0 minor */
    float key_confidence, mode_confidence;
} Tonality;

typedef struct {
    double start, duration;
    float confidence;
} Tatum;

typedef struct {
    double start, duration;
    float confidence;
    float loudness_start, loudness_max, loudness_end;
    float loudness_max_time;      /* from the segment's start */
    float pitches[PITCH_CLASSES]; /* the largest is 1 */
    float timbre[TIMBRE_COEFFICIENTS];
} Segment;

typedef struct {
    float confidence; /* of the boundary at its start */
    float loudness;
    Tonality tonality;
} SectionDetail;

typedef LIST(Tatum) TatumList;
typedef LIST(Segment) SegmentList;
typedef LIST(SectionDetail) SectionDetailList;

/* Made with NEW, and released with its timeline. */
struct TimelineDetail {
    int sample_rate_hz; /* of the analysis */
    double end_of_fade_in, start_of_fade_out;
    Tonality tonality;
    float meter_confidence;
    TatumList tatums;
    SegmentList segments;
    SectionDetailList sections; /* one for each of the timeline's sections */
};
