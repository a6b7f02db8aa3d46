#include "client/app/headless.h"

#include <jansson.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"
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
    const QueueView *queue = &hub_view(engine_hub(engine))->queue;
    json_t *result = json_pack("{sb sI si si si}", "finished", status->state == SIM_FINISHED, "score",
                               (json_int_t)status->score, "max_combo", status->max_combo, "hits",
                               status->hits, "misses", status->misses);
    if (queue->is_playing) {
        char *path = text_valid(queue->songs.items[queue->next - 1].path);
        json_object_set_new(result, "file", json_string(path));
        free(path);
    }
    json_dumpf(result, stdout, 0);
    json_decref(result);
    putchar('\n');
    return flush_output(err);
}

bool headless_print_level(Engine *engine, Error *err)
{
    char *json = level_to_json(hub_view(engine_hub(engine))->run.level);
    puts(json);
    free(json);
    return flush_output(err);
}
