/* listener.h: the streaming half of an analysis. Decoded blocks go in on one thread; others resample them
 * and feed the feature extractor and the detector. */
#pragma once

#include "common/analysis/detectors/detector.h"
#include "common/audio/decoder.h"

typedef struct Listener Listener; /* used by one thread at a time */

typedef struct {
    AudioFormat format;
    const AnalysisSettings *settings;
    bool want_detail, may_use_thread;
    const Detector *detector;
    void *detector_self;
} ListenerOpts;

Listener *listener_new(const ListenerOpts *opts);
void listener_push(Listener *listener, const AudioBlock *block);
/* Call once, after the last block. The result lives until listener_free. */
const Features *listener_finish(Listener *listener);
void listener_free(Listener *listener); /* finished or not */
