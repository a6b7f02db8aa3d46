/* summary.h: the few numbers by which songs are listed and compared. */
#pragma once

#include "common/analysis/results.h"

typedef struct {
    double duration_s;
    double tempo; /* 0 when the song has no beat */
    int meter;
    float loudness; /* LUFS */
    float energy;   /* from 0 to 1, on one scale for all songs, unlike a timeline's curves */
    SongKey key;
} SongSummary;

SongSummary song_summary_of(const Timeline *timeline);
