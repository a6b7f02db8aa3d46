/* run_setup.h: what a run is played on: its level, its simulation, the ghost, and the sound that goes with
 * it. */
#pragma once

#include "client/audio/mix.h"
#include "client/store/player_store.h"
#include "common/settings/configs.h"

/* What to play. */
typedef struct {
    RunKind kind;
    LevelMode tutorial_mode;
    const char *replay; /* the text of one to watch, or with another kind, of one whose course to play */
    const SongView *song;
    const GameConfig *settings;
    PlayerStore *store;
} RunSetupOpts;

/* A zeroed setup is safe to release. */
typedef struct {
    RunKind kind;
    Level level;
    Sim *sim, *ghost;
    Timeline tutorial;
    SongBytes *bytes; /* or NULL */
    float song_gain;
} RunSetup;

/* *out is untouched on failure. */
bool run_setup_make(const RunSetupOpts *opts, RunSetup *out, Error *err);
void run_setup_release(RunSetup *setup);

/* Gives a player's run the rival's ghost, or else that of their own best. Returns it, or NULL. */
const Sim *run_setup_renew_ghost(const RunSetupOpts *opts, const char *rival_replay, RunSetup *setup);
/* Takes up the song's nudge in the middle of a run. */
void run_setup_follow_nudge(RunSetup *setup, const SongView *song);
/* Early enough to see the first object coming. */
int64_t run_setup_start_us(const RunSetup *setup);
/* The sound from a moment on, for music_start. */
MixOpts run_setup_sound(const RunSetup *setup, int64_t from_us, bool click);
