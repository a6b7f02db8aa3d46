/* cover_work.h: finding and decoding covers, as background work. Each takes the on_done and context of its
 * WorkOpts. */
#pragma once

#include "client/platform/work.h"

typedef struct {
    char recording[SONG_HASH_SIZE]; /* names the kept cover; may be empty */
    char path[1024];                /* of the player's own file; may be empty */
    int side_px;                    /* the most that is wanted */
} CoverRequest;

/* The path may be NULL. */
CoverRequest cover_request(const char *recording, const char *path, int side_px);

/* Looks in opts.audio, which may be NULL, then beside the file, and then among the kept covers. */
Work *cover_work_find(Hub *hub, const CoverRequest *request, WorkOpts opts);
/* Decodes opts.data, and keeps it if the request has a recording. */
Work *cover_work_decode(Hub *hub, const CoverRequest *request, WorkOpts opts);
/* From the output of either. The caller frees its pixels. */
Picture cover_work_picture(const ByteList *output);
