#include "client/screens/song_strip.h"

enum { NARROWEST_MARK = 6, BRACKET = 7, MISS_WIDTH = 3, MISS_HEIGHT = 8 };

float song_strip_x(Box plot, const Level *level, double song_ms)
{
    return plot.x + plot.w * unit_clamp((float)(song_ms / level->duration_ms));
}

int32_t song_strip_time_ms(Box plot, const Level *level, float x)
{
    return (int32_t)lround((double)level->duration_ms * unit_clamp((x - plot.x) / plot.w));
}

void song_strip_mark(Ui *ui, Box plot, const Level *level, Passage passage, Colour colour)
{
    float left = song_strip_x(plot, level, passage.from_ms);
    float right = MAX(song_strip_x(plot, level, passage.to_ms), left + NARROWEST_MARK);
    float top = plot.y - 2, bottom = box_bottom(plot) + 2, reach = MIN(BRACKET, (right - left) / 2);
    Stroke stroke = {2, colour, .glow = 6};
    shape_box(ui->canvas, (Box){left, top, right - left, bottom - top}, colour_fade(colour, 0.12F));
    shape_stroke(ui->canvas,
                 (Point[]){{left + reach, top}, {left, top}, {left, bottom}, {left + reach, bottom}}, 4,
                 stroke);
    shape_stroke(ui->canvas,
                 (Point[]){{right - reach, top}, {right, top}, {right, bottom}, {right - reach, bottom}}, 4,
                 stroke);
}

void song_strip_misses(Ui *ui, Box plot, const Level *level, const bool *missed)
{
    float free_x = plot.x; /* a long mix has many to a pixel */
    for (size_t i = 0; i < level->objects.count; i++) {
        if (!missed[i]) continue;
        float x = song_strip_x(plot, level, level->objects.items[i].time_ms);
        if (x < free_x) continue;
        shape_box(ui->canvas, (Box){x - 1, plot.y - MISS_HEIGHT - 5, MISS_WIDTH, MISS_HEIGHT}, THEME_RED);
        free_x = x + MISS_WIDTH;
    }
}
