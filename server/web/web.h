/* web.h: the web page's files, built into the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path, *media_type;
    const char *bytes;
    size_t size;
} WebAsset;

/* Any thread. NULL if nothing is served at `path`. */
const WebAsset *web_find(const char *path);
