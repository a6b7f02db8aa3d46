/* tone_file.h: songs for the game's tests, played by its own synthesiser. */
#pragma once

#include "client/audio/tone.h"

enum { TONE_FILE_RATE_HZ = 44100 };

/* A stereo WAV file of floats. Releases the tones. */
void write_tone_file(const char *path, ToneList *tones, double seconds);
