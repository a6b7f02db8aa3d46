#include "server/catalogue/names.h"

#include "common/base/maths.h"
#include "server/ranking/words.h"

enum { TEXT_CHUNK_BYTES = 512 << 10 }; /* large enough to go back to the system when freed */

void names_init(Names *names)
{
    *names = (Names){0};
    obstack_specify_allocation(&names->texts, TEXT_CHUNK_BYTES, 1, malloc, free);
    LIST_PUSH(&names->all, (Name){.text = "", .words = ""});
    LIST_PUSH(&names->initials, 0);
    key_map_put(&names->by_text, key_of_text(0, ""), NO_NAME);
}

void names_release(Names *names)
{
    LIST_RELEASE(&names->all);
    LIST_RELEASE(&names->initials);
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

static uint64_t initials_of(const char *word)
{
    uint64_t bits = 0, start = 0;
    for (int i = 0; i < 3 && word[i]; i++) {
        start = start << 8 | (unsigned char)word[i];
        bits |= UINT64_C(1) << (key_of_pair(0, start) & 63);
    }
    return bits;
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
    uint64_t initials = 0;
    LIST_EACH(word, &words) initials |= initials_of(*word);
    LIST_PUSH(&names->initials, initials);
    char *joined = words_join(&words, " "), *spaced = text_format(" %s", joined);
    name.words = names_keep(names, spaced);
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

WordSearch word_search_start(const Names *names, const TextList *words)
{
    size_t count = names->all.count;
    WordSearch search = {names, .found = words->count ? NEW_ARRAY(uint32_t, count) : NULL};
    for (size_t i = 0; i < MIN(words->count, MOST_SOUGHT_WORDS); i++) {
        LIST_PUSH(&search.words, text_format(" %s", words->items[i]));
        uint64_t initials = initials_of(words->items[i]);
        for (size_t name = 0; name < count; name++)
            search.found[name] |= (uint32_t)((names->initials.items[name] & initials) == initials) << i;
    }
    return search;
}

uint32_t word_search_confirm(const WordSearch *search, uint32_t name)
{
    const uint32_t is_confirmed = UINT32_C(1) << MOST_SOUGHT_WORDS;
    uint32_t *found = &search->found[name];
    for (size_t i = 0; !(*found & is_confirmed) && i < search->words.count; i++)
        if (*found >> i & 1 && !strstr(search->names->all.items[name].words, search->words.items[i]))
            *found ^= UINT32_C(1) << i;
    return *found |= is_confirmed;
}

void word_search_release(WordSearch *search)
{
    text_list_release(&search->words);
    free(search->found);
}
