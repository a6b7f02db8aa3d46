/* text.h: UTF-8 strings. The caller frees every returned `char *`; none is NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/list.h"

char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* NULL gives "". */
char *text_duplicate(const char *text) __attribute__((returns_nonnull));

/* Copies what fits, cutting between characters; each invalid byte becomes U+FFFD. NULL gives "". */
void text_copy(char *to, size_t size, const char *from);
/* The whole text, each invalid byte as U+FFFD. */
char *text_valid(const char *text);
/* For matching: lower case, without accents, with compatibility forms made plain. */
char *text_fold(const char *text);

/* NULL equals nothing. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Splits at any of `separators`, trims spaces from each piece and drops empty pieces. */
TextList text_split(const char *text, const char *separators);
char *text_join(const char *const *pieces, size_t count, const char *separator);
void text_list_release(TextList *list);

/* The whole text must be one finite number. */
bool text_to_number(const char *text, double *out);
/* The whole text must be digits, and no more than 18. */
bool text_to_count(const char *text, int64_t *out);
/* The place of `word` in "a|b|c", ignoring case, or -1. */
int text_choice_index(const char *choices, const char *word);
/* Copies the word at `index` of "a|b|c"; false past the last one. */
bool text_choice_word(const char *choices, int index, char *to, size_t size);

/* Bytes to insert, delete, replace or swap with a neighbour to turn one word into the other. Words longer
 * than 63 bytes are that far apart unless equal. */
int text_distance(const char *a, const char *b);
