#include "server/http/internal.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/http/fields.h"

enum { LONGEST_HEADER_BYTES = 512, BUSY_RETRY_S = 5 };

void reply_header(Request *request, const char *name, const char *format, ...)
{
    char value[LONGEST_HEADER_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    LIST_PUSH(&request->headers, (Header){name, text_duplicate(value)});
}

static void send_response(Request *request, int status, struct MHD_Response *response)
{
    memory_require(response);
    LIST_EACH(header, &request->headers) MHD_add_response_header(response, header->name, header->value);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (MHD_queue_response(request->connection, (unsigned)status, response) == MHD_YES)
        request->summary.status = status;
    request->summary.duration_us = clock_now_us() - request->started_us;
    MHD_destroy_response(response);
}

void reply_empty(Request *request, int status)
{
    send_response(request, status, MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

static bool wants_gzip(Request *request, const Content *content)
{
    if (!content_is_compressible(content)) return false;
    reply_header(request, "Vary", "Accept-Encoding");
    return field_accepts_gzip(request_header(request, "Accept-Encoding"));
}

/* Takes over the reference, which keeps the bytes alive while they are sent. */
static void send_content(Request *request, int status, Content *content, bool as_gzip)
{
    request->content = content;
    size_t size = content->size;
    const void *bytes = as_gzip ? content_gzip(content, &size) : content->bytes;
    if (as_gzip) reply_header(request, "Content-Encoding", "gzip");
    reply_header(request, "Content-Type", "%s", content->media_type);
    send_response(request, status,
                  MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT));
}

void reply_content(Request *request, Content *content)
{
    bool as_gzip = wants_gzip(request, content);
    /* Weak, as one tag stands for both encodings. */
    reply_header(request, "ETag", "%s\"%s\"", as_gzip ? "W/" : "", content->etag);
    reply_header(request, "Cache-Control", "private, no-cache");
    if (*content->audio_sha256) reply_header(request, "Tactus-Audio-Sha256", "%s", content->audio_sha256);
    if (*content->recording) reply_header(request, "Tactus-Recording", "%s", content->recording);
    bool has_it = field_lists_etag(request_header(request, "If-None-Match"), content->etag);
    send_content(request, has_it ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, content_retain(content), as_gzip);
}

void reply_string(Request *request, int status, char *text, const char *media_type)
{
    Content *content = content_adopt(text, strlen(text), media_type);
    reply_header(request, "Cache-Control", "no-store");
    send_content(request, status, content, wants_gzip(request, content));
}

static char *take_json_text(json_t *value)
{
    char *text = memory_require(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(10)));
    json_decref(value);
    return text;
}

void reply_json(Request *request, int status, json_t *value)
{
    reply_string(request, status, take_json_text(value), "application/json");
}

static int status_for(ErrorCode code)
{
    switch (code) {
    case ERROR_INVALID: return 400;
    case ERROR_UNAUTHORIZED: return 401;
    case ERROR_FORBIDDEN: return 403;
    case ERROR_NOT_FOUND: return 404;
    case ERROR_CONFLICT: return 409;
    case ERROR_TOO_LARGE: return 413;
    case ERROR_REFUSED:
    case ERROR_NOT_AUDIO:
    case ERROR_CRASHED: return 422;
    case ERROR_RATE_LIMITED:
    case ERROR_BUSY: return 429;
    case ERROR_NETWORK:
    case ERROR_TRUNCATED:
    case ERROR_UPSTREAM: return 502;
    case ERROR_UNAVAILABLE:
    case ERROR_TOOL_MISSING:
    case ERROR_CANCELLED: return 503;
    case ERROR_STALLED:
    case ERROR_TIMEOUT: return 504;
    case ERROR_NO_SPACE: return 507;
    default: return 500;
    }
}

static json_t *problem_with_status(const Error *err, int status)
{
    bool is_public = status != 500 || err->code == ERROR_IO || err->code == ERROR_DAMAGED;
    return json_pack("{ss+, ss, si, ss}", "type",
                     "urn:tactus:", error_code_name(is_public ? err->code : ERROR_INTERNAL), "title",
                     MHD_get_reason_phrase_for((unsigned)status), "status", status, "detail", err->msg);
}

json_t *problem_to_json(const Error *err)
{
    return problem_with_status(err, status_for(err->code));
}

void reply_problem_as(Request *request, int status, const Error *err)
{
    request->summary.problem = *err;
    if (err->code == ERROR_BUSY) reply_header(request, "Retry-After", "%d", BUSY_RETRY_S);
    if (err->code == ERROR_UNAUTHORIZED) reply_header(request, "WWW-Authenticate", "Bearer");
    if (request->problem_writer)
        reply_json(request, status, request->problem_writer(err, status));
    else
        reply_string(request, status, take_json_text(problem_with_status(err, status)),
                     "application/problem+json");
}

void request_shape_problems(Request *request, ProblemWriter *writer)
{
    request->problem_writer = writer;
}

void reply_problem(Request *request, const Error *err)
{
    reply_problem_as(request, status_for(err->code), err);
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t capacity)
{
    Request *request = context;
    int64_t size = request->stream.read(request->stream.context, (int64_t)position, buffer, capacity);
    request_restart_timeout(request);
    if (size == STREAM_END) return MHD_CONTENT_READER_END_OF_STREAM;
    return size == STREAM_BROKEN ? MHD_CONTENT_READER_END_WITH_ERROR : size;
}

void reply_stream(Request *request, int status, const BodyStream *stream)
{
    request->stream = *stream;
    reply_header(request, "X-Accel-Buffering", "no"); /* or nginx would hold the bytes back */
    uint64_t size = stream->size < 0 ? MHD_SIZE_UNKNOWN : (uint64_t)stream->size;
    send_response(request, status,
                  MHD_create_response_from_callback(size, stream->buffer_bytes, read_stream, request, NULL));
}
