#include "common/pipeline/analyze.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/process.h"
#include "common/pipeline/identity.h"

enum { PROGRESS_STEP_S = 5 };

struct Analysis {
    const AnalysisSettings *settings;
    Tactus *tactus;
    int rate_hz;
    int64_t frames;
};

/* One more than the cores, because the caller's thread spends much of its time waiting. */
static int thread_count(const AnalysisSettings *settings)
{
    if (settings->threads > 0) return settings->threads;
    return process_core_count() > 1 ? process_core_count() + 1 : 1;
}

static bool within_limit(double duration_s, const AnalysisSettings *settings, Error *err)
{
    if (duration_s <= settings->max_duration_s) return true;
    return error_set(err, ERROR_TOO_LARGE,
                     "the audio is longer than the limit of %d seconds (analysis.max_duration)",
                     settings->max_duration_s);
}

static bool succeeded(TactusStatus status, Error *err)
{
    if (status == TACTUS_OK) return true;
    ErrorCode code =
        status == TACTUS_NO_MEMORY || status == TACTUS_TOO_LONG ? ERROR_TOO_LARGE : ERROR_INVALID;
    return error_set(err, code, "%s", tactus_status_text(status));
}

/* Fills `list`, which must start zeroed, with the settings that the library knows. */
static void list_tuning(const AnalysisSettings *settings, TactusSetting list[static SETTINGS_MAX_ROWS])
{
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        if (!analysis_is_shaped_by(row) || !strchr(row->key, '.')) continue; /* not `detector` or `preset` */
        *list = (TactusSetting){row->key, setting_number(row, settings)};
        if (row->kind == SETTING_KIND_CHOICE) {
            char *word = setting_format(row, settings);
            list->value = (double)strtol(word, NULL, 10); /* "auto" is 0 */
            free(word);
        }
        list++;
    }
}

Analysis *analysis_new(const AnalysisOpts *opts, AudioFormat format, Error *err)
{
    Analyzer analyzer = analyzer_of(opts->settings);
    TactusSetting tuning[SETTINGS_MAX_ROWS] = {0};
    list_tuning(opts->settings, tuning);
    TactusOptions options = {.rate_hz = format.rate_hz,
                             .channels = format.channels,
                             .threads = thread_count(opts->settings),
                             .want_detail = opts->want_detail,
                             .detector = analyzer.detector,
                             .settings = tuning};
    Analysis self = {.settings = opts->settings, .rate_hz = format.rate_hz};
    bool ok = within_limit(format.stated_duration_s, opts->settings, err) &&
              succeeded(tactus_new(&options, &self.tactus), err);
    return ok ? memory_copy(&self, sizeof self) : NULL;
}

bool analysis_push(Analysis *analysis, const AudioBlock *block, Error *err)
{
    analysis->frames += block->frames;
    return within_limit((double)analysis->frames / analysis->rate_hz, analysis->settings, err) &&
           succeeded(tactus_push_planar(analysis->tactus, block->channels, block->frames), err);
}

bool analysis_finish(Analysis *analysis, Timeline *out, Error *err)
{
    const Timeline *timeline;
    if (!succeeded(tactus_finish(analysis->tactus, &timeline), err)) return false;
    *out = timeline_copy(timeline);
    out->analyzer = analyzer_of(analysis->settings);
    return true;
}

void analysis_free(Analysis *analysis)
{
    if (analysis) tactus_free(analysis->tactus);
    free(analysis);
}

static bool push_all(Decoder *decoder, Analysis *analysis, const AnalysisOpts *opts, Error *err)
{
    double next_progress_s = 0;
    for (AudioBlock block; decoder_next_block(decoder, &block, err);) {
        double decoded_s = (double)decoder_position_frames(decoder) / decoder_format(decoder).rate_hz;
        if (cancel_requested(opts->cancel)) break;
        if (block.frames > 0 && !analysis_push(analysis, &block, err)) return false;
        if (opts->on_progress && (decoded_s >= next_progress_s || block.frames == 0)) {
            opts->on_progress(opts->context, (AnalysisProgress){decoded_s, decoder_position_bytes(decoder)});
            next_progress_s = decoded_s + PROGRESS_STEP_S;
        }
        if (block.frames == 0) return true;
    }
    return false;
}

bool analysis_run(const AudioInput *input, const AnalysisOpts *opts, Timeline *out, Error *err)
{
    Decoder *decoder = decoder_new_parallel(input, MAX(thread_count(opts->settings) - 1, 1), err);
    Analysis *analysis = decoder ? analysis_new(opts, decoder_format(decoder), err) : NULL;
    bool ok = analysis && push_all(decoder, analysis, opts, err) && analysis_finish(analysis, out, err);
    analysis_free(analysis);
    /* Whoever cancels usually breaks off the input too, which is then not the cause. */
    if (!ok && cancel_requested(opts->cancel)) error_fill(err, ERROR_CANCELLED, "the analysis was cancelled");
    if (ok && opts->recording) decoder_recording(decoder, opts->recording);
    decoder_free(decoder);
    return ok;
}
