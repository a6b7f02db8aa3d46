/* Moves one song from its source into the store. */
#include "server/jobs/internal.h"

/* A copy of a library file larger than this part of the cache would push out many songs, and take longer
 * than the analysis. */
enum { CACHE_PARTS = 16 };

void jobs_blame_source(Error *err)
{
    switch (err->code) {
    case ERROR_NOT_FOUND:
    case ERROR_NOT_AUDIO:
    case ERROR_TOO_LARGE:
    case ERROR_NETWORK:
    case ERROR_STALLED:
    case ERROR_TIMEOUT:
    case ERROR_TRUNCATED:
    case ERROR_UNAVAILABLE:
    case ERROR_TOOL_MISSING:
    case ERROR_CANCELLED: break;
    default: err->code = ERROR_UPSTREAM;
    }
}

/* A failure on our side is recorded first, so that it is not blamed on the source. */
static bool own_failure(const Download *download, const Error *err)
{
    song_fail(download->song, err);
    return false;
}

static bool stays_in_library(const Download *download, int64_t size_bytes)
{
    TrackId id;
    return track_id_parse(download->id, &id, NULL) && id.source == SOURCE_LIBRARY &&
           size_bytes > download->jobs->settings->cache_mb * MEGABYTE / CACHE_PARTS;
}

static bool on_size(void *context, int64_t total_bytes, Error *err)
{
    const Download *download = context;
    if (!song_expect(download->song, total_bytes, err)) return own_failure(download, err);
    if (!stays_in_library(download, total_bytes)) return true;
    LibraryFile *file =
        sources_open_file(download->jobs->sources, download->id, &song_demand(download->song)->cancel, err);
    song_leave_in(download->song, file);
    return file != NULL;
}

static bool on_bytes(void *context, const void *bytes, size_t size, Error *err)
{
    const Download *download = context;
    download->jobs->downloaded_bytes += (int64_t)size;
    return song_append(download->song, bytes, size, err) || own_failure(download, err);
}

static bool fetch(const Download *download, Error *err)
{
    Jobs *jobs = download->jobs;
    const Cancel *cancel = &song_demand(download->song)->cancel;
    Sink sink = {.context = (void *)download, .expect = on_size, .write = on_bytes};
    StoredTrack record = {0};
    song_mark_connecting(download->song);
    if (!sources_describe(jobs->sources, download->id, &record.track, cancel, err) ||
        !sources_fetch(jobs->sources, download->id, &sink, cancel, err)) {
        jobs_blame_source(err);
        return false;
    }
    if (!song_finish(download->song, &record, err) || !store_commit(jobs->store, &record, err)) return false;
    /* Whoever ended the song meanwhile may have looked for it in the store too early. Asked before any
     * client has had the last byte, or stopping the server could forget a song that it had delivered. */
    if (cancel_requested(cancel)) store_forget(jobs->store, download->id, err);
    song_mark_whole(download->song, &record);
    return true;
}

void download_run(const Download *download)
{
    Jobs *jobs = download->jobs;
    if (!gate_enter(&jobs->downloading, song_demand(download->song))) return;
    jobs->downloads_started++;
    Error err;
    if (!fetch(download, &err)) {
        jobs->downloads_failed++;
        song_fail(download->song, &err);
    }
    gate_leave(&jobs->downloading);
}
