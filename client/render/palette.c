#include "client/render/palette.h"

#include "client/render/space.h"

enum { VARIANTS = 3, HEAT_STOPS = 3 };

typedef struct {
    uint32_t zenith, horizon, sun_top, sun_bottom, ground, primary, secondary;
} Scenery;

/* No green and no pure red anywhere here: those are left to targets and hazards. */
static const Scenery sceneries[VARIANTS][HEAT_STOPS] = {
    {{0x02051c, 0x1470c0, 0xa8f4ff, 0x3858ff, 0x020614, 0x28a0ff, 0x1f6cff},
     {0x09021f, 0x9020d0, 0xff98e0, 0xa020ff, 0x080318, 0xc040ff, 0x8030ff},
     {0x140434, 0xff6428, 0xfff050, 0xff1878, 0x0a0320, 0xff3890, 0xff2880}},
    {{0x010a18, 0x0c88b0, 0xb8fcff, 0x1878f0, 0x010a14, 0x18b0ff, 0x148cd8},
     {0x08022a, 0x8028e0, 0xff88d0, 0xc028f0, 0x06031c, 0xb040ff, 0xa830f0},
     {0x18042c, 0xff7818, 0xfff470, 0xff2848, 0x0e031c, 0xff58a0, 0xb050ff}},
    {{0x030422, 0x3058e0, 0xc0d8ff, 0x5848ff, 0x030518, 0x4880ff, 0x3058ff},
     {0x0e0220, 0xa820c0, 0xffa0c8, 0xd018e0, 0x0b0318, 0xe038ff, 0x9030f0},
     {0x10043c, 0xff4058, 0xffe848, 0xff2080, 0x090424, 0xff38b8, 0x4880ff}},
};

/* Target, hazard and bonus, in the order of the setting's choices. */
static const uint32_t meanings[][3] = {
    {0x30ffc8, 0xff2818, 0xffd028},
    {0x38c0ff, 0xff7000, 0xfff088},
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
