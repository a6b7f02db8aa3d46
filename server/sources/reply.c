#include "server/sources/reply.h"

#include "common/base/text.h"

static const double largest_number = 1e15;

json_t *reply_parse(const ByteList *body, Error *err)
{
    char *raw = text_format("%.*s", (int)body->count, body->items ? (const char *)body->items : "");
    char *text = text_valid(raw);
    json_t *reply = json_loads(text, 0, NULL);
    if (!json_is_object(reply)) {
        bool is_page = text[strspn(text, " \t\r\n")] == '<';
        error_fill(err, ERROR_UPSTREAM,
                   is_page ? "it sent a web page where JSON was expected"
                           : "its reply is not the JSON that was expected");
        json_decref(reply);
        reply = NULL;
    }
    free(text);
    free(raw);
    return reply;
}

const char *reply_text(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    const char *text = json_string_value(json_is_array(value) ? json_array_get(value, 0) : value);
    return text ? text : "";
}

static double plausible(double number)
{
    return number > 0 && number < largest_number ? number : 0;
}

double reply_number(const json_t *object, const char *key)
{
    double number = json_number_value(json_object_get(object, key));
    text_to_number(reply_text(object, key), &number);
    return plausible(number);
}

double reply_seconds(const json_t *object, const char *key)
{
    const char *text = reply_text(object, key);
    if (!strchr(text, ':')) return reply_number(object, key);
    double seconds = 0;
    for (char *end = NULL;; text = end + 1) {
        seconds = seconds * 60 + strtod(text, &end);
        if (*end != ':') return *end ? 0 : plausible(seconds);
    }
}

bool reply_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key)) || text_equal(reply_text(object, key), "true");
}

void reply_read_page(const json_t *entries, bool (*read)(const json_t *entry, Track *out), SourcePage *out)
{
    for (size_t i = 0; i < json_array_size(entries) && i < SOURCE_PAGE_TRACKS; i++) {
        Track track;
        if (read(json_array_get(entries, i), &track)) LIST_PUSH(&out->tracks, track);
    }
    out->has_more = json_array_size(entries) >= SOURCE_PAGE_TRACKS;
}
