/* error.h: a failure as a code for programs and a message for people. */
#pragma once

#include <stdbool.h>

/* The names are public: they end the `type` of the API's problem replies. */
#define ERROR_CODES(X)                    \
    X(ERROR_NONE, "none")                 \
    X(ERROR_USAGE, "usage")               \
    X(ERROR_INVALID, "invalid")           \
    X(ERROR_NOT_FOUND, "not-found")       \
    X(ERROR_UNAUTHORIZED, "unauthorized") \
    X(ERROR_FORBIDDEN, "forbidden")       \
    X(ERROR_CONFLICT, "conflict")         \
    X(ERROR_REFUSED, "refused")           \
    X(ERROR_NOT_AUDIO, "not-audio")       \
    X(ERROR_NEEDS_SEEK, "needs-seek")     \
    X(ERROR_TOO_LARGE, "too-large")       \
    X(ERROR_NO_SPACE, "no-space")         \
    X(ERROR_IO, "io")                     \
    X(ERROR_NETWORK, "network")           \
    X(ERROR_WRONG_PIN, "wrong-pin")       \
    X(ERROR_STALLED, "stalled")           \
    X(ERROR_TRUNCATED, "truncated")       \
    X(ERROR_UPSTREAM, "upstream")         \
    X(ERROR_UNAVAILABLE, "unavailable")   \
    X(ERROR_TOOL_MISSING, "tool-missing") \
    X(ERROR_RATE_LIMITED, "rate-limited") \
    X(ERROR_BUSY, "busy")                 \
    X(ERROR_CANCELLED, "cancelled")       \
    X(ERROR_TIMEOUT, "timeout")           \
    X(ERROR_CRASHED, "crashed")           \
    X(ERROR_VERSION, "version")           \
    X(ERROR_DAMAGED, "damaged")           \
    X(ERROR_DEVICE, "device")             \
    X(ERROR_INTERNAL, "internal")

#define ERROR_ENUMERATOR(code, name) code,
typedef enum { ERROR_CODES(ERROR_ENUMERATOR) ERROR_CODE_COUNT } ErrorCode;
#undef ERROR_ENUMERATOR

typedef struct {
    ErrorCode code;
    char msg[512]; /* valid UTF-8 */
} Error;

/* Everywhere, `err` may be NULL when the cause is not wanted, and err->msg may be an argument. */
void error_fill(Error *err, ErrorCode code, const char *format, ...) __attribute__((format(printf, 3, 4)));
void error_fill_errno(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Inline, so that compilers and analysers see that the setters below are false. */
static inline bool error_false(void)
{
    return false;
}

/* Both are false, for `return error_set(...)`. The second appends errno's text and takes its code from it. */
#define error_set(...) (error_fill(__VA_ARGS__), error_false())
#define error_set_errno(...) (error_fill_errno(__VA_ARGS__), error_false())

/* Says what was being done: "reading a.mp3: no audio stream". */
void error_prefix(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *error_code_name(ErrorCode code);
/* ERROR_INTERNAL for a name that is not known. */
ErrorCode error_code_from_name(const char *name);

/* Prints "program: message" on stderr and returns the exit status: 2 for ERROR_USAGE, else 1. */
int error_report(const Error *err);
