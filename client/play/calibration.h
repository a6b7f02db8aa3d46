/* calibration.h: measures how late the player hears or sees the game. Writes view.calibration. */
#pragma once

#include "client/audio/audio.h"

typedef struct Calibration Calibration;

Calibration *calibration_new(Hub *hub, Audio *audio);
void calibration_free(Calibration *calibration); /* accepts NULL */
/* The frame being made will be on the screen in lead_us. */
void calibration_update(Calibration *calibration, int64_t lead_us);
