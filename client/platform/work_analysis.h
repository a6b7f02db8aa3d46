/* work_analysis.h: the analysis of a song, as the last step of a work's `run`. */
#pragma once

#include "client/platform/work.h"
#include "common/pipeline/analyze.h"

typedef struct {
    AnalysisSettings settings; /* from presets_resolve */
    /* Writes the work's output. It borrows the timeline. */
    void (*write)(const void *note, const Timeline *timeline, ByteList *output);
    const void *note; /* copied */
    size_t note_size;
} WorkAnalysis;

/* Analyses work->audio, with the bytes analysed as the work's progress. `run` must return the result at once,
 * and leave the output empty: in a browser, the analysis goes on after that. */
bool work_analyse(const WorkInput *work, const WorkAnalysis *analysis, ByteList *output, Error *err);
