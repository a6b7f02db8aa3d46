#include "common/audio/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

typedef struct {
    int fd;
    bool owned, regular;
    int64_t offset; /* our own, so that several inputs can share a descriptor */
} Descriptor;

typedef struct {
    const uint8_t *bytes;
    size_t size, offset;
} Memory;

static int64_t descriptor_read(void *context, uint8_t *buffer, size_t capacity)
{
    Descriptor *self = context;
    ssize_t got;
    do {
        got = self->regular ? pread(self->fd, buffer, capacity, self->offset)
                            : read(self->fd, buffer, capacity);
    } while (got < 0 && errno == EINTR);
    if (got > 0) self->offset += got;
    return got;
}

static bool descriptor_seek(void *context, int64_t offset)
{
    ((Descriptor *)context)->offset = offset;
    return true;
}

static void descriptor_close(void *context)
{
    Descriptor *self = context;
    if (self->owned) close(self->fd);
    free(self);
}

void audio_input_from_fd(int fd, AudioInput *out)
{
    struct stat status;
    bool regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    *out =
        (AudioInput){.read = descriptor_read,
                     .seek = regular ? descriptor_seek : NULL,
                     .close = descriptor_close,
                     .context = memory_copy(&(Descriptor){.fd = fd, .regular = regular}, sizeof(Descriptor)),
                     .size_bytes = regular ? status.st_size : 0,
                     .may_spool = true};
}

bool audio_input_open(const char *path, AudioInput *out, Error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return error_set(err, ERROR_NOT_AUDIO, "%s is a folder, not an audio file", path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return error_set_errno(err, "cannot open %s", path);
    audio_input_from_fd(fd, out);
    ((Descriptor *)out->context)->owned = true;
    return true;
}

static int64_t memory_read(void *context, uint8_t *buffer, size_t capacity)
{
    Memory *self = context;
    size_t count = MIN(capacity, self->size - self->offset);
    if (count > 0) memcpy(buffer, self->bytes + self->offset, count);
    self->offset += count;
    return (int64_t)count;
}

static bool memory_seek(void *context, int64_t offset)
{
    Memory *self = context;
    self->offset = MIN((size_t)offset, self->size);
    return true;
}

void audio_input_from_memory(const void *bytes, size_t size, AudioInput *out)
{
    *out = (AudioInput){.read = memory_read,
                        .seek = memory_seek,
                        .close = free,
                        .context = memory_copy(&(Memory){.bytes = bytes, .size = size}, sizeof(Memory)),
                        .size_bytes = (int64_t)size};
}

void audio_input_close(AudioInput *input)
{
    if (input->close) input->close(input->context);
    *input = (AudioInput){0};
}
