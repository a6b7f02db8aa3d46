/* path_list.h: paths as the bytes that background work gives: each is followed by a NUL. */
#pragma once

#include "common/base/list.h"

static inline void path_list_add(ByteList *list, const char *path)
{
    LIST_APPEND(list, path, strlen(path) + 1);
}

/* The path after that one, or with NULL, the first. NULL at the end. */
static inline const char *path_list_next(const ByteList *list, const char *path)
{
    size_t offset = path ? (size_t)(path - (const char *)list->items) + strlen(path) + 1 : 0;
    return offset < list->count ? (const char *)list->items + offset : NULL;
}
