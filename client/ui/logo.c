#include "client/ui/logo.h"

#include "client/ui/shapes.h"
#include "client/ui/theme.h"
#include "common/base/maths.h"

enum { LETTER_HEIGHT = 10, LETTER_STEP = 16, TUBE_POINTS_MAX = 10, SUN_SLICES = 20 };

/* One neon tube of the name, on a grid 12 wide for each letter. */
typedef struct {
    int letter, count;
    Point points[TUBE_POINTS_MAX];
} Tube;

static const Tube NAME[] = {
    {0, 2, {{0, 0}, {13, 0}}},
    {0, 2, {{6.5F, 0}, {6.5F, 11}}},
    {1, 6, {{0, 11}, {0, 3}, {3, 0}, {9, 0}, {12, 3}, {12, 11}}},
    {1, 2, {{0, 6.5F}, {12, 6.5F}}},
    {2, 6, {{12.5F, 0}, {4, 0}, {1, 3}, {1, 7}, {4, 10}, {12.5F, 10}}},
    {3, 2, {{-1, 0}, {12, 0}}},
    {3, 2, {{5.5F, 0}, {5.5F, 11}}},
    {4, 6, {{-0.5F, -1}, {-0.5F, 7}, {2.5F, 10}, {8.5F, 10}, {11.5F, 7}, {11.5F, -1}}},
    {5,
     10,
     {{12, 0},
      {2, 0},
      {0.3F, 1.7F},
      {0.3F, 3.3F},
      {2, 5},
      {10, 5},
      {11.7F, 6.7F},
      {11.7F, 8.3F},
      {10, 10},
      {-0.5F, 10}}},
};

/* From top to bottom, as shares of the radius. */
static const float SUN_BANDS[][2] = {{-1, -0.02F}, {0.1F, 0.34F}, {0.49F, 0.66F}, {0.82F, 0.94F}};

static void draw_sun_band(Canvas *canvas, Point centre, float radius, const float band[2])
{
    Point outline[2 * SUN_SLICES];
    for (int i = 0; i < SUN_SLICES; i++) {
        float angle = blend(asinf(band[0] * 0.999F), asinf(band[1]), (float)i / (SUN_SLICES - 1));
        outline[i] = (Point){centre.x + radius * cosf(angle), centre.y + radius * sinf(angle)};
        outline[2 * SUN_SLICES - 1 - i] = (Point){2 * centre.x - outline[i].x, outline[i].y};
    }
    shape_polygon(canvas, outline, 2 * SUN_SLICES,
                  colour_blend(THEME_GOLD, THEME_PINK, unit_clamp(band[1] + 0.1F)));
}

void logo_draw_mark(Canvas *canvas, Point centre, float radius)
{
    shape_octagon(canvas, centre, radius, 0,
                  (Stroke){.width = radius / 11, .colour = THEME_CYAN, .glow = radius / 3});
    for (size_t i = 0; i < COUNT_OF(SUN_BANDS); i++)
        draw_sun_band(canvas, centre, radius * 0.62F, SUN_BANDS[i]);
}

static void draw_name(Canvas *canvas, Point at, float unit, Stroke stroke)
{
    for (const Tube *tube = NAME; tube < NAME + COUNT_OF(NAME); tube++) {
        Point points[TUBE_POINTS_MAX];
        for (int i = 0; i < tube->count; i++) {
            float y = tube->points[i].y - LETTER_HEIGHT / 2.0F;
            float x = tube->points[i].x + (float)(tube->letter * LETTER_STEP) - y / 5;
            points[i] = (Point){at.x + x * unit, at.y + y * unit};
        }
        shape_stroke(canvas, points, tube->count, stroke);
    }
}

void logo_draw(Canvas *canvas, Point at, float height)
{
    float unit = height / 19;
    Point name = {at.x + height * 1.35F, at.y};
    logo_draw_mark(canvas, (Point){at.x + height / 2, at.y}, height * 0.54F);
    draw_name(canvas, (Point){name.x + unit * 0.8F, name.y + unit * 0.9F}, unit,
              (Stroke){.width = 2.1F * unit, .colour = THEME_PINK});
    draw_name(canvas, name, unit, (Stroke){.width = 2.1F * unit, .colour = THEME_WHITE});
}
