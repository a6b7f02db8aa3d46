/* analyze.h: encoded audio in, a whole timeline out. */
#pragma once

#include "common/audio/decoder.h"
#include "common/base/cancel.h"
#include "common/settings/groups/analysis.h"
#include "common/timeline/timeline.h"

typedef struct {
    double decoded_s;
    int64_t read_bytes;
} AnalysisProgress;

typedef struct {
    const AnalysisSettings *settings; /* required; from presets_resolve */
    bool want_detail;                 /* also fill the timeline's detail: tatums, segments, key and fades */
    const Cancel *cancel;             /* may be NULL */
    /* May be NULL. Called on the caller's thread, once for every few seconds of audio. */
    void (*on_progress)(void *context, AnalysisProgress progress);
    void *context;
    char *recording; /* may be NULL; on success receives the recording's id, in HASH_HEX_SIZE bytes */
} AnalysisOpts;

/* Decodes on the calling thread, as the bytes arrive, and analyses on others. The result depends only on
 * the bytes and the settings. The caller owns *out on success; it is untouched on failure. Audio without
 * a beat is a success with no beats. Fails as decoder_new does, or with ERROR_CANCELLED, or with
 * ERROR_TOO_LARGE past analysis.max_duration. */
bool analysis_run(const AudioInput *input, const AnalysisOpts *opts, Timeline *out, Error *err);

/* The same in steps, for a caller that does the decoding. Of the options, only `settings`, which must outlive
 * it, and `want_detail` are used. On failure, analysis_new returns NULL. */
typedef struct Analysis Analysis;
Analysis *analysis_new(const AnalysisOpts *opts, AudioFormat format, Error *err);
bool analysis_push(Analysis *analysis, const AudioBlock *block, Error *err);
bool analysis_finish(Analysis *analysis, Timeline *out, Error *err);
void analysis_free(Analysis *analysis); /* accepts NULL */
