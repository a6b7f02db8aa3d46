/* song_file.h: SongBytes as an open file, which song_bytes.c and storage.c share. */
#pragma once

#include "client/platform/song_bytes_holder.h"

struct SongBytes {
    SongBytesState state;
    int fd;
    char *download_path; /* NULL unless it is a download that is on the disk */
    _Atomic int64_t size;
};

/* Takes over both. The file grows from its present end. */
SongBytes *song_file_new(int fd, char *download_path);
