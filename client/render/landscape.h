/* landscape.h: one world on the graphics card: its programs, grids and paintings. They are made when the
 * world is first drawn, so that launching pays for one world only. */
#pragma once

#include "client/render/programs.h"
#include "client/render/world_art.h"

#define LOW_WORLD_SHARE 0.5f /* of the width and the height, at which low quality draws a costly world */

typedef struct {
    GLuint program;
    GlTarget target;
} Painter;

/* A zeroed value is empty, and safe to release. */
typedef struct {
    GLuint layers[WORLD_LAYERS_MAX], surfaces[MODE_COUNT];
    GlGrid grids[WORLD_LAYERS_MAX];
    Painter tile, panorama;
    bool loaded, broken;
    int32_t painted_seed;
} Landscape;

/* Makes whatever the scene needs and is not yet there, and binds the paintings. Call it after
 * programs_set_scene; it changes the framebuffer and the viewport. If the driver rejects a shader, that call
 * fills *err, and it and every later one return false. */
bool landscape_prepare(Landscape *landscape, const Scene *scene, Error *err);
void landscape_release(Landscape *landscape);

/* Every layer. Leaves the depth test on, depth writes off and premultiplied blending on. */
void landscape_draw(const Landscape *landscape, const Scene *scene);
