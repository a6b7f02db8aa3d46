/* A track's audio, whole or in part, from the store or as it arrives. */
#include "server/routes/routes.h"

#include <inttypes.h>

#include "common/base/maths.h"
#include "server/http/fields.h"

/* RFC 8673's way to say "to the end, wherever that is". */
#define FAR_END INT64_C(9007199254740991)

typedef struct {
    Interest interest;
    int64_t first;
} AudioStream;

static int64_t read_audio(void *context, int64_t position, char *buffer, size_t capacity)
{
    AudioStream *stream = context;
    int64_t offset = stream->first + position;
    Progress progress = interest_wait_for_bytes(&stream->interest, offset);
    /* The last promised byte waits for the source's word that all went well. */
    if (progress.stage < STAGE_ANALYZING && progress.total_bytes != SIZE_UNKNOWN &&
        MIN(offset + (int64_t)capacity, progress.done_bytes) >= progress.total_bytes)
        progress = interest_wait_for_bytes(&stream->interest, progress.total_bytes);
    bool overran = progress.total_bytes != SIZE_UNKNOWN && progress.done_bytes > progress.total_bytes;
    if (progress.stage == STAGE_FAILED || overran) return STREAM_BROKEN;
    if (offset >= progress.done_bytes) return STREAM_END;
    return song_read(stream->interest.song, offset, buffer, &capacity, &progress.error) ? (int64_t)capacity
                                                                                        : STREAM_BROKEN;
}

static void release_audio(void *context)
{
    AudioStream *stream = context;
    interest_release(&stream->interest);
    free(stream);
}

/* False when all of the song is wanted. Until a song is whole it has no ETag that If-Range could match. */
static bool wanted_range(const Request *request, const Progress *progress, ByteRange *out)
{
    const char *if_range = request_header(request, "If-Range");
    if (if_range && (*if_range != '"' || !*progress->sha256 || !field_lists_etag(if_range, progress->sha256)))
        return false;
    if (!field_parse_range(request_header(request, "Range"), out)) return false;
    return progress->total_bytes != SIZE_UNKNOWN || out->first != 0 || out->last != RANGE_OPEN;
}

/* Waits for as much of a song of unknown size as it takes to describe the range. */
static Progress await_range(const Interest *interest, const ByteRange *range)
{
    if (range->first == RANGE_OPEN) return interest_wait_for_bytes(interest, INT64_MAX);
    return interest_wait_for_bytes(
        interest, range->last == RANGE_OPEN || range->last >= FAR_END ? range->first : range->last);
}

static void describe_song(Request *request, const Progress *progress)
{
    reply_header(request, "Content-Type", "application/octet-stream");
    reply_header(request, "Accept-Ranges", "bytes");
    reply_header(request, "Cache-Control", "private, no-cache");
    if (!*progress->sha256) return;
    reply_header(request, "ETag", "\"%s\"", progress->sha256);
    reply_header(request, "Tactus-Audio-Sha256", "%s", progress->sha256);
}

/* Returns the size of the body, if it is known. */
static int64_t describe_range(Request *request, ByteRange range, int64_t total_bytes)
{
    if (total_bytes != SIZE_UNKNOWN) {
        reply_header(request, "Content-Range", "bytes %" PRId64 "-%" PRId64 "/%" PRId64, range.first,
                     range.last, total_bytes);
        return range.last - range.first + 1;
    }
    int64_t last = range.last == RANGE_OPEN ? FAR_END : range.last;
    reply_header(request, "Content-Range", "bytes %" PRId64 "-%" PRId64 "/*", range.first, last);
    return last >= FAR_END ? SIZE_UNKNOWN : last - range.first + 1;
}

static void refuse_range(Request *request, int64_t total_bytes)
{
    Error err;
    error_fill(&err, ERROR_INVALID, "the range lies outside the %" PRId64 " bytes of this song", total_bytes);
    reply_header(request, "Content-Range", "bytes */%" PRId64, total_bytes);
    reply_problem_as(request, 416, &err);
}

/* Takes over the stream. */
static void answer(Request *request, AudioStream *stream)
{
    ByteRange range;
    Progress progress = interest_wait_for_bytes(&stream->interest, 0);
    bool is_partial = progress.stage != STAGE_FAILED && wanted_range(request, &progress, &range);
    if (is_partial && progress.total_bytes == SIZE_UNKNOWN) progress = await_range(&stream->interest, &range);
    bool has_it =
        *progress.sha256 && field_lists_etag(request_header(request, "If-None-Match"), progress.sha256);
    is_partial &= !has_it;
    if (progress.stage == STAGE_FAILED) {
        reply_problem(request, &progress.error);
    } else if (is_partial && progress.total_bytes != SIZE_UNKNOWN &&
               !range_resolve(&range, progress.total_bytes)) {
        refuse_range(request, progress.total_bytes);
    } else {
        describe_song(request, &progress);
        int64_t size =
            is_partial ? describe_range(request, range, progress.total_bytes) : progress.total_bytes;
        stream->first = is_partial ? range.first : 0;
        int status = is_partial ? 206 : 200;
        reply_stream(request, has_it ? 304 : status,
                     &(BodyStream){stream, read_audio, release_audio, size, STORE_CHUNK_BYTES});
        return;
    }
    release_audio(stream);
}

bool route_audio(const Call *call, Error *err)
{
    Priority priority;
    if (!call_priority(call, &priority, err)) return false;
    Song *song = jobs_open_song(call->api->jobs, call->track_id, &call->api->default_variant, priority, err);
    if (!song) return false;
    AudioStream *stream = NEW(AudioStream);
    stream->interest = interest_in_song(call, priority, song);
    answer(call->request, stream);
    return true;
}
