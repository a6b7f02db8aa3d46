/* What index.js needs beside tactus.h: options without a struct, and the timeline as JSON. */
#include <emscripten.h>

#include "common/timeline/timeline.h"

EMSCRIPTEN_KEEPALIVE TactusStatus begin(int rate_hz, int channels, const char *detector, int setting_count,
                                        const char *names, const double *values, bool only_beats,
                                        Tactus **out)
{
    TactusSetting *settings = NEW_ARRAY(TactusSetting, (size_t)setting_count + 1);
    for (int i = 0; i < setting_count; i++, names += strlen(names) + 1)
        settings[i] = (TactusSetting){names, values[i]};
    TactusOptions options = {
        .rate_hz = rate_hz, .channels = channels, .detector = detector, .settings = settings};
    TactusStatus status = (only_beats ? tactus_new_for_beats : tactus_new)(&options, out);
    free(settings);
    return status;
}

/* The caller frees *json. */
EMSCRIPTEN_KEEPALIVE TactusStatus finish(Tactus *tactus, char **json)
{
    const TactusTimeline *song = NULL;
    size_t size = 0;
    TactusStatus status = tactus_finish(tactus, &song);
    if (!status) *json = timeline_to_json(song, &size);
    return status;
}
