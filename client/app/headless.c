#include "client/app/headless.h"

#include <stdio.h>

#include "common/base/clock.h"
#include "common/level/level_json.h"

static bool flush_output(Error *err)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) || error_set_errno(err, "cannot write the output");
}

bool headless_play(Engine *engine, int fps, Error *err)
{
    const RunView *run = &hub_view(engine_hub(engine))->run;
    int64_t start_us = (int64_t)(run->song_ms * US_PER_MS);
    for (int64_t frame = 0; run->phase != PHASE_OVER; frame++)
        engine_play_until(engine, start_us + frame * US_PER_SECOND / fps);
    const SimStatus *status = &run->results.status;
    printf("{\"finished\": %s, \"score\": %lld, \"max_combo\": %d, \"hits\": %d, \"misses\": %d}\n",
           status->state == SIM_FINISHED ? "true" : "false", (long long)status->score, status->max_combo,
           status->hits, status->misses);
    return flush_output(err);
}

bool headless_print_level(Engine *engine, Error *err)
{
    char *json = level_to_json(hub_view(engine_hub(engine))->run.level);
    puts(json);
    free(json);
    return flush_output(err);
}
