/* detector.h: a stage that listens to the stream and then fills in part of the timeline. Each way of finding
 * beats is one. To add another, write its file in detectors/ and name it in detectors/list.h. */
#pragma once

#include "common/analysis/features/features.h"
#include "common/analysis/signal/sink.h"
#include "common/analysis/tuning.h"

/* The calls come one at a time, though not all from one thread. */
typedef struct {
    /* Returns self, which lives in the pool. The tuning outlives it. */
    void *(*open)(Pool *pool, const AnalysisTuning *tuning, bool may_use_thread);
    SampleSink *push_samples; /* mono at ANALYSIS_RATE_HZ; may be NULL */
    SampleSink *push_mel;     /* whole rows of MEL_BANDS; may be NULL */
    /* A detector of beats fills beats, tempo, meter, confidence and alternatives. */
    void (*finish)(void *self, const Features *features, Timeline *timeline);
    bool needs_onsets, needs_drums; /* in the timeline, when it finishes */
} Detector;

typedef struct {
    const Detector *kind;
    void *self;
} OpenDetector;
