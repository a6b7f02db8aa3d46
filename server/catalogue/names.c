#include "server/catalogue/names.h"

#include "common/base/maths.h"
#include "server/ranking/words.h"

enum { TEXT_CHUNK_BYTES = 512 << 10 }; /* large enough to go back to the system when freed */

void names_init(Names *names)
{
    *names = (Names){0};
    obstack_specify_allocation(&names->texts, TEXT_CHUNK_BYTES, 1, malloc, free);
    LIST_PUSH(&names->all, (Name){.text = "", .words = ""});
    key_map_put(&names->by_text, key_of_text(0, ""), NO_NAME);
}

void names_release(Names *names)
{
    LIST_RELEASE(&names->all);
    LIST_RELEASE(&names->openings);
    LIST_RELEASE(&names->opened_names);
    key_map_release(&names->by_text);
    obstack_free(&names->texts, NULL);
}

const char *names_keep(Names *names, const char *text)
{
    return obstack_copy0(&names->texts, text, (int)strlen(text));
}

/* A name with no words, such as "!!!", goes by its signs. */
void names_add_sought(TextList *words, const char *text)
{
    size_t before = words->count;
    words_add(words, text, WORDS_PLAIN);
    text += strspn(text, " ");
    if (words->count == before && *text) LIST_PUSH(words, text_duplicate(text));
}

static uint64_t key_of_words(const TextList *words)
{
    char *joined = words_join(words, "");
    uint64_t key = key_of_text(0, joined);
    free(joined);
    return key;
}

uint64_t name_key(const char *text)
{
    TextList words = {0};
    names_add_sought(&words, text);
    uint64_t key = key_of_words(&words);
    text_list_release(&words);
    return key;
}

static uint64_t opening_of(const char *text)
{
    uint64_t opening = 0;
    memcpy(&opening, text, strnlen(text, sizeof opening));
    return opening;
}

uint32_t names_add(Names *names, const char *text)
{
    uint64_t text_key = key_of_text(0, text);
    uint32_t place = key_map_get(&names->by_text, text_key);
    if (place != NOWHERE) return place;
    TextList words = {0};
    names_add_sought(&words, text);
    Name name = {.text = names_keep(names, text), .key = key_of_words(&words)};
    if (strpbrk(text, "/.-$!*")) words_add(&words, text, WORDS_JOINED);
    if (strchr(text, '\'') || strstr(text, "’")) words_add(&words, text, WORDS_APART);
    char *joined = words_join(&words, " "), *spaced = text_format(" %s", joined);
    name.words = names_keep(names, spaced);
    for (const char *space = spaced; (space = strchr(space, ' '));) {
        LIST_PUSH(&names->openings, opening_of(++space));
        LIST_PUSH(&names->opened_names, (uint32_t)names->all.count);
    }
    free(spaced);
    free(joined);
    text_list_release(&words);
    key_map_put(&names->by_text, text_key, (uint32_t)names->all.count);
    LIST_PUSH(&names->all, name);
    return (uint32_t)names->all.count - 1;
}

static int alphabetically(const void *a, const void *b)
{
    const Name *first = *(Name *const *)a, *second = *(Name *const *)b;
    return strverscmp(first->words, second->words);
}

void names_rank(Names *names)
{
    size_t count = names->all.count - 1;
    Name **sorted = NEW_ARRAY(Name *, count + 1);
    for (size_t i = 0; i < count; i++) sorted[i] = &names->all.items[i + 1];
    qsort((void *)sorted, count, sizeof(Name *), alphabetically);
    for (size_t i = 0; i < count; i++)
        sorted[i]->rank = i > 0 && sorted[i]->key == sorted[i - 1]->key ? sorted[i - 1]->rank : (uint32_t)i;
    names->all.items[NO_NAME].rank = NOWHERE;
    free((void *)sorted);
}

static void mark_names_with(const Names *names, const char *word, uint32_t bit, uint32_t *found)
{
    uint64_t opening = opening_of(word), mask = 0;
    memset(&mask, 0xFF, strnlen(word, sizeof mask));
    bool is_longer = strlen(word) > sizeof opening;
    char *spaced = text_format(" %s", word);
    for (size_t i = 0; i < names->openings.count; i++) {
        if ((names->openings.items[i] & mask) != opening) continue;
        uint32_t name = names->opened_names.items[i];
        if (!is_longer || strstr(names->all.items[name].words, spaced)) found[name] |= bit;
    }
    free(spaced);
}

uint32_t *names_find_words(const Names *names, const TextList *words)
{
    uint32_t *found = words->count ? NEW_ARRAY(uint32_t, names->all.count) : NULL;
    for (size_t i = 0; i < MIN(words->count, MOST_SOUGHT_WORDS); i++)
        mark_names_with(names, words->items[i], UINT32_C(1) << i, found);
    return found;
}
