#include "common/timeline/key_names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/text.h"

enum { FIFTH = 7, CAMELOT_OF_C_MAJOR = 8, MINOR_TO_RELATIVE_MAJOR = 3 };

int key_camelot_number(SongKey key)
{
    int major = key.tonic + (key.is_minor ? MINOR_TO_RELATIVE_MAJOR : 0);
    return (major * FIFTH + CAMELOT_OF_C_MAJOR - 1) % PITCH_CLASSES + 1;
}

KeyNames key_names(SongKey key)
{
    /* Each is spelt as the key with fewer sharps or flats. */
    static const char *const tonics[] = {"C|Db|D|Eb|E|F|F#|G|Ab|A|Bb|B", "C|C#|D|Eb|E|F|F#|G|G#|A|Bb|B"};
    KeyNames names = {0};
    char tonic[sizeof "F#"];
    if (!key.found || !text_choice_word(tonics[key.is_minor], key.tonic, tonic, sizeof tonic)) return names;
    snprintf(names.name, sizeof names.name, "%s %s", tonic, key.is_minor ? "minor" : "major");
    snprintf(names.camelot, sizeof names.camelot, "%u%c", (unsigned)key_camelot_number(key) % 100,
             key.is_minor ? 'A' : 'B');
    return names;
}

/* Open Key's wheel is Camelot's, turned so that C major is 1. */
static bool parse_wheel(const char *text, SongKey *out)
{
    char *letter = NULL;
    long number = strtol(text, &letter, 10);
    int kind = text_choice_index("b|a|d|m", letter);
    if (kind < 0 || number < 1 || number > PITCH_CLASSES) return false;
    if (kind >= 2) number = (number + CAMELOT_OF_C_MAJOR - 2) % PITCH_CLASSES + 1;
    *out = (SongKey){.found = true, .is_minor = kind % 2};
    while (key_camelot_number(*out) != number) out->tonic++;
    return true;
}

static bool parse_name(const char *text, SongKey *out)
{
    static const int naturals[] = {9, 11, 0, 2, 4, 5, 7}; /* from A */
    static const struct {
        const char *sign;
        int semitones;
    } accidentals[] = {{"#", 1}, {"♯", 1}, {"sharp", 1}, {"b", -1}, {"♭", -1}, {"flat", -1}, {"", 0}};
    int letter = tolower((unsigned char)*text) - 'a';
    if (letter < 0 || letter >= (int)COUNT_OF(naturals)) return false;
    size_t i = 0;
    while (strncasecmp(text + 1, accidentals[i].sign, strlen(accidentals[i].sign)) != 0) i++;
    const char *mode = text + 1 + strlen(accidentals[i].sign);
    bool is_major = !*mode || text_choice_index("maj|major|dur", mode) >= 0 ||
                    (text_equal(mode, "M") && isupper((unsigned char)*text));
    *out = (SongKey){.found = true,
                     .tonic = (naturals[letter] + accidentals[i].semitones + PITCH_CLASSES) % PITCH_CLASSES,
                     .is_minor = !is_major};
    return is_major || text_choice_index("m|min|minor|moll", mode) >= 0;
}

bool key_parse(const char *text, SongKey *out)
{
    char packed[32] = "";
    for (size_t length = 0; *text; text++) {
        if (length == sizeof packed - 1) return false;
        if (!strchr(" -_:.", *text)) packed[length++] = *text;
    }
    *out = (SongKey){0};
    if (isdigit((unsigned char)*packed)) return parse_wheel(packed, out);
    return strcasecmp(packed, "none") == 0 || parse_name(packed, out);
}
