#include "client/song/cover_work.h"

#include "client/platform/storage.h"
#include "common/audio/album_folder.h"
#include "common/audio/tags.h"
#include "common/base/files.h"
#include "common/base/text.h"

enum { LARGEST_COVER_BYTES = 32 << 20 };

CoverRequest cover_request(const char *recording, const char *path, int side_px)
{
    CoverRequest request = {.side_px = side_px};
    text_copy(request.recording, sizeof request.recording, recording);
    if (path && strlen(path) < sizeof request.path) memcpy(request.path, path, strlen(path) + 1);
    return request;
}

/* The output is a Picture, whose pixels follow it. */
static bool decode(const void *file, size_t size, int side_px, ByteList *output, Error *err)
{
    Picture picture;
    if (!file) return error_set(err, ERROR_NOT_FOUND, "the song has no cover");
    if (!picture_decode(file, size, side_px, &picture, err)) return false;
    LIST_APPEND(output, &picture, sizeof picture);
    LIST_APPEND(output, picture.rgba, (size_t)4 * (size_t)picture.width * (size_t)picture.height);
    free(picture.rgba);
    return true;
}

static void read_embedded(const WorkInput *work, CoverArt *art)
{
    if (!work->audio || !song_bytes_is_whole(work->audio)) return;
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    tags_read_cover(&input, art, NULL);
    audio_input_close(&input);
}

/* The file's own cover comes first, as it may have been changed. */
static bool find(const WorkInput *work, ByteList *output, Error *err)
{
    const CoverRequest *request = work->request;
    CoverArt art = {0};
    read_embedded(work, &art);
    char *beside = !art.bytes && request->path[0] ? album_folder_find_cover(request->path) : NULL;
    if (beside) art.bytes = (uint8_t *)files_read(beside, LARGEST_COVER_BYTES, &art.size, NULL);
    free(beside);
    if (!art.bytes) art.bytes = (uint8_t *)storage_read(KEPT_COVER, request->recording, &art.size);
    bool ok = decode(art.bytes, art.size, request->side_px, output, err);
    free(art.bytes);
    return ok;
}

static bool decode_and_keep(const WorkInput *work, ByteList *output, Error *err)
{
    const CoverRequest *request = work->request;
    if (!decode(work->data.items, work->data.count, request->side_px, output, err)) return false;
    if (request->recording[0])
        storage_write(KEPT_COVER, request->recording, work->data.items, work->data.count);
    return true;
}

static Work *start(Hub *hub, const CoverRequest *request, WorkOpts opts)
{
    opts.request = request;
    opts.request_size = sizeof *request;
    return work_start(hub, &opts);
}

Work *cover_work_find(Hub *hub, const CoverRequest *request, WorkOpts opts)
{
    opts.reads_kept = true;
    opts.run = find;
    return start(hub, request, opts);
}

Work *cover_work_decode(Hub *hub, const CoverRequest *request, WorkOpts opts)
{
    opts.run = decode_and_keep;
    return start(hub, request, opts);
}

Picture cover_work_picture(const ByteList *output)
{
    Picture picture;
    memcpy(&picture, output->items, sizeof picture);
    picture.rgba = memory_copy(output->items + sizeof picture, output->count - sizeof picture);
    return picture;
}
