/* own_files.h: background work on the files, folders and playlists that the player names or drops. Each takes
 * the on_done and context of its WorkOpts. */
#pragma once

#include "client/platform/work.h"

typedef struct {
    char name[SONG_TEXT_SIZE]; /* of the one folder or playlist; else empty */
    int missing;               /* songs that a playlist names, and that are not there */
    bool has_more;             /* than a queue holds */
} FoundFiles;

/* Finds the songs behind some paths, given one on each line. Fails when there is none. */
Work *own_files_find(Hub *hub, const char *lines, WorkOpts opts);
/* Takes that work's output, and appends the songs' paths. */
FoundFiles own_files_take_found(const ByteList *output, TextList *paths);

/* Reads a file's tags. NULL when it cannot be opened. */
Work *own_files_describe(Hub *hub, const char *path, WorkOpts opts);
void own_files_take_description(const ByteList *output, SongRef *song);
