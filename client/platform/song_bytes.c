#include "client/platform/song_bytes_holder.h"

#include "common/base/memory.h"

typedef struct {
    SongBytes *bytes;
    const Cancel *cancel;
    int64_t offset;
    bool ran_dry;
} Reader;

static SongBytesState *state_of(const SongBytes *bytes)
{
    return (SongBytesState *)bytes;
}

SongBytes *song_bytes_hold(SongBytes *bytes)
{
    if (bytes) state_of(bytes)->holders++;
    return bytes;
}

void song_bytes_drop(SongBytes *bytes)
{
    if (bytes && --state_of(bytes)->holders == 0) song_bytes_free(bytes);
}

void song_bytes_set_whole(SongBytes *bytes)
{
    state_of(bytes)->whole = true;
}

bool song_bytes_is_whole(const SongBytes *bytes)
{
    return state_of(bytes)->whole;
}

static int64_t read_bytes(void *context, uint8_t *buffer, size_t capacity)
{
    Reader *reader = context;
    if (reader->ran_dry || cancel_requested(reader->cancel)) return -1;
    bool was_whole = song_bytes_is_whole(reader->bytes); /* first, as the last bytes may come meanwhile */
    int64_t size = song_bytes_read(reader->bytes, reader->offset, buffer, capacity);
    reader->ran_dry = size == SONG_READ_NOT_YET || (size == 0 && !was_whole);
    if (size < 0 || reader->ran_dry) return -1;
    reader->offset += size;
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
                        .size_bytes = song_bytes_is_whole(bytes) ? song_bytes_size(bytes) : 0};
}

bool song_bytes_input_ran_dry(const AudioInput *input)
{
    const Reader *reader = input->context;
    return reader && reader->ran_dry;
}
