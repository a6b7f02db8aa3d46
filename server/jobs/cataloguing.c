/* What passes between an analysis and the catalogue, which keeps those made with the server's own settings.
 */
#include "server/jobs/internal.h"

#include "common/base/text.h"

struct NewAnalysis {
    Catalogue *catalogue;
    StoredTrack record;
    Findings findings;
    Timeline timeline;
    bool has_timeline; /* false if the catalogue has the recording */
};

bool variant_is_catalogued(const Variant *variant, const Catalogue *catalogue)
{
    return text_equal(variant->format, "json") && catalogue_has_analyzer(catalogue, &variant->analyzer);
}

bool cataloguing_load(const AnalysisJob *job, const char *recording, StoredAnalysis *out)
{
    Timeline timeline;
    Catalogue *catalogue = job->jobs->catalogue;
    if (!variant_is_catalogued(&job->variant, catalogue) ||
        !catalogue_load_timeline(catalogue, recording, &timeline))
        return false;
    out->bytes = timeline_to_json(&timeline, &out->size);
    out->duration_s = timeline.duration;
    timeline_release(&timeline);
    return true;
}

NewAnalysis *cataloguing_begin(const AnalysisJob *job)
{
    Catalogue *catalogue = job->jobs->catalogue;
    StoredTrack record = track_audio_record(job->audio);
    KnownSong known;
    if (!variant_is_catalogued(&job->variant, catalogue) ||
        (catalogue_find_song(catalogue, record.track.id, record.stamp, &known) &&
         text_equal(known.recording, record.recording)))
        return NULL;
    NewAnalysis *analysis = NEW(NewAnalysis);
    *analysis = (NewAnalysis){.catalogue = catalogue, .record = record};
    memcpy(analysis->findings.summary.recording, record.recording, HASH_HEX_SIZE);
    memcpy(analysis->findings.sha256, record.sha256, HASH_HEX_SIZE);
    memcpy(analysis->findings.fingerprint, job->fingerprint, HASH_HEX_SIZE);
    analysis->has_timeline = !catalogue_has_recording(catalogue, record.recording) &&
                             analysis_job_read_timeline(job, &analysis->timeline, &(Error){0});
    catalogue_begin_keeping(catalogue, record.track.id);
    return analysis;
}

void cataloguing_finish(NewAnalysis *analysis)
{
    if (!analysis) return;
    if (analysis->has_timeline) findings_take_timeline(&analysis->findings, &analysis->timeline);
    catalogue_keep(analysis->catalogue, &analysis->record.track, analysis->record.stamp, &analysis->findings);
    catalogue_end_keeping(analysis->catalogue, analysis->record.track.id);
    timeline_release(&analysis->timeline);
    LIST_RELEASE(&analysis->findings.timeline);
    free(analysis);
}
