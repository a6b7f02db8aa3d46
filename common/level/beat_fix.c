#include "common/level/beat_fix.h"

#include <ctype.h>
#include <stdio.h>

#include "common/base/text.h"

#define TEMPO_FIXES "detected|half|double|between" /* in the order of TempoFix */

enum { FARTHEST_SHIFT = 99 };

static void add_part(char text[static BEAT_FIX_TEXT_SIZE], const char *name, const char *value)
{
    size_t used = strlen(text);
    if (*value) snprintf(text + used, BEAT_FIX_TEXT_SIZE - used, "%s%s:%s", used ? "," : "", name, value);
}

void beat_fix_format(const BeatFix *fix, char text[static BEAT_FIX_TEXT_SIZE])
{
    char tempo[16] = "", shift[16] = "";
    if (fix->tempo) text_choice_word(TEMPO_FIXES, (int)fix->tempo, tempo, sizeof tempo);
    if (fix->downbeat_shift) snprintf(shift, sizeof shift, "%d", fix->downbeat_shift);
    *text = '\0';
    add_part(text, "tempo", tempo);
    add_part(text, "downbeat", shift);
    add_part(text, "detector", fix->detector);
    add_part(text, "preset", fix->preset);
    add_part(text, "meter", fix->meter);
}

static bool read_name(const char *value, char *name, size_t size)
{
    size_t length = 0;
    for (; length < size - 1 && (isalnum((unsigned char)value[length]) || value[length] == '-'); length++)
        name[length] = (char)tolower((unsigned char)value[length]);
    name[length] = '\0';
    return !value[length];
}

static bool read_shift(const char *value, int *out)
{
    char *end = NULL;
    long shift = strtol(value, &end, 10);
    *out = (int)shift;
    return !*end && shift >= -FARTHEST_SHIFT && shift <= FARTHEST_SHIFT;
}

static bool read_part(char *name, BeatFix *fix)
{
    char *value = strchr(name, ':');
    if (!value) return false;
    *value++ = '\0';
    if (text_equal(name, "downbeat")) return read_shift(value, &fix->downbeat_shift);
    if (text_equal(name, "detector")) return read_name(value, fix->detector, sizeof fix->detector);
    if (text_equal(name, "preset")) return read_name(value, fix->preset, sizeof fix->preset);
    if (text_equal(name, "meter")) return read_name(value, fix->meter, sizeof fix->meter);
    int tempo = text_equal(name, "tempo") ? text_choice_index(TEMPO_FIXES, value) : -1;
    if (tempo >= 0) fix->tempo = (TempoFix)tempo;
    return tempo >= 0;
}

bool beat_fix_parse(const char *text, BeatFix *out, Error *err)
{
    BeatFix fix = {0};
    bool ok = strlen(text) < BEAT_FIX_TEXT_SIZE;
    TextList parts = text_split(ok ? text : "", ",");
    LIST_EACH(part, &parts) ok = ok && read_part(*part, &fix);
    text_list_release(&parts);
    if (ok) *out = fix;
    return ok || error_set(err, ERROR_INVALID,
                           "a beat fix has any of tempo:half, double or between, downbeat:BEATS, "
                           "detector:NAME, preset:NAME and meter:BEATS, with commas between them");
}
