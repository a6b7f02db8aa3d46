/* format.h: figures as players read them. Nothing here allocates. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Prints into an array, cutting off what does not fit. */
#define FORMAT(array, ...) format_into(array, sizeof(array), __VA_ARGS__)
/* The same, after the text that is there. */
#define FORMAT_MORE(array, ...) \
    format_into((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)
void format_into(char *to, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Of ASCII letters, for captions. */
void format_capitals(char *text);

/* Returned by value, so that format_score(n).text can be an argument. */
typedef struct {
    char text[32];
} Figure;

Figure format_score(int64_t score);                   /* 1,234,560 */
Figure format_count(int64_t count, const char *noun); /* 1 song, or 1,200 songs */
Figure format_duration(double seconds);               /* 3:07, or 1:02:03 */
Figure format_bytes(double bytes);                    /* 840 kB, or 3.2 MB */
Figure format_percent(float share);                   /* 97.3%; only a whole share reads 100% */
Figure format_offset(int milliseconds);               /* +15 ms */
Figure format_age(int64_t seconds);                   /* 3 days ago */
