/* road.h: the road, everything on it, and the ship. */
#pragma once

#include "client/render/surface.h"

/* Meshes the road in view into *surface, and adds the rest to the scene's shapes. */
void road_add(const Scene *scene, Surface *surface);
