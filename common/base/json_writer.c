#include "common/base/json_writer.h"

#include <jansson.h>
#include <math.h>

#include "common/base/text.h"

static void begin_value(JsonWriter *writer, const char *key)
{
    if (writer->follows_value) fputc_unlocked(',', writer->out);
    writer->follows_value = true;
    if (!key) return;
    fputc_unlocked('"', writer->out);
    fputs_unlocked(key, writer->out);
    fputs_unlocked("\":", writer->out);
}

void json_write_open(JsonWriter *writer, const char *key, char bracket)
{
    begin_value(writer, key);
    fputc_unlocked(bracket, writer->out);
    writer->follows_value = false;
}

void json_write_close(JsonWriter *writer, char bracket)
{
    fputc_unlocked(bracket, writer->out);
    writer->follows_value = true;
}

void json_write_text(JsonWriter *writer, const char *key, const char *text)
{
    begin_value(writer, key);
    json_t *value = text ? json_string(text) : json_null();
    if (!value) {
        char *valid = text_valid(text);
        value = json_string(valid);
        free(valid);
    }
    json_dumpf(value, writer->out, JSON_ENCODE_ANY);
    json_decref(value);
}

void json_write_bool(JsonWriter *writer, const char *key, bool value)
{
    begin_value(writer, key);
    fputs(value ? "true" : "false", writer->out);
}

void json_write_int(JsonWriter *writer, const char *key, long long number)
{
    begin_value(writer, key);
    fprintf(writer->out, "%lld", number);
}

/* By integer arithmetic: printf's exact conversion would be most of the cost of writing a timeline. */
void json_write_real(JsonWriter *writer, const char *key, double number, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    begin_value(writer, key);
    long long units = fabs(number) < 1e12 ? llround(fabs(number) * scales[decimals]) : 0;
    bool negative = number < 0 && units > 0;
    for (; decimals > 1 && units % 10 == 0; decimals--) units /= 10;
    char digits[24], *first = digits + sizeof digits;
    for (int place = 0; place <= decimals || units > 0; place++, units /= 10) {
        if (place == decimals) *--first = '.';
        *--first = (char)('0' + units % 10);
    }
    if (negative) *--first = '-';
    fwrite_unlocked(first, 1, (size_t)(digits + sizeof digits - first), writer->out);
}

void json_write_floats(JsonWriter *writer, const char *key, const float *numbers, size_t count, int decimals)
{
    json_write_open(writer, key, '[');
    for (size_t i = 0; i < count; i++) json_write_real(writer, NULL, numbers[i], decimals);
    json_write_close(writer, ']');
}
