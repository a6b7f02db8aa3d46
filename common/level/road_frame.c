/* The centre line is a uniform cubic B-spline through the level's knots, so its bends have no corners. */
#include "common/level/road_frame.h"

#include <math.h>

#include "common/base/maths.h"

typedef struct {
    double x, y, roll;
} Line;

/* Beyond its ends the road repeats the nearest knot, and so runs straight and level. */
static Line weigh_knots(const Level *level, double first, const double weights[4])
{
    Line sum = {0};
    for (int i = 0; i < 4; i++) {
        const RoadKnot *knot =
            &level->knots.items[(size_t)CLAMP(first + i, 0, (double)level->knots.count - 1)];
        sum.x += weights[i] * knot->x_mm / 1000;
        sum.y += weights[i] * knot->y_mm / 1000;
        sum.roll += weights[i] * knot->roll_mrad / 1000;
    }
    return sum;
}

RoadFrame road_frame_at(const Level *level, double distance)
{
    double place = distance / ROAD_KNOT_METRES, first = floor(place) - 1, t = place - first - 1, u = 1 - t;
    Line at = weigh_knots(level, first,
                          (double[]){u * u * u / 6, (3 * t * t * t - 6 * t * t + 4) / 6,
                                     (3 * u * u * u - 6 * u * u + 4) / 6, t * t * t / 6});
    Line change = weigh_knots(level, first,
                              (double[]){-u * u / 2, 1.5 * t * t - 2 * t, 2 * u - 1.5 * u * u, t * t / 2});
    Line turn = weigh_knots(level, first, (double[]){u, 3 * t - 2, 3 * u - 2, t});

    float across = (float)change.x / ROAD_KNOT_METRES, climb = (float)change.y / ROAD_KNOT_METRES;
    float flat = sqrtf(1 + across * across), length = sqrtf(flat * flat + climb * climb);
    float right[3] = {1 / flat, 0, across / flat};
    float up[3] = {-across * climb / (flat * length), flat / length, climb / (flat * length)};
    RoadFrame frame = {
        .centre = {at.x, at.y, -distance},
        .tangent = {across / length, climb / length, -1 / length},
        .roll = (float)at.roll,
        .bend = (float)turn.x / (ROAD_KNOT_METRES * ROAD_KNOT_METRES * flat * flat * flat),
    };
    float sine = sinf(frame.roll), cosine = cosf(frame.roll);
    for (int axis = 0; axis < 3; axis++) {
        frame.right[axis] = right[axis] * cosine + up[axis] * sine;
        frame.up[axis] = up[axis] * cosine - right[axis] * sine;
    }
    return frame;
}

void road_frame_point(const RoadFrame *frame, float x, float y, double out[3])
{
    for (int axis = 0; axis < 3; axis++)
        out[axis] = frame->centre[axis] + frame->right[axis] * x + frame->up[axis] * y;
}

float road_lane_x(const Level *level, int lane)
{
    return (float)(lane * rules_lane_mm(&level->rules)) / 1000;
}
