/* atmosphere.h: how the song's sections and beats turn into colour and motion. */
#pragma once

#include "client/render/palette.h"
#include "common/level/level.h"

/* Each weight runs from 0 to 1 and changes smoothly. */
typedef struct {
    Palette palette;
    float heat;    /* as palette_make takes it */
    float tension; /* in a build; grows toward its end */
    float release; /* in a drop */
} Atmosphere;

Atmosphere atmosphere_at(const Level *level, double song_ms, const VideoSettings *video);

enum { PULSE_GAP_MS = 400 };

/* Leaps to 1 on a beat and decays. Fast beats are left out, so that leaps are PULSE_GAP_MS apart or more. */
float atmosphere_pulse(const Level *level, double song_ms);
/* Swells to 1 as a drop begins and dies away over a couple of seconds. */
float atmosphere_impact(const Level *level, double song_ms);
/* Progress from one beat to the next, 0 to 1; it keeps turning where the song has none. */
float atmosphere_beat_phase(const Level *level, double song_ms);
