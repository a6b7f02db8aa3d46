/* run.h: the inside of a Sim, shared by the files of common/sim alone.
 *
 * A tick is a millisecond of the level without its sync nudge, so a nudge in the middle of a run changes only
 * how song time maps to ticks. Nothing that decides a score uses floats. */
#pragma once

#include "common/sim/sim.h"

enum {
    FIRST_TICK = -4000, /* the ship already answers during the count-in */
    EVENT_LIMIT = 256,
    HISTORY_TICKS = 2048,
    NEVER = INT32_MIN / 2,
};

typedef struct {
    int32_t tick;
    int16_t value;
    uint8_t kind;
} LoggedInput;

/* An object, in ticks, with what the run knows about it. */
typedef struct {
    LevelObject object;
    int32_t opens, closes; /* the first and last tick of its window; no two windows overlap */
    int32_t faces_turned;  /* tunnel: the sum of the moves before it */
    Outcome outcome;
} Target;

typedef struct {
    int32_t x_um, y_mm;
    int32_t steer_um;     /* where it is heading */
    unsigned held;        /* a bit for each Direction that is down */
    int32_t left_road;    /* the tick at which its jump or its fall began, or NEVER while it is on the road */
    int32_t left_from_mm; /* the height it had then */
    bool jumped;          /* it is flying from a jump, and not falling from a rail */
    int32_t jump_wanted;  /* the tick of a press that has not yet made a jump */
    const LevelObject *ramp; /* the next one, or the one it is flying from */
    const LevelObject *rail; /* the one it is riding */
} Ship;

/* What the ship did at one tick. */
typedef struct {
    int32_t x_um, y_mm;
    int16_t lean_thousandths, flight_thousandths; /* the second is negative on the road */
} ShipTrace;

/* All that a restart clears. */
typedef struct {
    int32_t tick; /* the next to be played */
    size_t next_input;
    Target *next;    /* the first whose window has not closed, or the end */
    Target *holding; /* or NULL */
    Target *wall;    /* one that was not jumped on the beat and has yet to be reached, or NULL */
    int hold_direction;
    bool in_lane;         /* the ship has been in the next target's lane since its window opened */
    int32_t last_in_lane; /* the tick at which it was last in the lane that it is holding */
    int32_t stumbled, boosted, boost_ends;
    SimStatus status;
    Ship ship;
    size_t events_written, events_read;
} Progress;

struct Sim {
    LevelMode mode;
    Rules rules;
    TunnelShape tunnel;
    int32_t last_tick, nudge_ms;
    LIST(Target) targets;
    LIST(LoggedInput) log; /* in tick order; never grows after sim_new */
    Progress now;
    SimEvent events[EVENT_LIMIT];
    ShipTrace history[HISTORY_TICKS];
};

static inline bool run_has_next(const Sim *sim)
{
    return sim->now.next < sim->targets.items + sim->targets.count;
}

/* Adds an input at a tick, as a replay does. False if the log is full. */
bool run_log(Sim *sim, LoggedInput input);

/* scoring.c */
void score_event(Sim *sim, SimEventKind kind);
/* Grades the target by how far this tick is from its time. A hit on something long starts holding it. */
void score_hit(Sim *sim, Target *target, bool timed);
void score_miss(Sim *sim, Target *target);
void score_stray(Sim *sim);
void score_end_hold(Sim *sim, bool completed);

/* Each mode's rules: one input at the present tick, the tick itself after its inputs, and the pose. */
typedef struct {
    void (*input)(Sim *sim, LoggedInput input);
    void (*tick)(Sim *sim);
    SimPose (*pose)(const Sim *sim, double tick);
} ModeRules;
extern const ModeRules tunnel_rules, road_rules;

/* ship.c: movement alone, which knows nothing of scores. */
typedef enum { SHIP_CRUISED, SHIP_JUMPED, SHIP_LANDED } ShipChange;
void ship_input(Ship *ship, const Rules *rules, LoggedInput input);
ShipChange ship_tick(Ship *ship, const Rules *rules, int32_t tick, ShipTrace *trace);
