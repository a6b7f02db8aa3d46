/* road_frame.h: where the road is. The mesh, every object and the camera are placed through this one frame.
 * The tunnel's axis is the same line, with gentler bends and no roll.
 *
 * World axes are OpenGL's: x right, y up, and travel along -z, with centre[2] == -distance exactly. So the
 * road never doubles back, and terrain can follow it as a function of z. Distance grows too large for a float
 * in a long mix: subtract the camera's centre in doubles before handing positions to the GPU. */
#pragma once

#include "common/level/level.h"

enum { ROAD_KNOT_METRES = 8 };

typedef struct {
    double centre[3];
    float tangent[3], right[3], up[3]; /* orthonormal, with the roll applied */
    float roll;                        /* radians, right edge rising; continuous, so a corkscrew adds 2 pi */
    float bend;                        /* curvature in 1/metres, positive when turning right */
} RoadFrame;

/* Any distance: the road runs straight on beyond both ends. */
RoadFrame road_frame_at(const Level *level, double distance);
/* The world position `x` metres right of the centre and `y` metres above the surface. */
void road_frame_point(const RoadFrame *frame, float x, float y, double out[3]);
/* Metres right of the centre. The road's edges are rules.half_width_mm to either side. */
float road_lane_x(const Level *level, int lane);
