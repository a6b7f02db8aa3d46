/* background_protocol.h: what the daemon says to `tactusd _catalogue`, a child that analyses library files
 * one after another. Both are the same program, so structs travel as they are.
 *
 *     daemon, once:  a BackgroundSetup
 *     daemon:        a path and a NUL
 *     child:         a BackgroundMessage that asks for a hash     daemon: whether it is in the catalogue
 * (bool) child:         a BackgroundMessage that reports, and the packed timeline */
#pragma once

#include "common/settings/groups/analysis.h"
#include "server/catalogue/findings.h"
#include "server/track/source.h"

typedef struct {
    AnalysisSettings analysis;
    int memory_mb, cpu_s;
    bool is_idle;
} BackgroundSetup;

typedef struct {
    enum { BACKGROUND_REPORT, BACKGROUND_ASK_FINGERPRINT, BACKGROUND_ASK_RECORDING } kind;
    Error error; /* ERROR_NONE on success */
    TrackSummary summary;
    char fingerprint[HASH_HEX_SIZE], sha256[HASH_HEX_SIZE];
    char stamp[SOURCE_STAMP_SIZE]; /* of the file, which did not change while it was read */
    size_t timeline_size;          /* 0 if the catalogue has the recording */
} BackgroundMessage;
