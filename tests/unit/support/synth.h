/* synth.h: sounds with known contents, and files made of them, for the tests of decoding and analysis. */
#pragma once

#include "common/audio/input.h"
#include "common/base/list.h"

enum { SYNTH_RATE_HZ = 44100 };

typedef FloatList Sound; /* mono at SYNTH_RATE_HZ; the caller releases it */

typedef enum { SYNTH_CLICK, SYNTH_KICK, SYNTH_SOFT_KICK, SYNTH_SNARE, SYNTH_HAT } SynthDrum;

Sound synth_silence(double seconds);
/* Each adds to the sound, as far as that lasts. */
void synth_hit(Sound *sound, SynthDrum drum, double time_s, float gain);
void synth_tone(Sound *sound, int midi_note, double start_s, double length_s, float gain);
void synth_noise(Sound *sound, double start_s, double length_s, float gain);
/* A kick on every beat, hardest on the first of four; a snare on two and four; a hat between. */
void synth_drums(Sound *sound, double bpm, double start_s, int beats);

/* A WAV of floats with a channel for each gain. */
void synth_write_channels(const Sound *sound, const char *path, const float *gains, int channels);
void synth_write(const Sound *sound, const char *path);
/* Runs ffmpeg with these arguments, which are split at spaces, and asserts that it succeeds. */
void synth_ffmpeg(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The file as a download gives it: a few bytes at a time, with no size. Reads fail from fail_at_byte on,
 * unless that is 0. Release it with audio_input_close. */
AudioInput synth_download(const char *path, size_t chunk_bytes, size_t fail_at_byte);
