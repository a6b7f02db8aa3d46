/* GET /v1/tracks/{id}/audio and /opus: a song's bytes or its Opus copy's, whole or in part, from the store or
 * as they arrive. */
#include "server/routes/routes.h"

#include <inttypes.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/http/fields.h"

/* RFC 8673's way to say "to the end, wherever that is". */
#define FAR_END INT64_C(9007199254740991)

enum { LONGEST_NAME_BYTES = 80 };

typedef struct {
    Waiter waiter;
    int64_t first;
    StoredTrack original; /* of an Opus copy; otherwise zeroed */
} AudioStream;

/* Letters, digits and dashes are safe in a header, in every export and on every file system. */
char *audio_file_name(const Track *track, const char *extension)
{
    char *credit = text_format("%s %s", track->artist, track->title), *folded = text_fold(credit);
    char stem[LONGEST_NAME_BYTES + 1] = "";
    size_t length = 0;
    for (const char *c = folded; *c && length < LONGEST_NAME_BYTES; c++) {
        bool is_plain = (*c >= 'a' && *c <= 'z') || (*c >= '0' && *c <= '9');
        if (is_plain || (length > 0 && stem[length - 1] != '-')) stem[length++] = is_plain ? *c : '-';
    }
    if (length > 0 && stem[length - 1] == '-') stem[--length] = '\0';
    free(folded);
    free(credit);
    return text_format("%s.%s", length > 0 ? stem : track->id, extension);
}

static int64_t read_audio(void *context, int64_t position, char *buffer, size_t capacity)
{
    AudioStream *stream = context;
    int64_t offset = stream->first + position;
    Progress progress = waiter_await_bytes(&stream->waiter, offset);
    /* The last byte is held back until the download has succeeded, or a failed one could look whole. */
    if (progress.stage < JOB_ANALYZING && progress.total_bytes != SIZE_UNKNOWN &&
        MIN(offset + (int64_t)capacity, progress.done_bytes) >= progress.total_bytes)
        progress = waiter_await_bytes(&stream->waiter, progress.total_bytes);
    bool overran = progress.total_bytes != SIZE_UNKNOWN && progress.done_bytes > progress.total_bytes;
    if (progress.stage == JOB_FAILED || overran) return STREAM_BROKEN;
    if (offset >= progress.done_bytes) return STREAM_END;
    return track_audio_read(stream->waiter.audio, offset, buffer, &capacity, &progress.error)
               ? (int64_t)capacity
               : STREAM_BROKEN;
}

static void release_audio(void *context)
{
    AudioStream *stream = context;
    waiter_release(&stream->waiter);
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
static Progress await_range(const Waiter *waiter, const ByteRange *range)
{
    if (range->first == RANGE_OPEN) return waiter_await_bytes(waiter, INT64_MAX);
    return waiter_await_bytes(waiter, range->last == RANGE_OPEN || range->last >= FAR_END ? range->first
                                                                                          : range->last);
}

/* NULL, with the cause in *progress, if the song fails first. */
static const FileType *await_file_type(const Waiter *waiter, Progress *progress)
{
    const FileType *type = NULL;
    for (int64_t seen_bytes = 0; !type; seen_bytes = progress->done_bytes) {
        *progress = waiter_await_bytes(waiter, seen_bytes);
        if (progress->stage == JOB_FAILED || !track_audio_file_type(waiter->audio, &type, &progress->error))
            return NULL;
    }
    return type;
}

static void describe_song(const AudioStream *stream, const FileType *type, const Progress *progress)
{
    Request *request = stream->waiter.request;
    bool is_copy = *stream->original.sha256 != '\0';
    StoredTrack record = is_copy ? stream->original : track_audio_record(stream->waiter.audio);
    char *name = audio_file_name(&record.track, type->extension);
    reply_header(request, "Content-Disposition", "inline; filename=\"%s\"", name);
    free(name);
    reply_header(request, "Content-Type", "%s", type->media_type);
    reply_header(request, "Accept-Ranges", "bytes");
    reply_header(request, "Cache-Control", "private, no-cache");
    if (*progress->sha256) reply_header(request, "ETag", "\"%s\"", progress->sha256);
    if (*record.sha256) reply_header(request, "Tactus-Audio-Sha256", "%s", record.sha256);
    if (*record.recording) reply_header(request, "Tactus-Recording", "%s", record.recording);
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
static bool send_audio(Request *request, AudioStream *stream, Error *err)
{
    ByteRange range;
    Progress progress;
    const FileType *type = await_file_type(&stream->waiter, &progress);
    bool is_partial = type && wanted_range(request, &progress, &range);
    if (is_partial && progress.total_bytes == SIZE_UNKNOWN) progress = await_range(&stream->waiter, &range);
    if (!type || progress.stage == JOB_FAILED) {
        release_audio(stream);
        *err = progress.error;
        return false;
    }
    bool has_it =
        *progress.sha256 && field_lists_etag(request_header(request, "If-None-Match"), progress.sha256);
    is_partial &= !has_it;
    if (is_partial && progress.total_bytes != SIZE_UNKNOWN && !range_resolve(&range, progress.total_bytes)) {
        release_audio(stream);
        refuse_range(request, progress.total_bytes);
        return true;
    }
    describe_song(stream, type, &progress);
    int64_t size = is_partial ? describe_range(request, range, progress.total_bytes) : progress.total_bytes;
    stream->first = is_partial ? range.first : 0;
    int status = is_partial ? 206 : 200;
    reply_stream(request, has_it ? 304 : status,
                 &(BodyStream){stream, read_audio, release_audio, size, STORE_CHUNK_BYTES});
    return true;
}

static AudioStream *open_original(const Call *call, Requester *requester, Error *err)
{
    if (!call_requester(call, requester, err)) return NULL;
    TrackAudio *audio =
        jobs_open_audio(call->api->jobs, call->track_id, &call->api->default_variant, *requester, err);
    if (!audio) return NULL;
    AudioStream *stream = NEW(AudioStream);
    stream->waiter = waiter_for_audio(call, requester->priority, audio);
    return stream;
}

static bool answer_original(const Call *call, Error *err)
{
    AudioStream *stream = open_original(call, &(Requester){0}, err);
    return stream && send_audio(call->request, stream, err);
}

/* A copy is stored under its original's hash, so the original must be whole first. */
static bool answer_opus(const Call *call, Error *err)
{
    Requester requester;
    AudioStream *stream = open_original(call, &requester, err);
    if (!stream) return false;
    Progress progress = waiter_await_bytes(&stream->waiter, INT64_MAX);
    *err = progress.error;
    TrackAudio *copy = progress.stage == JOB_FAILED
                           ? NULL
                           : jobs_open_opus(call->api->jobs, stream->waiter.audio, requester, err);
    if (!copy) {
        release_audio(stream);
        return false;
    }
    stream->original = track_audio_record(stream->waiter.audio);
    waiter_release(&stream->waiter);
    stream->waiter = waiter_for_audio(call, requester.priority, copy);
    return send_audio(call->request, stream, err);
}

bool route_audio(const Call *call, Error *err)
{
    return call_with_retry(answer_original, call, err);
}

bool route_opus(const Call *call, Error *err)
{
    return call_with_retry(answer_opus, call, err);
}
