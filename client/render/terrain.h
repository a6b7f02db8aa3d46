/* terrain.h: the valley of grid mountains that follows the road. Its heights are made in terrain.vert. */
#pragma once

#include "client/render/programs.h"

enum { TERRAIN_DEPTH_METRES = 8 }; /* from the road's centre down to the valley floor */

/* A zeroed value is safe to release. */
typedef struct {
    GLuint array, indices;
} Terrain;

Terrain terrain_make(void);
void terrain_release(Terrain *terrain);
void terrain_draw(const Terrain *terrain, const Programs *programs, const Scene *scene);
