/* camera.h: where a scene is seen from. */
#pragma once

#include <cglm/struct/mat4.h>

#include "client/render/scene.h"

/* Sets scene->camera and scene->sky. `aspect` is width over height. */
void camera_place(Scene *scene, float aspect);
mat4s camera_matrix(const Camera *camera);
