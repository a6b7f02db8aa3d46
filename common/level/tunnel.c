#include "common/level/tunnel.h"

#include <math.h>
#include <stdlib.h>

/* How far a spline's inner control points stand off their faces, in radii, by faces moved. A hop is low; a
 * jump across is a straight line through the axis. */
static const float LIFT[TUNNEL_ACROSS + 1] = {0.32F, 0.36F, 0.46F, 0.58F, 2.0F / 3};

float tunnel_face_angle(float face)
{
    return face * (float)(2 * M_PI / TUNNEL_FACES);
}

TunnelPoint tunnel_face_point(const TunnelShape *shape, int face, float height)
{
    float angle = tunnel_face_angle((float)face), from_axis = shape->radius - height;
    return (TunnelPoint){sinf(angle) * from_axis, -cosf(angle) * from_axis};
}

int tunnel_face_after(int face, int move)
{
    return (face + move + TUNNEL_FACES) % TUNNEL_FACES;
}

void tunnel_shape_bake(TunnelShape *shape, float radius)
{
    shape->radius = radius;
    shape->face_width = 2 * radius * tanf(tunnel_face_angle(0.5F));
    for (int from = 0; from < TUNNEL_FACES; from++) {
        for (int to = 0; to < TUNNEL_FACES; to++) {
            float lift = radius * LIFT[TUNNEL_ACROSS - abs(abs(to - from) - TUNNEL_ACROSS)];
            shape->splines[from][to] =
                (TunnelSpline){{tunnel_face_point(shape, from, 0), tunnel_face_point(shape, from, lift),
                                tunnel_face_point(shape, to, lift), tunnel_face_point(shape, to, 0)}};
        }
    }
}

TunnelPoint tunnel_spline_point(const TunnelShape *shape, int from, int to, float progress)
{
    float rest = 1 - progress;
    float weights[4] = {rest * rest * rest, 3 * rest * rest * progress, 3 * rest * progress * progress,
                        progress * progress * progress};
    TunnelPoint point = {0};
    for (int i = 0; i < 4; i++) {
        point.x += weights[i] * shape->splines[from][to].control[i].x;
        point.y += weights[i] * shape->splines[from][to].control[i].y;
    }
    return point;
}
