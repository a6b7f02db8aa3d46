/* log.h: one line on stderr for each event, from any thread. Never pass a secret. */
#pragma once

#include <stdbool.h>

typedef enum { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARN, LOG_LEVEL_ERROR } LogLevel;

/* Before other threads start; settings_load calls it. */
void log_configure(LogLevel lowest, bool as_json);
bool log_enabled(LogLevel level);

/* After the message come key and value strings in turn, then NULL. Control characters are escaped, so
 * a title cannot forge a line. */
void log_fields(LogLevel level, const char *message, ...) __attribute__((sentinel));
void log_format(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_debug(...) log_format(LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_format(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warn(...) log_format(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_error(...) log_format(LOG_LEVEL_ERROR, __VA_ARGS__)
