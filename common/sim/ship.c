/* How the ship moves: eased steering, ballistic jumps, ramps and rails. */
#include "common/base/maths.h"
#include "common/level/hazards/hazards.h"
#include "common/sim/run.h"

enum { RAIL_EASING_PER_S = 40, LEFT = 1 << DIRECTION_LEFT, RIGHT = 1 << DIRECTION_RIGHT };

void ship_input(Ship *ship, const Rules *rules, LoggedInput input)
{
    if (input.kind == INPUT_STEER) {
        /* A knock on the desk must not pull the ship out of a lane that a key is holding. */
        if (!ship->held) ship->steer_um = input.value * rules->reach_mm * (1000 / INPUT_STEER_LIMIT);
    } else if (input.value == DIRECTION_LEFT || input.value == DIRECTION_RIGHT) {
        /* With both down the later one wins, so fingers may overlap. */
        unsigned key = 1U << input.value;
        ship->held = input.kind == INPUT_PRESS ? ship->held | key : ship->held & ~key;
        unsigned winner = input.kind == INPUT_PRESS ? key : ship->held;
        ship->steer_um = ((winner == RIGHT) - (winner == LEFT)) * rules_lane_mm(rules) * 1000;
    } else if (input.kind == INPUT_PRESS) {
        ship->jump_wanted = input.tick;
    }
}

static bool is_on_ramp(const Ship *ship, const Rules *rules, int32_t tick)
{
    return ship->ramp && tick >= ship->ramp->time_ms - MAX(RAMP_RUN_UP_MS, rules->good_ms) &&
           tick < ship->ramp->end_ms;
}

static bool may_jump(const Ship *ship, const Rules *rules, int32_t tick)
{
    if (ship->rail || is_on_ramp(ship, rules, tick)) return false;
    return ship->left_road == NEVER || (!ship->jumped && tick - ship->left_road <= rules->coyote_ms);
}

static void leave_road(Ship *ship, int32_t tick, bool jumped)
{
    ship->left_road = tick;
    ship->left_from_mm = ship->y_mm;
    ship->jumped = jumped;
}

static int32_t flying_height_mm(const Ship *ship, const Rules *rules, int32_t tick)
{
    int64_t flown_ms = tick - ship->left_road;
    if (ship->jumped) return ship->left_from_mm + rules_jump_height_mm(rules, flown_ms);
    return ship->left_from_mm - (int32_t)(rules->gravity_mm_s2 * flown_ms * flown_ms / 2000000);
}

static ShipChange fly(Ship *ship, const Rules *rules, int32_t tick)
{
    if (tick - ship->jump_wanted <= rules->jump_buffer_ms && may_jump(ship, rules, tick)) {
        ship->jump_wanted = NEVER;
        leave_road(ship, tick, true);
        return SHIP_JUMPED;
    }
    ship->y_mm = ship->left_road == NEVER ? 0 : flying_height_mm(ship, rules, tick);
    if (ship->y_mm >= 0) return SHIP_CRUISED;
    ship->y_mm = 0;
    ship->left_road = NEVER;
    return SHIP_LANDED;
}

static int16_t flight_thousandths(const Ship *ship, const Rules *rules, int32_t tick)
{
    const LevelObject *ramp = ship->ramp;
    if (ramp && tick >= ramp->time_ms && tick < ramp->end_ms)
        return (int16_t)(1000 * (tick - ramp->time_ms) / (ramp->end_ms - ramp->time_ms));
    if (ship->left_road == NEVER) return -1;
    int32_t flown = 500 * (tick - ship->left_road) / rules_apex_ms(rules) + (ship->jumped ? 0 : 500);
    return (int16_t)MIN(flown, 1000);
}

ShipChange ship_tick(Ship *ship, const Rules *rules, int32_t tick, ShipTrace *trace)
{
    ShipChange change = SHIP_CRUISED;
    int32_t aim_um = ship->steer_um, easing_per_s = rules->easing_per_s;
    if (ship->rail && tick > ship->rail->end_ms) {
        ship->rail = NULL;
        leave_road(ship, tick, false);
    }
    if (ship->rail) {
        RailPoint point = magnet_rail_point(rules, ship->rail, tick);
        aim_um = point.x_mm * 1000;
        easing_per_s = RAIL_EASING_PER_S;
        ship->y_mm += (point.y_mm - ship->y_mm) / 8;
        ship->left_road = NEVER;
    } else {
        change = fly(ship, rules, tick);
    }
    if (ship->ramp && tick > ship->ramp->time_ms - RAMP_RUN_UP_MS) {
        ship->y_mm = MAX(ship->y_mm, ramp_height_mm(ship->ramp, tick));
        if (tick == ship->ramp->end_ms && change == SHIP_CRUISED) change = SHIP_LANDED;
    }
    int32_t off_um = aim_um - ship->x_um;
    ship->x_um += off_um * easing_per_s / 1000;
    int32_t lean = ship->rail ? off_um / 512 : off_um / 2048;
    *trace = (ShipTrace){ship->x_um, ship->y_mm, (int16_t)CLAMP(lean, -1000, 1000),
                         flight_thousandths(ship, rules, tick)};
    return change;
}
