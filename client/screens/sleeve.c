#include "client/screens/sleeve.h"

#include "client/screens/cover_cache.h"
#include "client/screens/page.h"

enum { TOP = 40, WIDTH = 328, PADDING = 24, TEXT_ROOM = 276, UPRIGHT_COVER = 168, TITLE_HEIGHT_MAX = 72 };

static float text_height(Ui *ui, float width, const Sleeve *sleeve)
{
    float title = MIN(text_paragraph_height(ui->writer, width, sleeve->title, STYLE_LARGE(THEME_WHITE)),
                      TITLE_HEIGHT_MAX);
    return 46 + title + (sleeve->credit[0] ? 30.0F : 0) + (sleeve->total ? 84.0F : 0);
}

static void draw_text(Ui *ui, Box box, const Sleeve *sleeve)
{
    TextStyle title = STYLE_LARGE(THEME_WHITE);
    float y = box.y + 20;
    text_draw(ui->writer, (Point){box.x, box.y + 6}, sleeve->kind, STYLE_CAPTION(THEME_CYAN));
    y += text_paragraph(ui->writer, (Box){box.x, y, box.w, TITLE_HEIGHT_MAX}, sleeve->title, title) + 16;
    text_draw(ui->writer, (Point){box.x, y}, sleeve->credit, STYLE_BODY(THEME_TEXT, .max_width = box.w));
    if (sleeve->credit[0]) y += 30;
    text_draw(ui->writer, (Point){box.x, y}, sleeve->facts, STYLE_SMALL(THEME_MUTED, .max_width = box.w));
    if (sleeve->total == 0) return;
    if (!ui->upright) text_draw(ui->writer, (Point){box.x, y += 40}, "TOTAL", STYLE_CAPTION(THEME_MUTED));
    text_draw(ui->writer, (Point){box.x, y + 34}, format_score(sleeve->total).text,
              decor_neon(THEME_TITLE, THEME_CYAN, ALIGN_LEFT));
}

SleeveRoom sleeve_draw(Screens *screens, const Sleeve *sleeve)
{
    Ui *ui = screens->ui;
    Box page = ui->page, panel = {page.x, TOP, WIDTH, page.h - TOP};
    float side = ui->upright ? UPRIGHT_COVER : MIN(WIDTH - 2 * PADDING, panel.h - TEXT_ROOM);
    if (ui->upright) panel = (Box){page.x, TOP - 12, page.w, side + 2 * PADDING};
    Box cover = {panel.x + PADDING, panel.y + PADDING, side, side};
    Box text = {cover.x, box_bottom(cover) + 22, WIDTH - 2 * PADDING, TEXT_ROOM};
    if (ui->upright) text = (Box){box_right(cover) + PADDING, cover.y, panel.w - side - 3 * PADDING, side};
    if (!ui->upright) panel.h = text.y + text_height(ui, text.w, sleeve) + PADDING - panel.y;
    decor_dim(ui, PAGE_LIST_DIM);
    page_shade(screens);
    decor_panel(ui, panel, THEME_PINK);
    shape_plate(ui->canvas, box_inset(cover, -2, -2),
                (Plate){.cut = 2, .edge = {2, THEME_VIOLET, .glow = 14}});
    cover_cache_draw(screens, cover, sleeve->cover, sleeve->cover_path);
    draw_text(ui, text, sleeve);
    Box buttons = {box_right(panel) + PADDING, TOP, page.w - WIDTH - PADDING, WIDGET_HEIGHT};
    if (ui->upright) buttons = (Box){page.x, box_bottom(panel) + 14, page.w, WIDGET_STEP};
    float top = box_bottom(buttons) + 14;
    return (SleeveRoom){buttons, {buttons.x, top, buttons.w, page.h - top}};
}
