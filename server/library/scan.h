/* scan.h: brings the library's index in line with its folders. */
#pragma once

#include "common/base/database.h"
#include "server/library/folder_watch.h"
#include "server/track/source.h"

/* Lasts from scan to scan, on one thread. */
typedef struct {
    Database *db;
    TextList roots;    /* absolute, without a closing slash */
    FolderWatch watch; /* is given every folder met */
    const Cancel *cancel;
    TextList skipped;   /* by the last scan, sorted; the log names each once */
    TextList playlists; /* that the last scan met */
    char playlists_digest[HASH_HEX_SIZE];
    bool has_other_playlists; /* than the scan before, or one of them has been edited */
    _Atomic int64_t changes;  /* rises with each commit; any thread may use it */
    bool has_run;
} Scanner;

/* Commits as it goes. Files that may only be out of reach, as on a drive that is not mounted, stay. */
bool scan_run(Scanner *scanner, Error *err);
