/* preview.h: the loaded song playing under the menus, with a click on each beat if asked. Writes
 * view.preview. */
#pragma once

#include "client/audio/audio.h"

typedef struct Preview Preview;

Preview *preview_new(Hub *hub, Audio *audio, const GameSettings *settings);
void preview_free(Preview *preview); /* accepts NULL */
void preview_update(Preview *preview);
