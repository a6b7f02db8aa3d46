/* presets.h: starting values for a few genres. */
#pragma once

#include "common/base/settings.h"

/* Applies the chosen preset to every setting that the user has not given. */
bool presets_apply(Settings *settings, Error *err);
