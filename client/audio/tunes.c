#include "client/audio/tunes.h"

#include <math.h>

#include "common/base/maths.h"

enum { TONES_PER_SOUND = 4 };

/* Hits have hardly any pitch, so that they sit in a song of any key. */
static const Tone sounds[SOUND_COUNT][TONES_PER_SOUND] = {
    [SOUND_MENU_MOVE] = {{.hz = 880, .decay_s = 0.012F, .gain = 0.22F, .bright = 0.5F}},
    [SOUND_MENU_ACCEPT] = {{.hz = 659, .decay_s = 0.03F, .gain = 0.25F, .bright = 0.8F},
                           {.start_s = 0.055, .hz = 988, .decay_s = 0.06F, .gain = 0.25F, .bright = 0.8F}},
    [SOUND_MENU_BACK] = {{.hz = 587, .decay_s = 0.025F, .gain = 0.22F, .bright = 0.5F},
                         {.start_s = 0.05, .hz = 440, .decay_s = 0.04F, .gain = 0.22F, .bright = 0.5F}},
    [SOUND_MENU_ERROR] =
        {{.hz = 196, .hold_s = 0.05F, .decay_s = 0.02F, .gain = 0.25F, .bright = 1.6F},
         {.start_s = 0.12, .hz = 165, .hold_s = 0.06F, .decay_s = 0.04F, .gain = 0.25F, .bright = 1.6F}},
    [SOUND_HIT] = {{.hz = 700, .drop_hz = 900, .decay_s = 0.012F, .gain = 0.45F, .noise = 0.4F}},
    [SOUND_PERFECT] = {{.hz = 900, .drop_hz = 1400, .decay_s = 0.012F, .gain = 0.45F, .noise = 0.35F},
                       {.decay_s = 0.035F, .gain = 0.3F, .noise = 1}},
    [SOUND_MISS] =
        {{.hz = 90, .drop_hz = 120, .decay_s = 0.05F, .gain = 0.45F, .bright = 1.5F, .noise = 0.1F}},
    [SOUND_CRASH] = {{.hz = 55, .drop_hz = 160, .decay_s = 0.11F, .gain = 0.55F, .bright = 2.2F},
                     {.decay_s = 0.09F, .gain = 0.35F, .noise = 1}},
    [SOUND_MULTIPLIER] = {{.hz = 2600, .drop_hz = -1800, .decay_s = 0.06F, .gain = 0.16F, .noise = 0.3F}},
    [SOUND_COUNT_IN] = {{.hz = 1175, .decay_s = 0.025F, .gain = 0.45F}},
    [SOUND_CLEARED] = {{.hz = 523, .decay_s = 0.16F, .gain = 0.2F, .bright = 0.9F},
                       {.start_s = 0.09, .hz = 659, .decay_s = 0.16F, .gain = 0.2F, .bright = 0.9F},
                       {.start_s = 0.18, .hz = 784, .decay_s = 0.16F, .gain = 0.2F, .bright = 0.9F},
                       {.start_s = 0.27, .hz = 1047, .decay_s = 0.2F, .gain = 0.22F, .bright = 0.9F}},
    [SOUND_FAILED] = {{.hz = 311, .decay_s = 0.1F, .gain = 0.28F, .bright = 1.4F},
                      {.start_s = 0.16, .hz = 233, .decay_s = 0.1F, .gain = 0.28F, .bright = 1.4F},
                      {.start_s = 0.32, .hz = 156, .decay_s = 0.18F, .gain = 0.32F, .bright = 1.4F}},
};

static const Tone drums[BAND_COUNT] = {
    [BAND_LOW] = {.hz = 50, .drop_hz = 170, .decay_s = 0.08F, .gain = 0.55F},
    [BAND_MID] = {.hz = 190, .drop_hz = 90, .decay_s = 0.05F, .gain = 0.42F, .noise = 0.7F},
    [BAND_HIGH] = {.decay_s = 0.018F, .gain = 0.2F, .noise = 1},
};

/* A minor, F, C and G, a bar each, in semitones from A. */
static const int chords[][3] = {{0, 3, 7}, {-4, 0, 3}, {3, 7, 10}, {-2, 2, 5}};

void tunes_add_sound(ToneList *tones, Sound sound, double start_s)
{
    for (int i = 0; i < TONES_PER_SOUND && sounds[sound][i].gain > 0; i++) {
        LIST_PUSH(tones, sounds[sound][i]);
        LIST_LAST(tones).start_s += start_s;
    }
}

void tunes_add_click(ToneList *tones, double start_s, bool accented)
{
    LIST_PUSH(tones,
              (Tone){.start_s = start_s, .hz = accented ? 2093 : 1397, .decay_s = 0.009F, .gain = 0.55F});
}

void tunes_add_click_track(ToneList *tones, const Level *level)
{
    LIST_EACH(beat, &level->beats) tunes_add_click(tones, beat->time_ms / 1000.0, beat->bar_position == 1);
}

static float note_hz(float a_hz, int semitones)
{
    return a_hz * exp2f((float)semitones / 12);
}

static const int *chord_at(const Timeline *timeline, double time_s)
{
    size_t bars = 0;
    LIST_EACH(beat, &timeline->beats) bars += beat->bar_position == 1 && beat->time <= time_s;
    return chords[(bars + COUNT_OF(chords) - 1) % COUNT_OF(chords)];
}

static void add_chord(ToneList *tones, const int *chord, Tone voice)
{
    for (size_t i = 0; i < COUNT_OF(chords[0]); i++) {
        LIST_PUSH(tones, voice);
        LIST_LAST(tones).hz = note_hz(voice.hz, chord[i]);
    }
}

void tunes_add_timeline(ToneList *tones, const Timeline *timeline)
{
    LIST_EACH(onset, &timeline->onsets) {
        LIST_PUSH(tones, drums[onset->band]);
        LIST_LAST(tones).start_s = onset->time;
        LIST_LAST(tones).gain *= (1 + onset->strength) / 2;
    }
    LIST_EACH(beat, &timeline->beats) {
        const int *chord = chord_at(timeline, beat->time);
        LIST_PUSH(tones, (Tone){.start_s = beat->time,
                                .hz = note_hz(110, chord[0]),
                                .decay_s = 0.14F,
                                .gain = 0.14F,
                                .bright = 1.3F});
        if (beat->bar_position == 1)
            add_chord(
                tones, chord,
                (Tone){.start_s = beat->time, .hz = 220, .decay_s = 0.6F, .gain = 0.045F, .bright = 0.7F});
    }
    LIST_EACH(sustain, &timeline->sustains) {
        Tone pad = {.start_s = sustain->start,
                    .hz = 440,
                    .hold_s = (float)(sustain->end - sustain->start),
                    .decay_s = 0.05F,
                    .gain = 0.06F,
                    .bright = 1.1F};
        add_chord(tones, chord_at(timeline, sustain->start), pad);
    }
}

void tunes_drop_before(ToneList *tones, double start_s)
{
    size_t kept = 0;
    LIST_EACH(tone, tones)
        if (tone->start_s >= start_s) tones->items[kept++] = *tone;
    tones->count = kept;
}
