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
/* Plays a board's level in place of the game's own, until the game would build another. */
bool loaded_song_use_course(LoadedSong *song, const char *course, const char *level_json, const BeatFix *fix,
                            Error *err);
void loaded_song_close(LoadedSong *song);

/* The gain that brings a loud song down to the level that the game's sounds are made for. */
float song_gain(const SongView *song);
/* A level of the caller's own, equal to song->level. The caller releases *out, which starts zeroed. */
bool song_make_level(const SongView *song, const GameConfig *settings, Level *out, Error *err);
/* The part of the fixes that changes the course, and the way back. */
BeatFix song_beat_fix(const SongFixes *fixes);
SongFixes song_with_beat_fix(SongFixes fixes, const BeatFix *fix);
/* Whether both lead to the same timeline. */
bool song_fixes_analyse_alike(const SongFixes *a, const SongFixes *b);
