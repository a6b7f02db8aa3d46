#include "common/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

#define ERROR_NAME(code, name) name,
static const char *const code_names[] = {ERROR_CODES(ERROR_NAME)};

/* Longer than Error.msg, so that text_copy makes the cut, between characters. */
typedef char Draft[sizeof(Error) + 8];

void error_fill(Error *err, ErrorCode code, const char *format, ...)
{
    if (!err) return;
    Draft draft;
    va_list args;
    va_start(args, format);
    vsnprintf(draft, sizeof draft, format, args);
    va_end(args);
    err->code = code;
    text_copy(err->msg, sizeof err->msg, draft);
}

static ErrorCode code_for_errno(int number)
{
    switch (number) {
    case ENOENT: return ERROR_NOT_FOUND;
    case ENOSPC:
    case EDQUOT: return ERROR_NO_SPACE;
    default: return ERROR_IO;
    }
}

void error_fill_errno(Error *err, const char *format, ...)
{
    int number = errno;
    Draft draft;
    va_list args;
    va_start(args, format);
    vsnprintf(draft, sizeof draft, format, args);
    va_end(args);
    errno = number;
    error_fill(err, code_for_errno(number), "%s: %s", draft, strerror(number));
}

void error_prefix(Error *err, const char *format, ...)
{
    if (!err) return;
    Draft draft;
    va_list args;
    va_start(args, format);
    vsnprintf(draft, sizeof draft, format, args);
    va_end(args);
    /* A long title or path must not push the cause out of the message. */
    char context[sizeof err->msg / 2];
    text_copy(context, sizeof context, draft);
    error_fill(err, err->code, "%s: %s", context, err->msg);
}

const char *error_code_name(ErrorCode code)
{
    return code_names[code];
}

ErrorCode error_code_from_name(const char *name)
{
    for (int code = 0; code < ERROR_CODE_COUNT; code++)
        if (text_equal(name, code_names[code])) return (ErrorCode)code;
    return ERROR_INTERNAL;
}

int error_report(const Error *err)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, err->msg);
    return err->code == ERROR_USAGE ? 2 : 1;
}
