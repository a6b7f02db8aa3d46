/* practice.h: one passage of a level, played in laps. Nothing of it is stored. */
#pragma once

#include "client/play/passage.h"

enum {
    PRACTICE_SLOWEST_PERCENT = 50,
    PRACTICE_USUAL_PERCENT = 75,
    PRACTICE_STEP_PERCENT = 5,
    PRACTICE_FADE_MS = 350, /* of the sound and the picture at each end of a lap; real time */
    PRACTICE_LAPS_KEPT = 16,
};

typedef struct {
    int number; /* from 1, for this passage */
    int speed_percent;
    int misses;
    float accuracy;
} Lap;

/* A zeroed one is safe to release. */
typedef struct Practice {
    const Level *whole;
    Level level; /* what is played: it borrows all from `whole`, but has only the lap's objects */
    Passage passage;
    size_t first_object, moves;   /* of the passage, in `whole` */
    int32_t start_ms, end_ms;     /* of a lap, with its run-up and its tail */
    bool *missed;                 /* for each object of `whole`: when it was last played */
    Lap laps[PRACTICE_LAPS_KEPT]; /* the latest first */
    int lap_count;
    bool has_started; /* any lap, of any passage */
} Practice;

/* Borrows the level, and notes what `before`, a run on it, has missed. */
Practice practice_begin(const Level *whole, const Sim *before);
void practice_release(Practice *practice);

/* Returns the simulation to play its laps on, which the caller frees. */
Sim *practice_choose(Practice *practice, Passage passage);
void practice_start_lap(Practice *practice, Sim *sim, int speed_percent);
void practice_end_lap(Practice *practice, const Sim *sim, int speed_percent);
