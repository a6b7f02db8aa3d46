/* loaded_song.h: the loaded song, with its level, the player's fixes and their past runs. Writes view.song.
 */
#pragma once

#include "client/hub/hub.h"
#include "client/platform/song_bytes.h"
#include "client/store/player_store.h"
#include "common/settings/configs.h"

typedef struct LoadedSong LoadedSong;

LoadedSong *loaded_song_new(Hub *hub, PlayerStore *store, const GameConfig *settings);
void loaded_song_free(LoadedSong *song); /* accepts NULL */

/* Holds the bytes, and takes over the timeline, leaving a zeroed one. */
bool loaded_song_open(LoadedSong *song, const SongRef *ref, SongBytes *bytes, Timeline *timeline, Error *err);
/* Holds other bytes of the same sound, in place of those that it had. */
void loaded_song_swap_bytes(LoadedSong *song, SongBytes *bytes);
void loaded_song_close(LoadedSong *song);

/* The gain that brings a loud song down to the level that the game's sounds are made for. */
float song_gain(const SongView *song);
/* Moves a level to the world that the player chose for the song, if any. */
void song_apply_world(const SongView *song, Level *level);
/* Whether both lead to the same timeline. */
bool song_fixes_analyse_alike(const SongFixes *a, const SongFixes *b);
