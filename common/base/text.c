#include "common/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "common/base/maths.h"

static const char replacement_character[] = "\xEF\xBF\xBD";

char *text_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return memory_require(length < 0 ? NULL : text);
}

char *text_duplicate(const char *text)
{
    return memory_require(strdup(text ? text : ""));
}

void text_copy(char *to, size_t size, const char *from)
{
    size_t used = 0;
    for (size_t left = from ? strlen(from) : 0; left > 0;) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t taken =
            utf8proc_iterate((const utf8proc_uint8_t *)from, (utf8proc_ssize_t)left, &character);
        size_t written = taken > 0 ? (size_t)taken : sizeof replacement_character - 1;
        if (used + written >= size) break;
        memmove(to + used, taken > 0 ? from : replacement_character, written);
        used += written;
        size_t step = taken > 0 ? (size_t)taken : 1;
        from += step;
        left -= step;
    }
    to[used] = '\0';
}

char *text_valid(const char *text)
{
    size_t size = (text ? strlen(text) : 0) * (sizeof replacement_character - 1) + 1;
    char *valid = memory_alloc(size, 1);
    text_copy(valid, size, text);
    return valid;
}

char *text_fold(const char *text)
{
    char *valid = text_valid(text);
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)valid, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
    free(valid);
    return memory_require(folded);
}

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

TextList text_split(const char *text, const char *separators)
{
    TextList pieces = {0};
    while (*text) {
        const char *start = text, *end = text + strcspn(text, separators);
        text = *end ? end + 1 : end;
        while (start < end && isspace((unsigned char)*start)) start++;
        while (start < end && isspace((unsigned char)end[-1])) end--;
        if (start < end) LIST_PUSH(&pieces, memory_require(strndup(start, (size_t)(end - start))));
    }
    return pieces;
}

char *text_join(const char *const *pieces, size_t count, const char *separator)
{
    LIST(char) text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0) LIST_APPEND(&text, separator, strlen(separator));
        LIST_APPEND(&text, pieces[i], strlen(pieces[i]));
    }
    LIST_PUSH(&text, '\0');
    return text.items;
}

void text_list_release(TextList *list)
{
    LIST_EACH(text, list) free(*text);
    LIST_RELEASE(list);
}

bool text_to_number(const char *text, double *out)
{
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number)) return false;
    *out = number;
    return true;
}

bool text_to_count(const char *text, int64_t *out)
{
    enum { MOST_DIGITS = 18 };
    size_t digits = strspn(text, "0123456789");
    *out = strtoll(text, NULL, 10);
    return digits > 0 && digits <= MOST_DIGITS && !text[digits];
}

int text_choice_index(const char *choices, const char *word)
{
    char choice[64];
    for (int index = 0; text_choice_word(choices, index, choice, sizeof choice); index++)
        if (strcasecmp(choice, word) == 0) return index;
    return -1;
}

bool text_choice_word(const char *choices, int index, char *to, size_t size)
{
    for (; index > 0; index--) {
        choices = strchr(choices, '|');
        if (!choices) return false;
        choices++;
    }
    snprintf(to, size, "%.*s", (int)strcspn(choices, "|"), choices);
    return index == 0;
}

int text_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST || b_length > LONGEST) return text_equal(a, b) ? 0 : LONGEST;
    int rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (int)(i + j);
                continue;
            }
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}
