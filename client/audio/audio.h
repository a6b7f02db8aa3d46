/* audio.h: sound for the whole game, on the frame thread. It opens the device in the background, finds
 * another when that one goes, and plays the hub's sounds. With no device, music keeps time in silence. */
#pragma once

#include "client/audio/mix.h"
#include "client/hub/hub.h"
#include "common/settings/groups/game.h"

typedef struct Audio Audio;

Audio *audio_new(Hub *hub, const GameSettings *settings);
void audio_free(Audio *audio); /* accepts NULL; all music must have been stopped */
void audio_update(Audio *audio, int64_t now_us);

/* Of the loaded song; empty until it has been made. */
const SeekIndex *audio_seek_index(const Audio *audio);

/* One stretch of playing, with its clock. To pause or seek, stop it and start another. */
typedef struct Music Music;

typedef enum {
    MUSIC_STARTING,
    MUSIC_PLAYING,
    /* After these it only waits to be stopped. */
    MUSIC_DRY,
    MUSIC_DEVICE_LOST,
    MUSIC_FAILED, /* which was posted as a notice */
} MusicState;

/* Holds the bytes, and takes over the tones. */
Music *music_start(Audio *audio, const MixOpts *opts);
void music_stop(Music **music); /* accepts NULL, and clears the pointer */

MusicState music_state(const Music *music);
/* The song time at the speaker as of the last audio_update, which never steps back, and at another moment
 * near it. Neither includes the player's own offset. */
int64_t music_now_us(const Music *music);
int64_t music_at_us(const Music *music, int64_t clock_us);
