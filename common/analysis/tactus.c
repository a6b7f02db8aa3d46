/* The public interface: checks its arguments, and runs each step inside pool_try. */
/* The rest of the library is built with hidden symbols, so these are all that it exports. */
#pragma GCC visibility push(default)
#include "common/analysis/tactus.h"
#pragma GCC visibility pop

#include "common/analysis/detail/detail.h"
#include "common/analysis/detectors/beats.h"
#include "common/analysis/detectors/list.h"
#include "common/analysis/events/events.h"
#include "common/analysis/key/key.h"
#include "common/analysis/listener.h"
#include "common/analysis/revision.h"
#include "common/analysis/sections/sections.h"
#include "common/base/maths.h"

#define DECLARE(name) extern const Detector detector_##name;
BEAT_DETECTORS(DECLARE)
DECLARE(drums)
DECLARE(melody)

typedef struct {
    char name[sizeof((Analyzer){0}.detector)];
    const Detector *kind;
} NamedDetector;

#define ENTRY(name) {#name, &detector_##name},
static const NamedDetector beat_detectors[] = {BEAT_DETECTORS(ENTRY)};

enum { MOST_DETECTORS = 3 };

struct Tactus {
    Pool *pool;
    TactusOptions options; /* its pointers are not used after tactus_new */
    AnalysisTuning tuning;
    const NamedDetector *beat_detector;
    bool only_beats;
    OpenDetector detectors[MOST_DETECTORS]; /* in the order in which they finish */
    size_t detector_count;
    Listener *listener;
    double frames_pushed;
    bool finished;
    Timeline timeline;
};

static TactusStatus attempt(Pool *pool, PoolWork *work, void *context)
{
    return pool_try(pool, work, context) ? TACTUS_OK : TACTUS_NO_MEMORY;
}

static TactusStatus read_options(const TactusOptions *options, Tactus *self)
{
    self->options = *options;
    self->options.want_detail &= !self->only_beats;
    self->tuning = tuning_defaults();
    if (options->rate_hz < 1 || options->rate_hz > TACTUS_MAX_RATE_HZ || options->channels < 1 ||
        options->channels > TACTUS_MAX_CHANNELS)
        return TACTUS_BAD_FORMAT;
    for (const TactusSetting *setting = options->settings; setting && setting->name; setting++)
        if (!tuning_set(&self->tuning, *setting)) return TACTUS_BAD_SETTING;
    for (size_t i = 0; i < COUNT_OF(beat_detectors) && !self->beat_detector; i++)
        if (!options->detector || strcmp(options->detector, beat_detectors[i].name) == 0)
            self->beat_detector = &beat_detectors[i];
    return self->beat_detector ? TACTUS_OK : TACTUS_BAD_DETECTOR;
}

static void open_detector(Tactus *self, const Detector *kind)
{
    self->detectors[self->detector_count++] =
        (OpenDetector){kind, kind->open(self->pool, &self->tuning, self->options.threads >= 3)};
}

/* Moves the analysis at *context into its pool, and builds its stages. */
static void start(void *context)
{
    Tactus **place = context, *self = POOL_NEW((*place)->pool, Tactus);
    *self = **place;
    *place = self;
    const TactusOptions *options = &self->options;
    const Detector *of_beats = self->beat_detector->kind;
    if (!self->only_beats || of_beats->needs_drums) open_detector(self, &detector_drums);
    open_detector(self, of_beats);
    if (!self->only_beats) open_detector(self, &detector_melody);
    self->listener = listener_new(self->pool, &(ListenerOpts){.rate_hz = options->rate_hz,
                                                              .channels = options->channels,
                                                              .tuning = &self->tuning,
                                                              .want_detail = options->want_detail,
                                                              .may_use_thread = options->threads >= 2,
                                                              .detectors = self->detectors,
                                                              .detector_count = self->detector_count});
}

static TactusStatus create(const TactusOptions *options, bool only_beats, Tactus **out)
{
    if (out) *out = NULL;
    if (!options || !out) return TACTUS_MISUSE;
    Tactus draft = {.only_beats = only_beats}, *self = &draft;
    TactusStatus status = read_options(options, &draft);
    if (status) return status;
    draft.pool = pool_new();
    status = draft.pool ? attempt(draft.pool, start, (void *)&self) : TACTUS_NO_MEMORY;
    if (status)
        pool_free(draft.pool);
    else
        *out = self;
    return status;
}

TactusStatus tactus_new(const TactusOptions *options, Tactus **out)
{
    return create(options, false, out);
}

