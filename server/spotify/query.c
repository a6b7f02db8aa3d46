#include "server/spotify/query.h"

#include <ctype.h>
#include <stdio.h>

#include "server/ranking/words.h"

#define FIELD_NAMES "track|artist|album|genre|isrc" /* from FIELD_TRACK on */
#define SPOTIFY_ONLY_NAMES "year|tag|upc|label"
#define SPACES " \t\r\n"

/* Any other word before a colon is part of a title, as in "Re: Stacks". */
static bool take_field_name(const char **text, QueryField *field, Error *err)
{
    char name[16];
    size_t length = strcspn(*text, ":" SPACES);
    if ((*text)[length] != ':' || length >= sizeof name) return true;
    snprintf(name, sizeof name, "%.*s", (int)length, *text);
    if (text_choice_index(SPOTIFY_ONLY_NAMES, name) >= 0 && isalnum((unsigned char)(*text)[length + 1]))
        return error_set(
            err, ERROR_INVALID,
            "this server cannot filter by %s:, only by track:, artist:, album:, genre: and isrc:", name);
    int index = text_choice_index(FIELD_NAMES, name);
    if (index < 0) return true;
    *field = FIELD_TRACK + index;
    *text += length + 1;
    *text += strspn(*text, SPACES);
    return true;
}

/* An ISRC is printed with hyphens, and tagged without. */
static void keep_code_alone(char *code)
{
    char *to = code;
    for (; *code; code++)
        if (isalnum((unsigned char)*code)) *to++ = (char)toupper((unsigned char)*code);
    *to = '\0';
}

static bool has_words(const SpotifyQuery *query)
{
    for (QueryField field = 0; field < FIELD_COUNT; field++)
        if (*query->fields[field]) return true;
    return false;
}

bool spotify_query_read(const char *text, SpotifyQuery *out, Error *err)
{
    *out = (SpotifyQuery){0};
    if (strlen(text) > SEARCH_MAX_QUERY_BYTES)
        return error_set(err, ERROR_INVALID, "a query may have at most %d bytes", SEARCH_MAX_QUERY_BYTES);
    QueryField field = FIELD_ANY;
    while (*(text += strspn(text, SPACES))) {
        const char *word = text;
        if (!take_field_name(&text, &field, err)) return false;
        const char *closing = text != word && *text == '"' ? strchr(text + 1, '"') : NULL;
        size_t length = closing ? (size_t)(closing - ++text) : strcspn(text, SPACES);
        char *value = out->fields[field];
        size_t used = strlen(value);
        snprintf(value + used, sizeof out->fields[field] - used, "%s%.*s", used ? " " : "", (int)length,
                 text);
        text += length + (closing != NULL);
        if (closing || field == FIELD_ISRC) field = FIELD_ANY;
    }
    keep_code_alone(out->fields[FIELD_ISRC]);
    return has_words(out) || error_set(err, ERROR_INVALID, "no search query: q needs some words");
}

char *spotify_query_words(const SpotifyQuery *query)
{
    TextList words = {0};
    for (QueryField field = FIELD_ANY; field <= FIELD_ALBUM; field++)
        if (*query->fields[field]) LIST_PUSH(&words, text_duplicate(query->fields[field]));
    char *joined = words_join(&words, " ");
    text_list_release(&words);
    return joined;
}

static bool begins_one_of(const TextList *words, const char *beginning)
{
    LIST_EACH(word, words)
        if (text_starts_with(*word, beginning)) return true;
    return false;
}

bool spotify_text_has(const char *text, const char *wanted)
{
    TextList words = words_of(text), beginnings = words_of(wanted);
    words_add(&words, text, WORDS_JOINED);
    /* A name such as "!!!" has no words, and must not match everything. */
    bool has_all = beginnings.count || strstr(text, wanted);
    LIST_EACH(beginning, &beginnings) has_all = has_all && begins_one_of(&words, *beginning);
    text_list_release(&beginnings);
    text_list_release(&words);
    return has_all;
}

bool spotify_query_admits(const SpotifyQuery *query, const Track *track)
{
    const char *artist = query->fields[FIELD_ARTIST], *isrc = query->fields[FIELD_ISRC];
    return spotify_text_has(track->title, query->fields[FIELD_TRACK]) &&
           (spotify_text_has(track->artist, artist) || spotify_text_has(track->album_artist, artist)) &&
           spotify_text_has(track->album, query->fields[FIELD_ALBUM]) &&
           spotify_text_has(track->genre, query->fields[FIELD_GENRE]) &&
           (!*isrc || text_equal(track->isrc, isrc));
}
