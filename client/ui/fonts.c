#include "client/ui/fonts.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

#include "client/ui/theme.h"
#include "common/base/memory.h"

enum { FACES_MAX = 128, WEIGHTS = 2, NO_FACE = -1 };

struct Fonts {
    FcConfig *config;
    FT_Library library;
    FcPattern *wanted[WEIGHTS];
    FcFontSet *fallbacks[WEIGHTS]; /* sorted on first need, which spares the launch */
    int count;                     /* the first two faces are the theme's regular and bold */
    FontFace faces[FACES_MAX];
    const FcPattern *origins[FACES_MAX];
};

static int open_face(Fonts *fonts, const FcPattern *font)
{
    FcChar8 *path = NULL;
    int index = 0;
    if (fonts->count == FACES_MAX || FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch)
        return NO_FACE;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    FontFace *face = &fonts->faces[fonts->count];
    if (FT_New_Face(fonts->library, (const char *)path, index, &face->outlines) != 0) return NO_FACE;
    hb_blob_t *file = hb_blob_create_from_file((const char *)path);
    hb_face_t *tables = hb_face_create(file, (unsigned)index);
    face->shaping = hb_font_create(tables);
    hb_font_set_scale(face->shaping, FONT_UNITS, FONT_UNITS);
    hb_face_destroy(tables);
    hb_blob_destroy(file);
    return fonts->count++;
}

static bool open_theme_face(Fonts *fonts, bool bold)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)THEME_FONT_FAMILY ",Noto Sans,sans-serif:outline=true");
    fonts->wanted[bold] = wanted;
    FcPatternAddInteger(wanted, FC_WEIGHT, bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR);
    FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *match = FcFontMatch(fonts->config, wanted, &result);
    if (!match) return false;
    bool opened = open_face(fonts, match) != NO_FACE;
    FcPatternDestroy(match);
    return opened;
}

Fonts *fonts_new(Error *err)
{
    Fonts *fonts = NEW(Fonts);
    fonts->config = FcInitLoadConfigAndFonts();
    if (fonts->config && FT_Init_FreeType(&fonts->library) == 0 && open_theme_face(fonts, false) &&
        open_theme_face(fonts, true))
        return fonts;
    fonts_free(fonts);
    error_set(err, ERROR_NOT_FOUND, "no usable font is installed; install the package fonts-play");
    return NULL;
}

void fonts_free(Fonts *fonts)
{
    if (!fonts) return;
    for (int i = 0; i < fonts->count; i++) hb_font_destroy(fonts->faces[i].shaping);
    for (int i = 0; i < WEIGHTS; i++) {
        if (fonts->fallbacks[i]) FcFontSetDestroy(fonts->fallbacks[i]);
        if (fonts->wanted[i]) FcPatternDestroy(fonts->wanted[i]);
    }
    FT_Done_FreeType(fonts->library); /* closes its faces too */
    if (fonts->config) FcConfigDestroy(fonts->config);
    free(fonts);
}

bool font_face_has(const FontFace *face, uint32_t codepoint)
{
    hb_codepoint_t glyph;
    return hb_font_get_nominal_glyph(face->shaping, codepoint, &glyph);
}

static bool has_outline_of(const FcPattern *font, uint32_t codepoint)
{
    FcCharSet *characters = NULL;
    FcBool outline = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    return outline && FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, codepoint);
}

static int fallback_face(Fonts *fonts, const FcPattern *font)
{
    for (int i = WEIGHTS; i < fonts->count; i++)
        if (fonts->origins[i] == font) return i;
    int number = open_face(fonts, font);
    if (number != NO_FACE) fonts->origins[number] = font;
    return number;
}

int fonts_choose(Fonts *fonts, uint32_t codepoint, bool bold)
{
    if (font_face_has(&fonts->faces[bold], codepoint)) return bold;
    FcResult result;
    if (!fonts->fallbacks[bold])
        fonts->fallbacks[bold] = FcFontSort(fonts->config, fonts->wanted[bold], FcFalse, NULL, &result);
    const FcFontSet *sorted = fonts->fallbacks[bold];
    for (int i = 0; sorted && i < sorted->nfont; i++) {
        int number =
            has_outline_of(sorted->fonts[i], codepoint) ? fallback_face(fonts, sorted->fonts[i]) : NO_FACE;
        if (number != NO_FACE) return number;
    }
    return bold;
}

const FontFace *fonts_face(const Fonts *fonts, int number)
{
    return &fonts->faces[number];
}
