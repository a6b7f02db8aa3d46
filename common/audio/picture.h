/* picture.h: cover art as pixels. Safe on any thread. */
#pragma once

#include "common/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *rgba; /* top row first, no padding; the caller frees it */
    int width, height;
} Picture;

/* Decodes a JPEG, PNG, WebP, GIF or BMP, shrunk in proportion until no side exceeds max_side. */
bool picture_decode(const uint8_t *bytes, size_t size, int max_side, Picture *out, Error *err);
