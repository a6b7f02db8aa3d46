/* replay.h: a run kept as bytes: its level, rules included, and its input. It needs nothing else to be played
 * again, so no change of settings, sync or analysis can break it.
 *
 * A ghost is a loaded replay: give it the live level's nudge with sim_set_nudge, advance it beside the live
 * run, and read its sim_pose and sim_status. */
#pragma once

#include "common/sim/sim.h"

enum { REPLAY_VERSION = 2 };

/* `level` is the one being played. Returns text, which the caller frees, and its length in *size. */
char *replay_save(const Level *level, const Sim *sim, size_t *size);
/* Returns a run at its start with all the input already given, and fills *level; the caller frees the one and
 * releases the other. On failure returns NULL, leaves *level untouched and names the cause. */
Sim *replay_load(const char *bytes, size_t size, Level *level, Error *err);

/* The two parts that a board keeps: the level's JSON once, and for each run the rest of its replay. The
 * caller frees both results. */
char *replay_save_run(const Sim *sim);
char *replay_join(const char *level_json, const char *run);

/* As replay_load, with a level from level_scoring_from_json. */
Sim *replay_load_for_scoring(const char *bytes, size_t size, Level *level, Error *err);
/* A new run of another level, with the same input and no origin. The caller frees it. */
Sim *replay_on_level(const Sim *loaded, const Level *level);

/* Whether a run that has ended may stand on a board. If not, ERROR_REFUSED names the cause. */
bool replay_counts(const Level *level, const Sim *sim, Error *err);
