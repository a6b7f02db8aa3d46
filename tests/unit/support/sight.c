#include "tests/unit/support/sight.h"

#include <math.h>

#include "common/level/road_frame.h"

enum { SIGHT_MS = 1200, SIGHT_STEPS = 16 };
static const float EYE_BEHIND_METRES = 5, EYE_METRES = 2.5F, OBJECT_METRES = 0.5F;

static bool is_in_the_open(const Level *level, const double point[3])
{
    RoadFrame frame = road_frame_at(level, -point[2]);
    double x = 0, y = 0;
    for (int axis = 0; axis < 3; axis++) {
        x += (point[axis] - frame.centre[axis]) * frame.right[axis];
        y += (point[axis] - frame.centre[axis]) * frame.up[axis];
    }
    if (level->mode == MODE_TUNNEL) return hypot(x, y) < level->tunnel.radius;
    return y >= 0 || fabs(x) * 1000 > level->rules.half_width_mm;
}

bool is_in_sight(const Level *level, const LevelObject *object)
{
    RoadFrame near =
        road_frame_at(level, level_distance_at(level, object->time_ms - SIGHT_MS) - EYE_BEHIND_METRES);
    RoadFrame far = road_frame_at(level, level_distance_at(level, object->time_ms));
    double eye[3], target[3];
    TunnelPoint on_face = tunnel_face_point(&level->tunnel, object->face, OBJECT_METRES);
    bool in_tunnel = level->mode == MODE_TUNNEL;
    road_frame_point(&near, 0, in_tunnel ? 0 : EYE_METRES, eye);
    road_frame_point(&far, in_tunnel ? on_face.x : road_lane_x(level, object->lane),
                     in_tunnel ? on_face.y : OBJECT_METRES, target);
    for (int step = 1; step < SIGHT_STEPS; step++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = eye[axis] + (target[axis] - eye[axis]) * step / SIGHT_STEPS;
        if (!is_in_the_open(level, point)) return false;
    }
    return true;
}
