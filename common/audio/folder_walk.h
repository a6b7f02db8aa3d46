/* folder_walk.h: visits each audio file under some folders once. Links are followed, but never in a loop. */
#pragma once

#include <sys/stat.h>

#include "common/base/cancel.h"
#include "common/base/error.h"

typedef struct {
    void *context;
    /* Before the folder is read. May be NULL, as may on_empty. */
    void (*on_folder)(void *context, const char *path);
    void (*on_empty)(void *context, const char *path);
    /* Returning false ends the walk. */
    bool (*on_file)(void *context, const char *path, const struct stat *status);
    void (*on_unreadable)(void *context, const char *path, const Error *why);
    const Cancel *cancel;
    void (*on_playlist)(void *context, const char *path, const struct stat *status); /* may be NULL */
    void *seen_folders; /* NULL at first; kept between roots, since they may overlap */
} FolderWalk;

/* In the order of names, with 2 before 10. False when it was ended early. */
bool folder_walk(FolderWalk *walk, const char *root);
void folder_walk_release(FolderWalk *walk);
