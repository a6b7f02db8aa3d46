/* key_names.h: keys as musicians and DJs write them. */
#pragma once

#include "common/analysis/results.h"

typedef struct {
    char name[sizeof "F# minor"];
    char camelot[sizeof "11A"];
} KeyNames;

/* Both are empty for a key that was not found. */
KeyNames key_names(SongKey key);
/* The key's hour on the Camelot wheel, from 1 to 12. Neighbours are a fifth apart. */
int key_camelot_number(SongKey key);

/* Takes "A minor", "Am", "a-min", "F#", "G♭ major", "f sharp minor", Camelot's "8A", Open Key's "1m", and
 * "none" for no key. */
bool key_parse(const char *text, SongKey *out);
