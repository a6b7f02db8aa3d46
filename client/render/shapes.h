/* shapes.h: one frame's worth of neon lines and flat faces, gathered on the CPU and drawn in one call.
 * Lines carry their own halo and smooth edges, so they look finished with no bloom and no multisampling. */
#pragma once

#include <stdbool.h>

#include "client/render/gl.h"
#include "client/render/space.h"

/* Light added, and how much of what lies behind is hidden. Components above 1 bloom and burn to white. */
typedef struct {
    Rgb light;
    float cover;
} Paint;

typedef struct {
    Rgb light;
    float radius; /* of the bright core; never drawn thinner than a pixel */
    bool soft;    /* no core, only a halo of this radius */
    bool tail;    /* a path thins and fades to nothing at its last point */
} Pen;

typedef struct {
    vec3s position;
    float along, across; /* in halo radii from the middle of the line */
    float half_length;   /* of the line, in the same unit */
    float core;          /* the core's share of the light */
    Paint paint;
} ShapeVertex;

typedef struct {
    ShapeVertex *vertices; /* four a quad */
    size_t quads, capacity;
    vec3s eye;
    float pixel_radians;
    GlMesh mesh;
    GLuint indices;
} Shapes;

/* Shapes beyond `capacity` quads are left out. A zeroed value is safe to release. */
Shapes shapes_make(size_t capacity);
void shapes_release(Shapes *shapes);
void shapes_begin(Shapes *shapes, vec3s eye, float pixel_radians);
/* With the program and blending that are current. */
void shapes_draw(const Shapes *shapes);

void shapes_line(Shapes *shapes, vec3s from, vec3s to, Pen pen);
void shapes_dot(Shapes *shapes, vec3s at, Pen pen);
void shapes_path(Shapes *shapes, const vec3s *points, int count, Pen pen);
void shapes_loop(Shapes *shapes, const vec3s *points, int count, Pen pen);

enum { SHAPES_SIDES_MAX = 48 };

/* The corners of a regular polygon across the basis, with the middle of one side straight down. */
void shapes_polygon(const Basis *basis, float radius, int sides, vec3s *corners);
void shapes_ring(Shapes *shapes, const Basis *basis, float radius, int sides, Pen pen);

/* A convex polygon in one paint. */
void shapes_fill(Shapes *shapes, const vec3s *corners, int count, Paint paint);
/* `first` on corners 0 and 1, shading to `second` on corners 2 and 3. */
void shapes_gradient(Shapes *shapes, const vec3s corners[4], Paint first, Paint second);
/* A soft oval of light or shadow lying flat in the basis. */
void shapes_pool(Shapes *shapes, const Basis *basis, float half_width, float half_length, Paint paint);

static inline Pen neon(Rgb colour, float gain, float radius)
{
    return (Pen){.light = rgb_scale(colour, gain), .radius = radius};
}

static inline Pen haze(Rgb colour, float gain, float radius)
{
    return (Pen){.light = rgb_scale(colour, gain), .radius = radius, .soft = true};
}

static inline Pen tailed(Pen pen)
{
    pen.tail = true;
    return pen;
}

static inline Paint paint(Rgb colour, float gain, float cover)
{
    return (Paint){rgb_scale(colour, gain), cover};
}
