#include "client/ui/format.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/maths.h"

enum { MINUTE_S = 60, HOUR_S = 3600, DAY_S = 86400 };

void format_into(char *to, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to, size, format, arguments);
    va_end(arguments);
}

void format_capitals(char *text)
{
    for (; *text; text++) *text = (char)toupper((unsigned char)*text);
}

Figure format_score(int64_t score)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRId64, score);
    Figure figure = {0};
    char *to = figure.text;
    for (int i = 0; i < count; i++) {
        *to++ = digits[i];
        if (digits[i] != '-' && i + 1 < count && (count - 1 - i) % 3 == 0) *to++ = ',';
    }
    return figure;
}

Figure format_count(int64_t count, const char *noun)
{
    Figure figure = format_score(count);
    FORMAT_MORE(figure.text, " %s%s", noun, count == 1 ? "" : "s");
    return figure;
}

Figure format_duration(double seconds)
{
    int whole = (int)CLAMP(seconds, 0, INT32_MAX);
    Figure figure;
    if (whole >= HOUR_S)
        FORMAT(figure.text, "%d:%02d:%02d", whole / HOUR_S, whole % HOUR_S / MINUTE_S, whole % MINUTE_S);
    else
        FORMAT(figure.text, "%d:%02d", whole / MINUTE_S, whole % MINUTE_S);
    return figure;
}

Figure format_bytes(double bytes)
{
    Figure figure;
    if (bytes < 999500)
        FORMAT(figure.text, "%.0f kB", bytes / 1e3);
    else
        FORMAT(figure.text, "%.1f MB", bytes / 1e6);
    return figure;
}

Figure format_percent(float share)
{
    Figure figure = {"100%"};
    if (share < 1) FORMAT(figure.text, "%.1f%%", MIN(share * 100.0, 99.9));
    return figure;
}

Figure format_offset(int milliseconds)
{
    Figure figure = {"0 ms"};
    if (milliseconds != 0) FORMAT(figure.text, "%+d ms", milliseconds);
    return figure;
}

Figure format_age(int64_t seconds)
{
    Figure figure = {"just now"};
    if (seconds >= (int64_t)2 * DAY_S)
        FORMAT(figure.text, "%" PRId64 " days ago", seconds / DAY_S);
    else if (seconds >= HOUR_S)
        FORMAT(figure.text, "%" PRId64 " h ago", seconds / HOUR_S);
    else if (seconds >= MINUTE_S)
        FORMAT(figure.text, "%" PRId64 " min ago", seconds / MINUTE_S);
    return figure;
}
