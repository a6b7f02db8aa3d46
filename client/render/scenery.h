/* scenery.h: what stands beside the road. Calm music has palms, a build has gates that come ever faster,
 * and a drop has jets of light that rise with the bands.
 * None of it is on the road or in a meaning's colour. */
#pragma once

#include "client/render/scene.h"

void scenery_add(const Scene *scene);
