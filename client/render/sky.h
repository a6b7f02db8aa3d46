/* sky.h: the graded sky, its clouds and stars, the striped sun and the ridges on the horizon. */
#pragma once

#include "client/render/programs.h"

typedef struct {
    vec3s direction;
    float radius; /* as a share of its distance */
} Sun;

/* A zeroed value is safe to release. */
typedef struct {
    GlGrid dome;
    GLuint clouds;
} Sky;

Sky sky_make(void);
void sky_release(Sky *sky);

Sun sky_sun(const Scene *scene);
/* Adds the stars, ridges and searchlights to scene->outside. */
void sky_add_shapes(const Scene *scene);
void sky_draw_dome(const Sky *sky, const Programs *programs, const Scene *scene);
/* Needs premultiplied blending. */
void sky_draw_sun(const Sky *sky, const Programs *programs);
