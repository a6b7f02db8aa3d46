/* writers.h: one function for each format; formats.c lists them. No member of `names` is NULL, and each is
 * one line of valid UTF-8. */
#pragma once

#include "common/timeline/formats.h"

enum { TIME_DECIMALS = 4, SHARE_DECIMALS = 3 };

void write_json(FILE *out, const Timeline *timeline, const SongNames *names);
void write_beats(FILE *out, const Timeline *timeline, const SongNames *names);
void write_spotify(FILE *out, const Timeline *timeline, const SongNames *names);
void write_jams(FILE *out, const Timeline *timeline, const SongNames *names);
void write_audacity(FILE *out, const Timeline *timeline, const SongNames *names);
void write_midi(FILE *out, const Timeline *timeline, const SongNames *names);
void write_stepmania(FILE *out, const Timeline *timeline, const SongNames *names);
void write_osu(FILE *out, const Timeline *timeline, const SongNames *names);
