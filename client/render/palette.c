#include "client/render/palette.h"

#include "client/render/space.h"

enum { VARIANTS = 3, HEAT_STOPS = 3 };

typedef struct {
    uint32_t zenith, horizon, sun_top, sun_bottom, ground, primary, secondary;
} Scenery;

/* No green and no pure red anywhere here: those are left to targets and hazards. */
static const Scenery sceneries[VARIANTS][HEAT_STOPS] = {
    {{0x02051c, 0x1668b0, 0xdcf8ff, 0x4a6cff, 0x020614, 0x38a0ff, 0x1f6cff},
     {0x09021f, 0x8424c8, 0xffb0e8, 0xb028ff, 0x080318, 0xc860ff, 0x7a38ff},
     {0x22043a, 0xff4860, 0xfff050, 0xff2088, 0x12031c, 0xff48a8, 0xff2c90}},
    {{0x010a18, 0x0e7c9c, 0xf0fff8, 0x2a90e8, 0x010a14, 0x30b8ff, 0x148cd8},
     {0x06032a, 0x6438e0, 0xffd0f0, 0xe040d8, 0x05041c, 0xa078ff, 0xb038e8},
     {0x2a0530, 0xff6a38, 0xfff498, 0xff3850, 0x16041a, 0xff7850, 0xff3878}},
    {{0x040422, 0x3c50c8, 0xf4e8ff, 0x7860ff, 0x040518, 0x7090ff, 0x3c58ff},
     {0x0e0220, 0xa420a8, 0xffc0b0, 0xe020c0, 0x0b0318, 0xf058f0, 0x9030f0},
     {0x180644, 0xff3898, 0xffd848, 0xff3070, 0x0f0422, 0xff58d8, 0xe838ff}},
};

/* Target, hazard and bonus, in the order of the setting's choices. */
static const uint32_t meanings[][3] = {
    {0x30ffc8, 0xff2818, 0xffd028},
    {0x38c0ff, 0xff7000, 0xfffbd0},
    {0x20f0f0, 0xff2030, 0xffd8e8},
};

static Rgb rgb_of(uint32_t hex)
{
    return rgb_scale((Rgb){(float)(hex >> 16), (float)(hex >> 8 & 0xff), (float)(hex & 0xff)}, 1.0f / 255);
}

static Palette palette_of(const Scenery *scenery, const uint32_t meaning[3])
{
    return (Palette){rgb_of(scenery->zenith),     rgb_of(scenery->horizon), rgb_of(scenery->sun_top),
                     rgb_of(scenery->sun_bottom), rgb_of(scenery->ground),  rgb_of(scenery->primary),
                     rgb_of(scenery->secondary),  rgb_of(meaning[0]),       rgb_of(meaning[1]),
                     rgb_of(meaning[2])};
}

Palette palette_make(float heat, int variant, const VideoSettings *video)
{
    const Scenery *stops = sceneries[(unsigned)variant % VARIANTS];
    int stop = heat < 0.5f ? 0 : 1;
    Palette cooler = palette_of(&stops[stop], meanings[video->colours]);
    Palette hotter = palette_of(&stops[stop + 1], meanings[video->colours]);
    return palette_blend(&cooler, &hotter, ramp(0, 1, 2 * heat - (float)stop));
}

Palette palette_blend(const Palette *from, const Palette *to, float amount)
{
    Palette blend = *to;
    blend.zenith = rgb_mix(from->zenith, to->zenith, amount);
    blend.horizon = rgb_mix(from->horizon, to->horizon, amount);
    blend.sun_top = rgb_mix(from->sun_top, to->sun_top, amount);
    blend.sun_bottom = rgb_mix(from->sun_bottom, to->sun_bottom, amount);
    blend.ground = rgb_mix(from->ground, to->ground, amount);
    blend.primary = rgb_mix(from->primary, to->primary, amount);
    blend.secondary = rgb_mix(from->secondary, to->secondary, amount);
    return blend;
}
