/* sim.h: one run of a level: a pure function of the level and timestamped input, in 1 ms ticks.
 *
 * Each frame: sim_input for everything that happened, sim_advance to now, drain sim_next_event, then draw
 * from sim_pose, sim_outcome and sim_status. Only sim_new allocates. One thread at a time. */
#pragma once

#include "common/base/hash.h"
#include "common/level/beat_fix.h"
#include "common/sim/input.h"

typedef struct Sim Sim;

typedef enum { GRADE_PENDING, GRADE_PERFECT, GRADE_GREAT, GRADE_GOOD, GRADE_MISS, GRADE_COUNT } Grade;

/* What a grade adds to the accuracy, 0 to 1. */
float grade_accuracy(Grade grade);

/* What became of one object. */
typedef struct {
    Grade grade;
    int32_t judged_ms; /* song time */
    int16_t error_ms;  /* late is positive */
    bool timed;        /* hit by a press or a change of lane, so error_ms belongs on the early/late meter */
    bool holding;      /* a hold, extended block or rail being ridden right now */
    bool dropped;      /* one that was let go before its end */
    uint16_t shield;   /* just after it, 0 to SIM_SHIELD_FULL */
} Outcome;

enum { SIM_SHIELD_FULL = 1000 };

typedef enum { SIM_PLAYING, SIM_FINISHED, SIM_FAILED } SimState;

typedef struct {
    SimState state; /* finished at the song's end; failed when the shield is gone, unless rules.no_fail */
    int64_t score;
    int combo, max_combo;
    int multiplier;            /* with the boost's doubling */
    float multiplier_progress; /* toward the next one, 0 to 1 */
    int shield;                /* 0 to SIM_SHIELD_FULL */
    int hits, misses;
    int grades[GRADE_COUNT]; /* how many objects have each */
    float accuracy;          /* 0 to 1, over the objects judged so far */
} SimStatus;

typedef enum {
    SIM_EVENT_HIT,          /* object, grade, error_ms, timed, points */
    SIM_EVENT_MISS,         /* object: a block gone by, a platform fumbled */
    SIM_EVENT_CRASH,        /* object: a miss that hit a wall, rotor or wheel */
    SIM_EVENT_STRAY,        /* a press well before its platform, or a swerve; it ends the combo */
    SIM_EVENT_HOLD_DONE,    /* object, points: ridden to its end */
    SIM_EVENT_HOLD_DROPPED, /* object, points: let go early, which only forgoes the rest of its points */
    SIM_EVENT_JUMP,
    SIM_EVENT_LAND,
    SIM_EVENT_MULTIPLIER, /* it went up */
    SIM_EVENT_FAILED,
    SIM_EVENT_FINISHED,
} SimEventKind;

typedef struct {
    SimEventKind kind;
    int32_t song_ms;
    size_t object; /* index in level.objects */
    Grade grade;
    int error_ms;
    bool timed;
    int points;
} SimEvent;

/* The player is always at level_distance_at(song_ms), at road_frame_point(x, y). */
typedef struct {
    float x, y;  /* the runner's feet, or the ship's underside */
    float angle; /* tunnel: how the runner is turned, as tunnel_face_angle; road: 0 */
    float turn;  /* tunnel: the angle for the camera to show as the floor, smooth whatever is pressed */
    int face;    /* tunnel: the face stood on, or last left */
    float lean;  /* sideways speed, -1 (left) to 1 */
    bool airborne;
    float flight;  /* progress through the jump, 0 to 1 */
    bool holding;  /* riding a hold, an extended block or a rail */
    float stumble; /* 1 at a miss, fading to 0 */
    float boost;   /* 0 to 1, while a boost that was taken lasts */
} SimPose;

/* What a run's replay says about it, beyond its level and its input. None of it changes the score. */
typedef struct {
    char recording[HASH_HEX_SIZE]; /* of the song; empty when unknown */
    BeatFix fix;                   /* that the level was built with */
    bool autoplay;                 /* set by bot_play */
    bool practice;                 /* slowed, looped or skipped through */
} RunOrigin;

/* Copies what it needs, so the level may be released or rebuilt. The caller owns the result. */
Sim *sim_new(const Level *level);
void sim_free(Sim *sim); /* accepts NULL */
/* For reading and writing. It starts zeroed, and outlasts a restart. */
RunOrigin *sim_origin(Sim *sim);
/* Back to the start, with the input forgotten. */
void sim_restart(Sim *sim);
/* Back to a moment already played, with the input from then on forgotten. */
void sim_rewind(Sim *sim, int64_t song_us);
/* Carries the run on after the level was rebuilt with only another fixes.nudge_ms. */
void sim_set_nudge(Sim *sim, int nudge_ms);

/* In time order. One stamped before a time already advanced to counts as just after that time, so advance
 * on the clock that stamps the input, and leave any video offset to sim_pose. */
void sim_input(Sim *sim, Input input);
void sim_advance(Sim *sim, int64_t song_us);
/* Plays to the end with the input given so far. */
void sim_finish(Sim *sim);

/* Oldest first; false when none is left. Only the latest 256 are kept. */
bool sim_next_event(Sim *sim, SimEvent *event);
SimStatus sim_status(const Sim *sim);
Outcome sim_outcome(const Sim *sim, size_t object);
/* At any time in the tunnel. On the road, within two seconds either side of the last advance: the past as it
 * was (for trails), the future as if nothing more were pressed. */
SimPose sim_pose(const Sim *sim, double song_ms);
