#include "client/ui/icons.h"

#include "client/ui/shapes.h"
#include "common/base/maths.h"

enum { GRID = 24, PART_POINTS_MAX = 12 };

typedef enum { LINE, LOOP, SOLID, ARC, DOT } PartKind;

typedef struct {
    Icon icon;
    PartKind kind;
    /* x and y in turn, on the grid and never 0. An arc or dot: centre, radius,
     * then from and to in percent. */
    float values[2 * PART_POINTS_MAX];
} Part;

#define STAR_POINTS                                                                                         \
    12, 2, 15, 8.6F, 22, 9.4F, 16.8F, 14.2F, 18.2F, 21.4F, 12, 17.8F, 5.8F, 21.4F, 7.2F, 14.2F, 2, 9.4F, 9, \
        8.6F

static const Part PARTS[] = {
    {ICON_LEFT, LINE, {11, 5, 4, 12, 11, 19}},
    {ICON_LEFT, LINE, {5, 12, 21, 12}},
    {ICON_RIGHT, LINE, {13, 5, 20, 12, 13, 19}},
    {ICON_RIGHT, LINE, {3, 12, 19, 12}},
    {ICON_UP, LINE, {5, 11, 12, 4, 19, 11}},
    {ICON_UP, LINE, {12, 5, 12, 21}},
    {ICON_DOWN, LINE, {5, 13, 12, 20, 19, 13}},
    {ICON_DOWN, LINE, {12, 3, 12, 19}},
    {ICON_BEAT, LINE, {1, 12, 6, 12, 9.5F, 5, 14.5F, 19, 18, 12, 23, 12}},
    {ICON_BOOK, LOOP, {2, 4, 9, 4, 12, 7, 15, 4, 22, 4, 22, 18, 15, 18, 12, 21, 9, 18, 2, 18}},
    {ICON_BOOK, LINE, {12, 7, 12, 20}},
    {ICON_CHECK, LINE, {3, 13, 9, 19, 21, 6}},
    {ICON_CLOCK, ARC, {12, 12, 9.5F, 0, 100}},
    {ICON_CLOCK, LINE, {12, 6, 12, 12, 16, 15}},
    {ICON_CROSS, LINE, {5, 5, 19, 19}},
    {ICON_CROSS, LINE, {19, 5, 5, 19}},
    {ICON_DOWNLOAD, LINE, {6, 10, 12, 16, 18, 10}},
    {ICON_DOWNLOAD, LINE, {12, 2, 12, 15}},
    {ICON_DOWNLOAD, LINE, {3, 21, 21, 21}},
    {ICON_ERASE, LOOP, {8, 5, 22, 5, 22, 19, 8, 19, 2, 12}},
    {ICON_ERASE, LINE, {11, 9, 17, 15}},
    {ICON_ERASE, LINE, {17, 9, 11, 15}},
    {ICON_EYE, LOOP, {2, 12, 8, 6, 16, 6, 22, 12, 16, 18, 8, 18}},
    {ICON_EYE, DOT, {12, 12, 3}},
    {ICON_FOLDER, LOOP, {2, 5, 9, 5, 12, 8, 22, 8, 22, 20, 2, 20}},
    {ICON_FRIENDS, ARC, {9, 8, 4, 0, 100}},
    {ICON_FRIENDS, ARC, {9, 22, 7, -25, 25}},
    {ICON_FRIENDS, ARC, {16, 8, 4, 3, 47}},
    {ICON_FRIENDS, ARC, {16, 22, 7, 3, 25}},
    {ICON_LINK, LINE, {10, 7, 14, 3, 18, 3, 21, 6, 21, 10, 17, 14}},
    {ICON_LINK, LINE, {14, 17, 10, 21, 6, 21, 3, 18, 3, 14, 7, 10}},
    {ICON_LINK, LINE, {9, 15, 15, 9}},
    {ICON_CROWN, LOOP, {4, 19, 2, 7, 8, 12, 12, 4, 16, 12, 22, 7, 20, 19}},
    {ICON_GHOST, ARC, {12, 11, 8, -25, 25}},
    {ICON_GHOST, LINE, {20, 11, 20, 21, 16, 18, 12, 21, 8, 18, 4, 21, 4, 11}},
    {ICON_GHOST, DOT, {9, 11, 1.6F}},
    {ICON_GHOST, DOT, {15, 11, 1.6F}},
    {ICON_GLOBE, ARC, {12, 12, 9.5F, 0, 100}},
    {ICON_GLOBE, LOOP, {12, 3, 15, 7, 16, 12, 15, 17, 12, 21, 9, 17, 8, 12, 9, 7}},
    {ICON_GLOBE, LINE, {3, 12, 21, 12}},
    {ICON_LIST, LINE, {3, 6, 21, 6}},
    {ICON_LIST, LINE, {3, 12, 21, 12}},
    {ICON_LIST, LINE, {3, 18, 15, 18}},
    {ICON_NEXT, SOLID, {4, 4, 16, 12, 4, 20}},
    {ICON_NEXT, LINE, {19, 4, 19, 20}},
    {ICON_NOTE, LINE, {9, 18, 9, 5, 20, 3, 20, 16}},
    {ICON_NOTE, DOT, {6.3F, 18, 3.7F}},
    {ICON_NOTE, DOT, {17.3F, 16, 3.7F}},
    {ICON_PASTE, LINE, {8, 5, 4, 5, 4, 22, 20, 22, 20, 5, 16, 5}},
    {ICON_PASTE, LOOP, {8, 2, 16, 2, 16, 8, 8, 8}},
    {ICON_PLAY, SOLID, {6, 3, 21, 12, 6, 21}},
    {ICON_PLUS, LINE, {12, 4, 12, 20}},
    {ICON_PLUS, LINE, {4, 12, 20, 12}},
    {ICON_POWER, ARC, {12, 13, 8.5F, 11, 89}},
    {ICON_POWER, LINE, {12, 2, 12, 12}},
    {ICON_RESTART, ARC, {12, 12, 8.5F, -15, 70}},
    {ICON_RESTART, LINE, {4, 2, 4, 8, 10, 8}},
    {ICON_SEARCH, ARC, {10, 10, 7, 0, 100}},
    {ICON_SEARCH, LINE, {15, 15, 22, 22}},
    {ICON_SHIELD, LOOP, {12, 2, 20, 5, 20, 13, 17, 18, 12, 22, 7, 18, 4, 13, 4, 5}},
    {ICON_SHUFFLE, LINE, {2, 6, 7, 6, 15, 18, 19, 18}},
    {ICON_SHUFFLE, LINE, {2, 18, 7, 18, 15, 6, 19, 6}},
    {ICON_SHUFFLE, SOLID, {18, 2, 23, 6, 18, 10}},
    {ICON_SHUFFLE, SOLID, {18, 14, 23, 18, 18, 22}},
    {ICON_SLIDERS, LINE, {2, 7, 22, 7}},
    {ICON_SLIDERS, LINE, {2, 17, 22, 17}},
    {ICON_SLIDERS, DOT, {8, 7, 3.6F}},
    {ICON_SLIDERS, DOT, {16, 17, 3.6F}},
    {ICON_SORT, LINE, {3, 6, 21, 6}},
    {ICON_SORT, LINE, {3, 12, 15, 12}},
    {ICON_SORT, LINE, {3, 18, 9, 18}},
    {ICON_SPARK, SOLID, {10, 5, 12.4F, 11.6F, 19, 14, 12.4F, 16.4F, 10, 23, 7.6F, 16.4F, 1, 14, 7.6F, 11.6F}},
    {ICON_SPARK, SOLID, {19, 1, 20.2F, 3.8F, 23, 5, 20.2F, 6.2F, 19, 9, 17.8F, 6.2F, 15, 5, 17.8F, 3.8F}},
    {ICON_STAR, LOOP, {STAR_POINTS}},
    {ICON_STAR_FULL, SOLID, {STAR_POINTS}},
    {ICON_WARNING, LOOP, {12, 3, 22, 21, 2, 21}},
    {ICON_WARNING, LINE, {12, 9, 12, 14.5F}},
    {ICON_WARNING, DOT, {12, 17.4F, 1.3F}},
};

static void draw_part(Canvas *canvas, const Part *part, Point corner, float unit, Colour colour)
{
    const float *values = part->values;
    Point points[PART_POINTS_MAX] = {0};
    int count = 0;
    for (const float *pair = values; count < PART_POINTS_MAX && pair[0] > 0; pair += 2)
        points[count++] = (Point){corner.x + pair[0] * unit, corner.y + pair[1] * unit};
    Stroke stroke = {.width = 2.1F * unit, .colour = colour, .closed = part->kind == LOOP};
    switch (part->kind) {
    case LINE:
    case LOOP: shape_stroke(canvas, points, count, stroke); break;
    case SOLID: shape_polygon(canvas, points, count, colour); break;
    case ARC: shape_arc(canvas, points[0], values[2] * unit, values[3] / 100, values[4] / 100, stroke); break;
    case DOT: shape_disc(canvas, points[0], values[2] * unit, colour); break;
    }
}

void icon_draw(Canvas *canvas, Icon icon, Point centre, float size, Colour colour)
{
    if (!canvas_is_drawing(canvas)) return;
    Point corner = {centre.x - size / 2, centre.y - size / 2};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (PARTS[i].icon == icon) draw_part(canvas, &PARTS[i], corner, size / GRID, colour);
}
