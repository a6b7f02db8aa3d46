/* tunnel.h: the tunnel's cross-section and the splines between its faces.
 *
 * Points are metres along the `right` and `up` of road_frame_at, whose centre line is the tunnel's axis.
 * Face 0 is at the bottom, face 2 on the right, face 4 on top: face f lies f * 45 degrees anticlockwise from
 * the bottom, as the player sees it. */
#pragma once

enum { TUNNEL_FACES = 8, TUNNEL_ACROSS = 4 };

typedef struct {
    float x, y;
} TunnelPoint;

typedef struct {
    TunnelPoint control[4]; /* a cubic Bezier curve */
} TunnelSpline;

typedef struct {
    float radius;                                     /* from the axis to the middle of a face */
    float face_width;                                 /* from corner to corner */
    TunnelSpline splines[TUNNEL_FACES][TUNNEL_FACES]; /* [from][to] */
} TunnelShape;

void tunnel_shape_bake(TunnelShape *shape, float radius);
/* Radians anticlockwise from the bottom. A fractional face lies between two. */
float tunnel_face_angle(float face);
/* The point `height` metres in from the middle of a face. */
TunnelPoint tunnel_face_point(const TunnelShape *shape, int face, float height);
/* Progress runs from 0 at the launch to 1 at the landing, evenly in song time. */
TunnelPoint tunnel_spline_point(const TunnelShape *shape, int from, int to, float progress);
/* The face reached by a move of either sign. */
int tunnel_face_after(int face, int move);
