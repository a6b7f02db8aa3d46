/* json_writer.h: JSON written straight to a stream. For long lists of numbers, where a jansson tree would
 * take twenty times the memory and ten times as long; other JSON uses jansson. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    bool follows_value; /* a comma is due */
} JsonWriter;

/* `key` is a literal that needs no escaping, or NULL inside an array. */
void json_write_open(JsonWriter *writer, const char *key, char bracket);
void json_write_close(JsonWriter *writer, char bracket);
/* NULL is written as null, and invalid UTF-8 as U+FFFD. */
void json_write_text(JsonWriter *writer, const char *key, const char *text);
void json_write_bool(JsonWriter *writer, const char *key, bool value);
void json_write_int(JsonWriter *writer, const char *key, long long number);
/* With at most `decimals` (1 to 6) digits after the point. */
void json_write_real(JsonWriter *writer, const char *key, double number, int decimals);
void json_write_floats(JsonWriter *writer, const char *key, const float *numbers, size_t count, int decimals);
