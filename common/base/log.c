#include "common/base/log.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "common/base/clock.h"
#include "common/base/text.h"

enum { LONGEST_VALUE = 1024 };

static const char *const level_names[] = {"debug", "info", "warn", "error"};
static LogLevel lowest_level = LOG_LEVEL_INFO;
static bool json_lines;

void log_configure(LogLevel lowest, bool as_json)
{
    lowest_level = lowest;
    json_lines = as_json;
}

bool log_enabled(LogLevel level)
{
    return level >= lowest_level;
}

static void write_quoted(FILE *line, const char *text)
{
    char valid[LONGEST_VALUE];
    text_copy(valid, sizeof valid, text);
    json_t *string = json_string(valid);
    json_dumpf(string, line, JSON_ENCODE_ANY);
    json_decref(string);
}

static void write_plain(FILE *line, const char *text)
{
    char valid[LONGEST_VALUE];
    text_copy(valid, sizeof valid, text);
    for (const char *c = valid; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            fprintf(line, "\\x%02x", *c);
        else
            fputc(*c, line);
    }
}

static void write_head(FILE *line, LogLevel level, const char *message)
{
    int64_t now_us = clock_wall_us();
    time_t seconds = now_us / US_PER_SECOND;
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%FT%T", gmtime_r(&seconds, &parts));
    int milliseconds = (int)(now_us % US_PER_SECOND / US_PER_MS);
    fprintf(line, json_lines ? "{\"time\":\"%s.%03dZ\",\"level\":\"%s\",\"message\":" : "%s.%03dZ %-5s ",
            date, milliseconds, level_names[level]);
    (json_lines ? write_quoted : write_plain)(line, message);
}

void log_fields(LogLevel level, const char *message, ...)
{
    if (!log_enabled(level)) return;
    char *text = NULL;
    size_t size = 0;
    FILE *line = memory_require(open_memstream(&text, &size));
    write_head(line, level, message);
    va_list fields;
    va_start(fields, message);
    for (const char *key; (key = va_arg(fields, const char *));) {
        fprintf(line, json_lines ? ",\"%s\":" : " %s=", key);
        write_quoted(line, va_arg(fields, const char *));
    }
    va_end(fields);
    fputs(json_lines ? "}\n" : "\n", line);
    fclose(line);
    fwrite(text, 1, size, stderr); /* in one piece, so that threads' lines do not mix */
    free(text);
}

void log_format(LogLevel level, const char *format, ...)
{
    if (!log_enabled(level)) return;
    char message[LONGEST_VALUE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    log_fields(level, message, NULL);
}
