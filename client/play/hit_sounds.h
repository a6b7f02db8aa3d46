/* hit_sounds.h: a sound for each thing that happens in a run. */
#pragma once

#include "client/hub/hub.h"

void hit_sounds_subscribe(Hub *hub);
