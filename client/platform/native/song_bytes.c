#include "client/platform/song_bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/platform/native/song_file.h"
#include "client/platform/storage.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#define LARGEST_SONG (INT64_C(16) << 30)
#define LARGEST_IN_MEMORY (INT64_C(1) << 30)

SongBytes *song_file_new(int fd, char *download_path)
{
    SongBytes *bytes = NEW(SongBytes);
    bytes->fd = fd;
    bytes->download_path = download_path;
    bytes->state.holders = 1;
    bytes->size = lseek(fd, 0, SEEK_END);
    return bytes;
}

SongBytes *song_bytes_open(const char *path, Error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        error_fill_errno(err, "cannot open %s", path);
        return NULL;
    }
    struct stat status = {0};
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        error_fill(err, ERROR_NOT_AUDIO, "%s is %s, not an audio file", path,
                   S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
        close(fd);
        return NULL;
    }
    SongBytes *bytes = song_file_new(fd, NULL);
    song_bytes_set_whole(bytes);
    return bytes;
}

void song_bytes_free(SongBytes *bytes)
{
    close(bytes->fd);
    free(bytes->download_path);
    free(bytes);
}

/* The descriptor keeps its number, so readers on other threads notice nothing. */
static bool move_to_memory(SongBytes *bytes)
{
    if (!bytes->download_path || bytes->size > LARGEST_IN_MEMORY) return false;
    int memory = memfd_create("song", MFD_CLOEXEC);
    if (memory < 0) return false;
    off_t copied = 0;
    while (copied < bytes->size && sendfile(memory, bytes->fd, &copied, (size_t)(bytes->size - copied)) > 0)
        continue;
    bool moved = copied == bytes->size && dup3(memory, bytes->fd, O_CLOEXEC) >= 0;
    close(memory);
    if (moved) storage_discard_download(bytes);
    return moved;
}

static bool write_at_end(SongBytes *bytes, const void *data, size_t size, Error *err)
{
    /* An earlier write that failed may have left a part behind. */
    return (lseek(bytes->fd, bytes->size, SEEK_SET) >= 0 && files_write_all(bytes->fd, data, size)) ||
           error_set_errno(err, "cannot store the song");
}

bool song_bytes_append(SongBytes *bytes, const void *data, size_t size, Error *err)
{
    int64_t new_size = bytes->size + (int64_t)size;
    if (new_size > LARGEST_SONG) return error_set(err, ERROR_TOO_LARGE, "the song is over 16 GB");
    if (!bytes->download_path && new_size > LARGEST_IN_MEMORY)
        return error_set(err, ERROR_NO_SPACE,
                         "the disk is full, and the song is too large to hold in memory");
    for (Error why; !write_at_end(bytes, data, size, &why);)
        if (why.code != ERROR_NO_SPACE || !(storage_make_room(ROOM_FOR_SONGS) || move_to_memory(bytes)))
            return error_set(err, why.code, "%s", why.msg);
    bytes->size = new_size;
    return true;
}

int64_t song_bytes_size(const SongBytes *bytes)
{
    return bytes->size;
}

int64_t song_bytes_read(SongBytes *bytes, int64_t offset, uint8_t *buffer, size_t capacity)
{
    int64_t left = bytes->size - offset;
    return pread(bytes->fd, buffer, (size_t)CLAMP(left, 0, (int64_t)capacity), offset);
}
