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
    int steered_lane;     /* where the keys, the stick or the pointer are sending the ship */
    int32_t steered;      /* the tick at which that last changed */
    bool caught;          /* the next target will be collected on its beat, */
    int32_t caught_error; /* with this timing */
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
    RunOrigin origin;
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

/* How late the present tick is for a target. */
static inline int32_t run_late_ms(const Sim *sim, const Target *target)
{
    return sim->now.tick - target->object.time_ms;
}

/* Adds an input at a tick, as a replay does. False if the log is full. */
bool run_log(Sim *sim, LoggedInput input);

/* scoring.c */
void score_event(Sim *sim, SimEventKind kind);
/* Late is positive. A hit on something long starts holding it. */
void score_hit(Sim *sim, Target *target, int32_t error_ms, bool timed);
void score_miss(Sim *sim, Target *target);
/* For a move that means nothing. It ends the combo if the next target's window is about to open. */
void score_stray(Sim *sim);
void score_end_hold(Sim *sim, bool completed);

/* bot.c */
typedef struct {
    Sim *sim;
    int32_t ready_ms; /* for its next move */
    int lane;         /* that its keys ask for */
} BotHands;
/* Presses on the object's beat, and keeps the key down until until_ms if that is later. */
void bot_tap(BotHands *hands, const LevelObject *object, Direction direction, int32_t until_ms);
void bot_steer(BotHands *hands, int lane, int32_t aim_ms);

/* Each mode's rules: one input at the present tick, the tick itself after its inputs, and the pose. */
typedef struct {
    void (*input)(Sim *sim, LoggedInput input);
    void (*tick)(Sim *sim);
    SimPose (*pose)(const Sim *sim, double tick);
    bool steers; /* it takes INPUT_STEER */
    /* The bot's answer to one object. */
    void (*answer)(BotHands *hands, const LevelObject *object);
} ModeRules;

#define MODE(NAME, name) extern const ModeRules name##_rules;
#include "common/level/modes.def"
#undef MODE

extern const ModeRules *const mode_rules[MODE_COUNT];

/* ship.c: movement alone, which knows nothing of scores. */
typedef enum { SHIP_CRUISED, SHIP_JUMPED, SHIP_LANDED } ShipChange;
void ship_input(Ship *ship, const Rules *rules, LoggedInput input);
ShipChange ship_tick(Ship *ship, const Rules *rules, int32_t tick, ShipTrace *trace);