TactusStatus tactus_new_for_beats(const TactusOptions *options, Tactus **out)
{
    return create(options, true, out);
}

typedef struct {
    Listener *listener;
    Channels channels;
    size_t frames;
} Push;

static void take_push(void *context)
{
    const Push *push = context;
    listener_push(push->listener, push->channels, push->frames);
}

static TactusStatus push_channels(Tactus *self, Push *push)
{
    if (self->finished) return TACTUS_MISUSE;
    if (self->frames_pushed + (double)push->frames > TACTUS_MAX_SECONDS * self->options.rate_hz)
        return TACTUS_TOO_LONG;
    self->frames_pushed += (double)push->frames;
    return attempt(self->pool, take_push, push);
}

TactusStatus tactus_push(Tactus *tactus, const float *samples, size_t frames)
{
    if (!tactus || (!samples && frames > 0)) return TACTUS_MISUSE;
    Push push = {tactus->listener, {.stride = tactus->options.channels}, frames};
    for (int c = 0; c < tactus->options.channels && frames > 0; c++) push.channels.first[c] = samples + c;
    return push_channels(tactus, &push);
}

TactusStatus tactus_push_planar(Tactus *tactus, const float *const *channels, size_t frames)
{
    if (!tactus || (!channels && frames > 0)) return TACTUS_MISUSE;
    Push push = {tactus->listener, {.stride = 1}, frames};
    for (int c = 0; c < tactus->options.channels && frames > 0; c++) {
        if (!channels[c]) return TACTUS_MISUSE;
        push.channels.first[c] = channels[c];
    }
    return push_channels(tactus, &push);
}

static void describe_sound(const Tactus *self, const Features *features, Timeline *timeline)
{
    timeline->loudness = loudness_measure(features);
    timeline->key = key_of_song(features);
    timeline->energy = energy_measure(features);
    timeline->sustains = sustains_find(features, &timeline->onsets, &self->tuning);
}

static void describe(void *context)
{
    Tactus *self = context;
    if (self->finished) return;
    const Features *features = listener_finish(self->listener);
    Timeline *timeline = &self->timeline;
    *timeline = (Timeline){
        .analyzer.revision = ANALYSIS_REVISION, .duration = features->duration_s, .meter = USUAL_METER};
    memcpy(timeline->analyzer.detector, self->beat_detector->name, sizeof timeline->analyzer.detector);
    /* The networks may still be at work on their threads, so what needs none of them comes first. */
    if (!self->only_beats || self->beat_detector->kind->needs_onsets)
        timeline->onsets = onsets_find(features, &self->tuning);
    if (!self->only_beats) describe_sound(self, features, timeline);
    for (const OpenDetector *each = self->detectors; each < self->detectors + self->detector_count; each++)
        each->kind->finish(each->self, features, timeline);
    FloatList boundary_confidences = {0};
    if (self->only_beats) {
        timeline->onsets = (TactusOnsets){0};
        timeline->drums = (TactusDrumHits){0};
    } else {
        timeline->sections = sections_find(features, timeline, &self->tuning, &boundary_confidences);
    }
    timeline_round(timeline);
    if (self->options.want_detail) timeline->detail = detail_new(features, timeline, &boundary_confidences);
    self->finished = true;
}

TactusStatus tactus_finish(Tactus *tactus, const TactusTimeline **out)
{
    if (out) *out = NULL;
    if (!tactus || !out) return TACTUS_MISUSE;
    TactusStatus status = attempt(tactus->pool, describe, tactus);
    if (!status) *out = &tactus->timeline;
    return status;
}

void tactus_free(Tactus *tactus)
{
    if (tactus) pool_free(tactus->pool);
}

const char *tactus_status_text(TactusStatus status)
{
    switch (status) {
    case TACTUS_OK: return "no error";
    case TACTUS_NO_MEMORY: return "there is not enough memory for the analysis";
    case TACTUS_BAD_FORMAT: return "the sample rate or the number of channels is out of range";
    case TACTUS_BAD_DETECTOR: return "there is no detector of that name";
    case TACTUS_BAD_SETTING: return "a setting has an unknown name, or a value out of range";
    case TACTUS_TOO_LONG: return "the audio is longer than 48 hours";
    case TACTUS_MISUSE: return "an argument is NULL, or samples came after the analysis was finished";
    }
    return "unknown status";
}

const char *tactus_revision(void)
{
    return ANALYSIS_REVISION;
}
