#include "client/audio/song_bytes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#define LARGEST_SONG (INT64_C(16) << 30)
#define GROWTH_POLL_US (2 * US_PER_MS)

enum { HASH_CHUNK = 1 << 16 };

struct SongBytes {
    int fd;
    atomic_int holders;
    _Atomic int64_t size;
    atomic_bool whole;
};

typedef struct {
    SongBytes *bytes;
    const Cancel *cancel;
    int64_t offset;
} Reader;

SongBytes *song_bytes_growing(int fd)
{
    SongBytes *bytes = NEW(SongBytes);
    bytes->fd = fd;
    bytes->holders = 1;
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
    SongBytes *bytes = song_bytes_growing(fd);
    song_bytes_set_whole(bytes);
    return bytes;
}

SongBytes *song_bytes_hold(SongBytes *bytes)
{
    if (bytes) bytes->holders++;
    return bytes;
}

void song_bytes_drop(SongBytes *bytes)
{
    if (!bytes || --bytes->holders > 0) return;
    close(bytes->fd);
    free(bytes);
}

bool song_bytes_append(SongBytes *bytes, const void *data, size_t size, Error *err)
{
    if (bytes->size + (int64_t)size > LARGEST_SONG)
        return error_set(err, ERROR_TOO_LARGE, "the song is over 16 GB");
    /* A write that failed may have left a part behind. */
    if (lseek(bytes->fd, bytes->size, SEEK_SET) < 0 || !files_write_all(bytes->fd, data, size))
        return error_set_errno(err, "cannot store the song");
    bytes->size += (int64_t)size;
    return true;
}

bool song_bytes_flush(SongBytes *bytes)
{
    return fdatasync(bytes->fd) == 0;
}

void song_bytes_set_whole(SongBytes *bytes)
{
    bytes->whole = true;
}

int64_t song_bytes_size(const SongBytes *bytes)
{
    return bytes->size;
}

bool song_bytes_is_whole(const SongBytes *bytes)
{
    return bytes->whole;
}

static int64_t read_bytes(void *context, uint8_t *buffer, size_t capacity)
{
    Reader *reader = context;
    SongBytes *bytes = reader->bytes;
    while (!bytes->whole && reader->offset >= bytes->size && !cancel_requested(reader->cancel))
        clock_sleep_us(GROWTH_POLL_US);
    if (cancel_requested(reader->cancel)) return -1;
    int64_t left = bytes->size - reader->offset;
    int64_t size = pread(bytes->fd, buffer, (size_t)CLAMP(left, 0, (int64_t)capacity), reader->offset);
    if (size > 0) reader->offset += size;
    return size;
}

static bool seek_bytes(void *context, int64_t offset)
{
    Reader *reader = context;
    reader->offset = offset;
    return true;
}

static void close_reader(void *context)
{
    Reader *reader = context;
    song_bytes_drop(reader->bytes);
    free(reader);
}

AudioInput song_bytes_input(SongBytes *bytes, const Cancel *cancel)
{
    Reader *reader = NEW(Reader);
    *reader = (Reader){.bytes = song_bytes_hold(bytes), .cancel = cancel};
    return (AudioInput){.read = read_bytes,
                        .seek = seek_bytes,
                        .close = close_reader,
                        .context = reader,
                        .size_bytes = bytes->whole ? bytes->size : 0,
                        .may_spool = true};
}

bool song_bytes_hash(SongBytes *bytes, const Cancel *cancel, char hex[HASH_HEX_SIZE], Error *err)
{
    Reader reader = {.bytes = bytes, .cancel = cancel};
    Hash *hash = hash_new();
    uint8_t chunk[HASH_CHUNK];
    int64_t size = 0;
    while (reader.offset < bytes->size && (size = read_bytes(&reader, chunk, sizeof chunk)) > 0)
        hash_add(hash, chunk, (size_t)size);
    if (size < 0) error_fill_errno(err, "cannot read the song");
    hash_finish(hash, hex);
    hash_free(hash);
    return size >= 0;
}
