#include "client/play/records.h"

#include <stdio.h>
#include <sys/stat.h>

#include "client/store/runs.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "common/sim/replay.h"

#define LARGEST_REPLAY (256 << 20)
#define REPLAY_START "tactus-replay"

void records_add_run(Hub *hub, PlayerStore *store)
{
    RunView *run = &hub_view(hub)->run;
    const char *recording = hub_view(hub)->song.ref.recording;
    run->previous_best = runs_best(store, recording, run->level).score;
    run->new_best =
        run->results.status.state == SIM_FINISHED && run->results.status.score > run->previous_best;
    size_t size = 0;
    char *replay = replay_save(run->level, run->sim, &size);
    Error error;
    run->replay_id = runs_add(store, recording, run->level, &run->results, replay, &error);
    free(replay);
    if (run->replay_id) return;
    error_prefix(&error, "the score was not saved");
    HUB_POST(hub, NEWS_NOTICE, .error = error);
}

char *records_read_replay(PlayerStore *store, const Event *request, Error *err)
{
    if (request->on) return text_duplicate(request->text);
    if (!request->run.replay_id) return files_read(request->text, LARGEST_REPLAY, NULL, err);
    error_fill(err, ERROR_NOT_FOUND, "that replay is no longer kept");
    return runs_replay(store, request->run.replay_id);
}

bool records_check_target(const char *path, Error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) return true;
    char start[sizeof REPLAY_START] = "";
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    bool replaceable = file && (!fgets(start, sizeof start, file) || strcmp(start, REPLAY_START) == 0);
    if (file) fclose(file);
    return replaceable ||
           error_set(err, ERROR_USAGE, "%s is not a replay, so --record will not replace it", path);
}

bool records_write_replay(const RunView *run, const char *path, Error *err)
{
    size_t size = 0;
    char *replay = replay_save(run->level, run->sim, &size);
    bool ok = files_write_atomic(path, replay, size, 0644, err);
    free(replay);
    return ok;
}
