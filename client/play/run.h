/* run.h: one play of a level in time: starting, pausing, counting in, seeking, laps, and the end. Writes
 * view.run. */
#pragma once

#include "client/audio/audio.h"
#include "client/store/player_store.h"
#include "common/settings/configs.h"

typedef struct Run Run;

typedef struct { /* all borrowed */
    Hub *hub;
    Audio *audio; /* NULL leaves time to run_advance, heeds no input and stores no result */
    PlayerStore *store;
    const GameConfig *settings;
    bool autoplay; /* the bot takes the player's runs */
} RunOpts;

Run *run_new(const RunOpts *opts);
void run_free(Run *run); /* accepts NULL */

/* Follows the music. The frame being made will be on the screen in lead_us. */
void run_update(Run *run, int64_t lead_us);
/* Plays up to a moment of the song, and shows it. */
void run_advance(Run *run, int64_t song_us);
