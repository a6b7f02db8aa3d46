/* surface.h: the stretch of road, or of tunnel glass, that is in view. It is meshed anew each frame. */
#pragma once

#include "client/render/programs.h"

enum { SURFACE_COLUMNS = 8, SURFACE_ROWS = 96 };

typedef struct {
    vec3s position;
    float across; /* road: -1 to 1; tunnel: faces from the first corner */
    float along;  /* metres, from a mark that moves on in whole patterns */
    float tension, release;
    Rgb colour;
} SurfaceVertex;

typedef struct {
    SurfaceVertex rows[SURFACE_ROWS + 1][SURFACE_COLUMNS + 1];
    int row_count; /* of cells */
    GlMesh mesh;
    GLuint indices;
} Surface;

/* One cut across the surface. */
typedef struct {
    double distance;
    Basis frame;
    Atmosphere air;
    SurfaceVertex vertex; /* with all but `position` and `across` */
} SurfaceRow;

void surface_load(Surface *surface);
void surface_release(Surface *surface); /* accepts a zeroed one */

/* Rows stand still in the world, `spacing` apart; row 0 is just behind the camera. */
SurfaceRow surface_row(const Scene *scene, int row, double spacing);
/* With the program and blending that are current. */
void surface_draw(const Surface *surface);
