/* Notes become the road's objects, in lanes that the ship can reach in time. */
#include <math.h>

#include "common/base/maths.h"
#include "common/level/hazards/placing.h"

enum {
    QUICKEST_STEERING_MS = 55, /* however nimble the ship, a hand needs this long */
    HAND_MS = 100,             /* from one object to the key for the next */
    AFTER_JUMP_MS = 50,        /* and this much more when that hand has just jumped */
    LOW_BLOCK_MM = 500,        /* a block lower than this on a jump's arc lies on the road */
};

int32_t steering_ms(const Rules *rules, int lanes)
{
    if (!lanes) return 0;
    double closing = (double)(abs(lanes) * rules_lane_mm(rules)) / rules_catch_mm(rules);
    return MAX(QUICKEST_STEERING_MS, (int32_t)ceil(1000 * log(closing) / rules->easing_per_s) + 2);
}

/* The lane nearest to `wanted` that the ship can be in at time_ms. */
static int reach(const Course *course, int wanted, int32_t time_ms)
{
    int32_t spare_ms = time_ms - course->free_ms - HAND_MS - (course->pressed ? AFTER_JUMP_MS : 0);
    while (wanted != course->lane && steering_ms(course->rules, wanted - course->lane) > spare_ms)
        wanted += wanted > course->lane ? -1 : 1;
    return wanted;
}

static bool is_chased(const Course *course, int lane)
{
    return course->chase.note && course->chase.lane == lane;
}

/* It is a wheel's lane only if the ship has no time to leave that. */
static int choose_lane(const Course *course, const Note *note)
{
    int lane = reach(course, note->step, note->time_ms);
    if (!is_chased(course, lane)) return lane;
    int aside = lane ? 0 : course->lane ? course->lane : note->count % 2 ? -1 : 1;
    return reach(course, aside, note->time_ms);
}

static bool extended_place(Course *course, const Note *note, LevelObject *object)
{
    if (note->time_ms < course->landed_ms) return false;
    object->end_ms = course->free_ms = note->end_ms;
    course->lane = (int)object->lane;
    return true;
}

static bool boost_place(Course *course, const Note *note, LevelObject *object)
{
    if (note->time_ms < course->landed_ms) return false;
    object->end_ms = note->time_ms + course->composer->settings->boost_ms;
    course->lane = (int)object->lane;
    return true;
}

/* After a wall, blocks hang along the arc of the jump. */
static void block_place(Course *course, LevelObject *object)
{
    if (object->time_ms < course->landed_ms) {
        int32_t height_mm = rules_jump_height_mm(course->rules, object->time_ms - course->jumped_ms);
        object->height_mm = height_mm < LOW_BLOCK_MM ? 0 : height_mm;
    }
    course->lane = (int)object->lane;
}

static Placer *const PLACERS[OBJECT_KIND_COUNT] = {
    [OBJECT_EXTENDED_BLOCK] = extended_place,
    [OBJECT_RAMP] = ramp_place,
    [OBJECT_MAGNET_PATH] = magnet_place,
    [OBJECT_BOOST] = boost_place,
    [OBJECT_ROTOR] = rotor_place,
    [OBJECT_WALL] = wall_place,
    [OBJECT_WHEEL] = wheel_place,
};

void place_road_objects(Composer *composer)
{
    Course course = {composer, &composer->level->rules, .lane = 0};
    LIST_EACH(note, &composer->notes) {
        if (note->time_ms <= course.free_ms) continue; /* a rail carries the ship past it */
        wheel_follow_chase(&course, note);
        int lane = choose_lane(&course, note);
        if (is_chased(&course, lane)) continue;
        LevelObject object = {OBJECT_BLOCK,
                              note->time_ms,
                              note->time_ms,
                              note->time_ms,
                              .lane = (int8_t)lane,
                              .band = (uint8_t)note->band,
                              .strength = whole_percent(note->strength)};
        if (PLACERS[note->wish] && PLACERS[note->wish](&course, note, &object))
            object.kind = note->wish;
        else
            block_place(&course, &object);
        course.free_ms = MAX(course.free_ms, note->time_ms);
        course.pressed = object.kind == OBJECT_WALL || object.kind == OBJECT_RAMP;
        LIST_PUSH(&composer->level->objects, object);
    }
}
