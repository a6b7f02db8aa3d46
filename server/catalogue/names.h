/* names.h: each title, artist, album and genre of a listing once, so that songs are sorted and searched by
 * numbers. A name is known by its place here. */
#pragma once

#include <obstack.h>

#include "common/base/list.h"
#include "server/catalogue/key_map.h"

enum { NO_NAME = 0, MOST_SOUGHT_WORDS = 31 };

typedef struct {
    const char *text;
    const char *words; /* folded, each after a space */
    uint64_t key;      /* equal for names that differ only in case, accents and punctuation */
    uint32_t rank;     /* in alphabetical order, once names_rank has run */
} Name;

typedef struct {
    LIST(Name) all;
    /* For every word of every name: its first eight bytes, and that name. A search reads little else. */
    LIST(uint64_t) openings;
    LIST(uint32_t) opened_names;
    KeyMap by_text;
    struct obstack texts;
} Names;

void names_init(Names *names);
void names_release(Names *names);

/* Copies the text, unless it is there. "" is NO_NAME. */
uint32_t names_add(Names *names, const char *text);
/* Any other text that is to last as long as the names. */
const char *names_keep(Names *names, const char *text);
void names_rank(Names *names);

uint64_t name_key(const char *text);
/* Appends the words by which a text is sought. */
void names_add_sought(TextList *words, const char *text);

/* For each name, a bit for each of the words that begins one of its own. NULL when there are no words. The
 * caller frees it. */
uint32_t *names_find_words(const Names *names, const TextList *words);
