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
/* Fills what nothing opaque has covered, so it comes after all that is. Leaves blending on. */
void sky_draw(const Sky *sky, const Programs *programs, const Scene *scene);
