#pragma once

#include "common/base/settings/fields.h"

typedef struct {
#include "common/base/settings/log.def"
} LogSettings;
