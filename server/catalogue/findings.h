/* findings.h: what the catalogue keeps of a recording. */
#pragma once

#include <stdint.h>

#include "common/base/hash.h"
#include "common/level/level.h"
#include "common/timeline/summary.h"

typedef struct {
    SongSummary song;
    uint8_t stars_tenths[MODE_COUNT][DIFFICULTY_COUNT]; /* with the default level settings */
    char recording[HASH_HEX_SIZE];
} TrackSummary;

typedef struct {
    TrackSummary summary;
    char fingerprint[HASH_HEX_SIZE]; /* from recording_fingerprint; may be empty */
    char sha256[HASH_HEX_SIZE];      /* of the file that was read */
    ByteList timeline;               /* packed; the owner releases it */
} Findings;

/* Fills all but the three hashes. */
void findings_take_timeline(Findings *findings, const Timeline *timeline);
