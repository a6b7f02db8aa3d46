/* hazards.h: the shape and motion of the road's set pieces, for the renderer and the simulation alike.
 * Each stands at level_distance_at(time_ms) unless said otherwise; x and y are road_frame_point's. */
#pragma once

#include "common/level/level.h"

/* Wall: stands at level_distance_at(end_ms), height_mm tall. Draw the take-off line at time_ms. */

/* Rotor: a disc facing the player, its hub above the centre of the road, solid but for one gap. */
typedef struct {
    float hub_y, radius;
    float gap_angle;      /* of the gap's middle: radians anticlockwise from straight down */
    float gap_half_angle; /* the gap is the sector this far to either side */
} RotorPose;
RotorPose rotor_pose(const Level *level, const LevelObject *rotor, double song_ms);

/* Wheel: rolls up behind the ship in its lane, overtakes at time_ms and speeds away. */
typedef struct {
    bool visible;
    double distance;
    float x, radius;
    float spin;    /* radians rolled */
    float warning; /* rises from 0 to 1 through the chase, then 0: light up the lane ahead of the ship */
} WheelPose;
WheelPose wheel_pose(const Level *level, const LevelObject *wheel, double song_ms);

/* Ramp: rises over the RAMP_RUN_UP_MS before time_ms to a lip RAMP_LIP_MM high. */
enum { RAMP_RUN_UP_MS = 200, RAMP_LIP_MM = 700 };
/* The ship's height through the run-up and the flight; 0 before and after. */
int32_t ramp_height_mm(const LevelObject *ramp, int32_t song_ms);

/* Magnet path: the start block is the rail's point at time_ms, the end block its point at end_ms. */
typedef struct {
    int32_t x_mm, y_mm;
} RailPoint;
RailPoint magnet_rail_point(const Rules *rules, const LevelObject *path, int32_t song_ms);
