#include "server/http/internal.h"

#include <poll.h>

#include "common/base/text.h"

const char *request_method(const Request *request)
{
    return request->method;
}

const char *request_path(const Request *request)
{
    return request->path;
}

const char *request_header(const Request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_parameter(const Request *request, const char *name)
{
    const char *value = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return value && *value ? value : NULL;
}

typedef struct {
    const char *name;
    ArgumentList values;
} Gathering;

static enum MHD_Result gather(void *context, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    Gathering *gathering = context;
    if (value && *value && strcasecmp(name, gathering->name) == 0) LIST_PUSH(&gathering->values, value);
    return MHD_YES;
}

ArgumentList request_parameters(const Request *request, const char *name)
{
    Gathering gathering = {.name = name};
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, gather, &gathering);
    return gathering.values;
}

bool request_number(const Request *request, const char *name, double min, double max, double *out, Error *err)
{
    const char *text = request_parameter(request, name);
    return !text || (text_to_number(text, out) && *out >= min && *out <= max) ||
           error_set(err, ERROR_INVALID, "%s must be a number from %g to %g", name, min, max);
}

bool request_whole_number(const Request *request, const char *name, int64_t min, int64_t max, int64_t *out,
                          Error *err)
{
    const char *text = request_parameter(request, name);
    if (!text || (text_to_count(text, out) && *out >= min && *out <= max)) return true;
    if (max == INT64_MAX)
        return error_set(err, ERROR_INVALID, "%s must be a number from an earlier reply", name);
    return error_set(err, ERROR_INVALID, "%s must be a whole number from %lld to %lld", name, (long long)min,
                     (long long)max);
}

bool request_choice(const Request *request, const char *name, const char *const *words, int count, int *out,
                    Error *err)
{
    const char *word = request_parameter(request, name);
    for (int i = 0; word && i < count; i++) {
        *out = i;
        if (strcasecmp(word, words[i]) == 0) return true;
    }
    if (!word) return true;
    error_fill(err, ERROR_INVALID, "%s must be %s", name, words[0]);
    for (int i = 1; i < count; i++)
        error_fill(err, ERROR_INVALID, "%s%s%s", err->msg, i + 1 < count ? ", " : " or ", words[i]);
    return false;
}

typedef struct {
    const char *known;
    Error *err;
    bool ok;
} Check;

static enum MHD_Result check(void *context, enum MHD_ValueKind kind, const char *name, size_t name_size,
                             const char *value, size_t value_size)
{
    (void)kind;
    Check *state = context;
    /* Browsers' libraries add "_" to get past caches. */
    if (name_size == 0 || text_equal(name, "_")) return MHD_YES;
    if (strlen(name) != name_size || text_choice_index(state->known, name) < 0)
        state->ok = error_set(state->err, ERROR_INVALID, "unknown parameter \"%.40s\"; this call takes %s",
                              name, state->known);
    else if (value && strlen(value) != value_size)
        state->ok = error_set(state->err, ERROR_INVALID, "%s holds a NUL character", name);
    return state->ok ? MHD_YES : MHD_NO;
}

bool request_check_parameters(const Request *request, const char *known, Error *err)
{
    Check state = {.known = known, .err = err, .ok = true};
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, check, &state);
    return state.ok;
}

bool request_is_abandoned(const Request *request)
{
    return poll(&(struct pollfd){.fd = request->entry->fd, .events = POLLRDHUP}, 1, 0) > 0;
}

void request_restart_timeout(const Request *request)
{
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, request->timeout_s);
}

void request_receive(Request *request, const BodyReceiver *receiver)
{
    request->receiver = *receiver;
}

void request_label(Request *request, const char *route, const char *track_id)
{
    request->summary.route = route;
    text_copy(request->summary.track_id, sizeof request->summary.track_id, track_id);
}

bool request_know_caller(Request *request, const char *name, int64_t token_id, Error *err)
{
    text_copy(request->summary.caller, sizeof request->summary.caller, name);
    request->summary.token_id = token_id;
    ShareVerdict verdict = connections_assign(request->connections, request->entry, token_id);
    request->summary.ended_idle_connection = verdict == SHARE_MADE_ROOM;
    if (verdict != SHARE_IS_FULL) return true;
    reply_header(request, "Connection", "close");
    return error_set(err, ERROR_BUSY, "this token has its share of connections (limit.connections)");
}

void request_free(Request *request)
{
    if (request->receiver.release) request->receiver.release(request->receiver.context);
    if (request->stream.release) request->stream.release(request->stream.context);
    content_release(request->content);
    LIST_EACH(header, &request->headers) free(header->value);
    LIST_RELEASE(&request->headers);
    free(request);
}
