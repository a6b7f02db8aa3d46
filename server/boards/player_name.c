#include "server/boards/player_name.h"

#include <utf8proc.h>
#include <wchar.h>

#include "common/base/maths.h"
#include "common/base/text.h"

enum {
    LONGEST_TYPED_BYTES = 1024,
    DEVANAGARI = 0x900,
    NON_JOINER = 0x200C,
    JOINER = 0x200D,
    BRAILLE_BLANK = 0x2800
};

/* Each row is a letter and what passes for it: digits, signs, and letters of Greek, Cyrillic and others. */
static const wchar_t *const look_alikes[] = {
    L"aΑαАаɑ",   L"bΒВвЬьʙ", L"cСсϹϲᴄ",           L"dԁᴅđĐ", L"eΕЕеᴇ", L"gɡɢ",        L"hΗНнһҺʜ",
    L"jЈјϳȷ",    L"kΚκКкᴋ",  L"li1|ıɩɪΙιІіӀӏǀłŁ", L"mΜМмᴍ", L"nΝηɴ",  L"o0ΟοОоօᴏøØ", L"pΡρРрᴘ",
    L"qԚԛ",      L"sЅѕꜱ",    L"tΤτТтᴛ",           L"uυսᴜ",  L"vνѴѵᴠ", L"wԜԝᴡ",       L"xΧχХх×",
    L"yΥγУуҮүʏ", L"zΖᴢ",
};

static int32_t plain_letter(int32_t character)
{
    const int32_t forms[] = {character, utf8proc_tolower(character)};
    for (size_t form = 0; form < COUNT_OF(forms); form++)
        for (size_t i = 0; i < COUNT_OF(look_alikes); i++)
            if (wcschr(look_alikes[i], forms[form])) return look_alikes[i][0];
    return forms[1];
}

/* The caller frees it. NULL if the text is not UTF-8. */
static char *normalise(const char *text, utf8proc_option_t options)
{
    utf8proc_uint8_t *result = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &result, UTF8PROC_NULLTERM | options);
    return (char *)result;
}

static int32_t next_character(const char **text)
{
    int32_t character = 0;
    *text += utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &character);
    return character;
}

/* From Devanagari on, a script's marks can be its vowels, and so tell names apart. */
static bool is_accent(int32_t character, int32_t before)
{
    return *utf8proc_category_string(character) == 'M' && (character < DEVANAGARI || before < DEVANAGARI);
}

/* Blind to case, accents, spaces and punctuation. False if nothing else is in the name. */
static bool find_likeness(PlayerName *name)
{
    char *bare =
        memory_require(normalise(name->text, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE));
    LIST(int32_t) letters = {0};
    for (const char *at = bare; *at;) {
        int32_t letter = plain_letter(next_character(&at));
        if (strchr("ZP", *utf8proc_category_string(letter)) || letter == BRAILLE_BLANK) continue;
        if (is_accent(letter, letters.count ? LIST_LAST(&letters) : 0)) continue;
        if (letter == 'n' && letters.count && LIST_LAST(&letters) == 'r')
            LIST_LAST(&letters) = 'm';
        else
            LIST_PUSH(&letters, letter);
    }
    bool has_letters = letters.count > 0;
    if (has_letters) hash_bytes(letters.items, letters.count * sizeof *letters.items, name->likeness);
    LIST_RELEASE(&letters);
    free(bare);
    return has_letters;
}

/* The two joiners are part of how Persian and some emoji are written. */
static bool is_printable(int32_t character)
{
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CF: return character == JOINER || character == NON_JOINER;
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return false;
    default: return true;
    }
}

static bool refuse_length(Error *err)
{
    return error_set(err, ERROR_INVALID, "a name has at most %d characters", PLAYER_NAME_LETTERS);
}

static bool tidy(const char *composed, char text[static PLAYER_NAME_SIZE], Error *err)
{
    size_t used = 0, count = 0;
    bool wants_space = false;
    for (const char *at = composed + strspn(composed, " \t\r\n"); at[strspn(at, " \t\r\n")];) {
        int32_t character = next_character(&at);
        if (utf8proc_category(character) == UTF8PROC_CATEGORY_ZS) {
            wants_space = used > 0;
            continue;
        }
        if (!is_printable(character))
            return error_set(err, ERROR_INVALID,
                             "a name cannot have the control or invisible character U+%04X",
                             (unsigned)character);
        if ((count += 1 + wants_space) > PLAYER_NAME_LETTERS) return refuse_length(err);
        if (wants_space) text[used++] = ' ';
        wants_space = false;
        used += (size_t)utf8proc_encode_char(character, (utf8proc_uint8_t *)text + used);
    }
    text[used] = '\0';
    return true;
}

bool player_name_read(const char *typed, PlayerName *out, Error *err)
{
    if (strlen(typed) > LONGEST_TYPED_BYTES) return refuse_length(err);
    char *composed = normalise(typed, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    if (!composed) return error_set(err, ERROR_INVALID, "a name must be text in UTF-8");
    bool ok =
        tidy(composed, out->text, err) &&
        (find_likeness(out) || error_set(err, ERROR_INVALID, "a name needs a letter, a digit or a symbol"));
    free(composed);
    return ok;
}
