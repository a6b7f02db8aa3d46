/* tunnel.h: the glass tunnel, its platforms, and the runner. */
#pragma once

#include "client/render/surface.h"

/* Meshes the glass in view into *surface, and adds the rest to the scene's shapes. */
void tunnel_add(const Scene *scene, Surface *surface);
