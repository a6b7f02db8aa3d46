/* A wheel chases the ship down one lane for a bar, and overtakes on the beat. */
#include "common/base/maths.h"
#include "common/level/hazards/hazards.h"
#include "common/level/hazards/placing.h"
#include "common/level/road_frame.h"

enum {
    SHORTEST_WARNING_MS = 1200,
    LONGEST_WARNING_MS = 3000,
    DODGE_MS = 400, /* with less time than this since the last object, the wheel takes another lane */
    GETAWAY_MS = 1200,
};
static const float CHASE_METRES = 14, GETAWAY_METRES = 60;

bool wheel_place(Course *course, const Note *note, LevelObject *object)
{
    int32_t warning_ms = CLAMP(note->bar_ms, SHORTEST_WARNING_MS, LONGEST_WARNING_MS);
    if (note->time_ms < course->landed_ms || note->time_ms < warning_ms) return false;
    int aside = course->lane ? 0 : note->step ? note->step : 1;
    bool must_dodge =
        note->time_ms - course->free_ms >= DODGE_MS && course_reach(course, aside, note->time_ms) == aside;
    object->lane = (int8_t)(must_dodge ? course->lane : aside);
    if (must_dodge) course->lane = aside;
    object->end_lane = (int8_t)course->lane;
    object->period_ms = warning_ms;
    return true;
}

WheelPose wheel_pose(const Level *level, const LevelObject *wheel, double song_ms)
{
    double late_ms = song_ms - wheel->time_ms;
    bool chasing = late_ms < 0;
    float share = (float)(late_ms / (chasing ? wheel->period_ms : GETAWAY_MS));
    float ahead =
        chasing ? CHASE_METRES * share : share * (CHASE_METRES + (GETAWAY_METRES - CHASE_METRES) * share);
    float radius = (float)rules_catch_mm(&level->rules) / 1000;
    double distance = level_distance_at(level, song_ms) + ahead;
    return (WheelPose){
        .visible = share >= -1 && share <= 1,
        .distance = distance,
        .x = road_lane_x(level, wheel->lane),
        .radius = radius,
        .spin = (float)(distance - level_distance_at(level, wheel->time_ms)) / radius,
        .warning = chasing ? MAX(0, 1 + share) : 0,
    };
}
