/* tunes.h: the game's own sounds and music, as tones. Each function changes a list. */
#pragma once

#include "client/audio/tone.h"
#include "client/hub/event.h"

void tunes_add_sound(ToneList *tones, Sound sound, double start_s);
void tunes_add_click(ToneList *tones, double start_s, bool accented);
/* A click on each of the level's beats, accented on each bar. */
void tunes_add_click_track(ToneList *tones, const Level *level);
/* Drums for the onsets, a pad for each sustained sound and a bass line on the beats. */
void tunes_add_timeline(ToneList *tones, const Timeline *timeline);
void tunes_drop_before(ToneList *tones, double start_s);
