#include "client/platform/work_analysis.h"

static void note_progress(void *context, AnalysisProgress progress)
{
    work_set_progress(context, progress.read_bytes);
}

bool work_analyse(const WorkInput *work, const WorkAnalysis *analysis, ByteList *output, Error *err)
{
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    AnalysisOpts opts = {.settings = &analysis->settings,
                         .cancel = work->cancel,
                         .on_progress = note_progress,
                         .context = (void *)work};
    Timeline timeline;
    bool ok = analysis_run(&input, &opts, &timeline, err);
    audio_input_close(&input);
    if (!ok) return false;
    analysis->write(analysis->note, &timeline, output);
    timeline_release(&timeline);
    return true;
}
