/* screenshot.h: the picture being drawn, as a file. */
#pragma once

#include "common/base/error.h"

/* Writes the default framebuffer as a PNG. Call it on the GL thread, before the buffers are swapped. */
bool screenshot_save(const char *path, int width_px, int height_px, Error *err);
