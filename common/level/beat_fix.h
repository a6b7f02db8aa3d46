/* beat_fix.h: those of a player's corrections to a song that change its course, as replays and servers name
 * them. The sync nudge and the world are not among them. */
#pragma once

#include "common/level/level.h"

enum { BEAT_FIX_TEXT_SIZE = 128 };

/* Zeroed, it changes nothing. The three names choose the analysis, and are empty for the default. */
typedef struct {
    TempoFix tempo;
    int downbeat_shift;
    char detector[16], preset[32], meter[8];
} BeatFix;

/* "" for no fix, or such as "tempo:half,downbeat:1,detector:grid,preset:jazz,meter:3". Equal fixes give
 * equal text. */
void beat_fix_format(const BeatFix *fix, char text[static BEAT_FIX_TEXT_SIZE]);
/* Takes the parts in any order. Whether the analysis knows the names is left to the caller. */
bool beat_fix_parse(const char *text, BeatFix *out, Error *err);
