/* results.h: what to tell the player after a run. */
#pragma once

#include "common/sim/sim.h"

enum {
    RESULTS_SLICES = 96,
    RESULTS_ERROR_BINS = 27,
    RESULTS_ERROR_BIN_MS = 10,
    RESULTS_OFFSET_HITS = 50, /* fewer timed hits than this say too little about the offset */
};

/* An equal share of the song's length. */
typedef struct {
    int hits, misses;
    float accuracy; /* 0 to 1; 0 where nothing was judged */
    float shield;   /* the lowest in it, 0 to 1 */
} ResultsSlice;

typedef struct {
    SimStatus status;
    const char *rank; /* static: "SS", "S", "A", "B", "C", "D", or "F" for a failed run */
    bool full_combo;
    ResultsSlice slices[RESULTS_SLICES];
    int error_bins[RESULTS_ERROR_BINS]; /* timed hits from early to late; the middle bin is on time */
    int timed_hits, early, late;
    int median_error_ms;
    int suggested_offset_ms; /* the player is steadily this late (early if negative); 0 when not worth a
                                change */
} Results;

Results results_of(const Level *level, const Sim *sim);
