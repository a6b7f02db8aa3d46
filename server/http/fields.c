#include "server/http/fields.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/maths.h"

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* RANGE_OPEN if there are no digits. A number too large to hold is as good as the largest. */
static int64_t take_number(const char **text)
{
    if (!isdigit((unsigned char)**text)) return RANGE_OPEN;
    char *end = NULL;
    int64_t number = strtoll(*text, &end, 10);
    *text = end;
    return number;
}

bool field_parse_range(const char *value, ByteRange *out)
{
    static const char unit[] = "bytes=";
    if (!value || strncasecmp(value, unit, strlen(unit)) != 0) return false;
    const char *next = skip_spaces(value + strlen(unit));
    out->first = take_number(&next);
    if (*next++ != '-') return false;
    out->last = take_number(&next);
    if (*skip_spaces(next)) return false;
    return out->last == RANGE_OPEN ? out->first != RANGE_OPEN : out->first <= out->last;
}

bool range_resolve(ByteRange *range, int64_t size)
{
    if (range->first == RANGE_OPEN)
        *range = (ByteRange){MAX(size - range->last, 0), size - 1};
    else if (range->last == RANGE_OPEN || range->last >= size)
        range->last = size - 1;
    return range->first <= range->last;
}

bool field_lists_etag(const char *value, const char *tag)
{
    if (!value) return false;
    if (*skip_spaces(value) == '*') return true;
    size_t length = strlen(tag);
    for (const char *quote = strchr(value, '"'); quote; quote = strchr(quote + 1, '"'))
        if (strncmp(quote + 1, tag, length) == 0 && quote[1 + length] == '"') return true;
    return false;
}

bool field_accepts_gzip(const char *value)
{
    const char *coding = value ? strcasestr(value, "gzip") : NULL;
    if (!coding) return false;
    const char *next = skip_spaces(coding + strlen("gzip"));
    if (*next != ';') return *next == ',' || !*next;
    /* A weight of zero is a refusal. */
    size_t length = strcspn(next, ",");
    return strcspn(next, "123456789") < length;
}

bool field_bearer_token(const char *value, char *token, size_t size)
{
    static const char scheme[] = "Bearer ";
    if (!value || strncasecmp(value, scheme, strlen(scheme)) != 0) return false;
    const char *start = skip_spaces(value + strlen(scheme));
    snprintf(token, size, "%.*s", (int)strcspn(start, " \t\r"), start);
    return *token != '\0';
}

int64_t field_length(const char *value)
{
    return value ? take_number(&value) : -1;
}
