/* A replay that loads must play to its end, and be the same run when saved and loaded again. */
#include "common/sim/replay.h"
#include "common/sim/results.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Level level, level_again;
    Error err;
    Sim *sim = replay_load((const char *)data, size, &level, &err);
    if (!sim) return 0;
    for (int32_t song_ms = -5000; song_ms < level.duration_ms; song_ms += 997) {
        sim_advance(sim, (int64_t)song_ms * 1000);
        sim_pose(sim, song_ms + 30.5);
    }
    sim_finish(sim);

    char *saved = replay_save(&level, sim, &size);
    Sim *again = replay_load(saved, size, &level_again, &err);
    if (!again) abort();
    sim_finish(again);
    if (results_of(&level_again, again).status.score != sim_status(sim).score) abort();
    free(saved);
    sim_free(again);
    sim_free(sim);
    level_release(&level_again);
    level_release(&level);
    return 0;
}
