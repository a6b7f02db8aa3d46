#include "client/ui/scroll.h"

#include "client/ui/shapes.h"
#include "client/ui/theme.h"
#include "common/base/maths.h"

enum { PEEK = 36, GLOW_ROOM = 12, BAR_GAP = 8, BAR_WIDTH = 3, THUMB_MIN = 32, GLIDE_VIEWS_MAX = 4 };

static double travel(const Scroll *scroll)
{
    return MAX(scroll->height - scroll->view.h, 0);
}

float scroll_begin(Ui *ui, Scroll *scroll, Box view, double content_height)
{
    scroll->view = view;
    scroll->height = content_height;
    if (ui_take(ui, UI_SCROLL)) scroll->goal -= ui->input.notches * UI_NOTCH;
    scroll->goal = CLAMP(scroll->goal, 0, travel(scroll));
    float left = (float)(scroll->offset - scroll->goal);
    if (fabsf(left) > GLIDE_VIEWS_MAX * view.h) left = copysignf(view.h / 2, left);
    ui_ease(ui, &left, 0, ui->by_touch ? 0.06F : 0.035F);
    scroll->offset = CLAMP(scroll->goal + (fabsf(left) < 0.5F ? 0 : left), 0, travel(scroll));
    ui->view = &scroll->view;
    Box clip = box_inset(view, -GLOW_ROOM, travel(scroll) > 0 ? -2 : -GLOW_ROOM);
    canvas_clip(ui->canvas, &clip);
    return view.y - (float)scroll->offset;
}

bool scroll_shows(const Scroll *scroll, Box box)
{
    return box_bottom(box) > scroll->view.y && box.y < box_bottom(scroll->view);
}

static void reveal_focus(Ui *ui, Scroll *scroll)
{
    const UiTarget *focus = ui_focused_target(ui);
    if (!ui->enabled || !ui->reveal || !focus || !focus->scrolls) return;
    double top = focus->box.y - scroll->view.y + scroll->offset;
    scroll->goal = CLAMP(scroll->goal, top + focus->box.h + PEEK - scroll->view.h, top - PEEK);
    ui->reveal = false;
}

static void scroll_bar(Ui *ui, Scroll *scroll)
{
    Box track = {box_right(scroll->view) + BAR_GAP, scroll->view.y, BAR_WIDTH, scroll->view.h};
    Box thumb = track;
    thumb.h = MAX(track.h * track.h / (float)scroll->height, THUMB_MIN);
    thumb.y += (track.h - thumb.h) * unit_clamp((float)(scroll->offset / travel(scroll)));
    UiState state =
        ui_target(ui, box_inset(track, -6, 0), (UiTargetOpts){.name = "Scroll", .pointer_only = true});
    if (state.dragged)
        scroll->goal = (ui->pointer.y - track.y - thumb.h / 2) / (track.h - thumb.h) * travel(scroll);
    shape_box(ui->canvas, track, colour_fade(THEME_LINE, 0.5F));
    shape_box(ui->canvas, thumb, colour_blend(THEME_CYAN, THEME_WHITE, state.light));
}

void scroll_end(Ui *ui, Scroll *scroll)
{
    canvas_clip(ui->canvas, NULL);
    ui->view = NULL;
    reveal_focus(ui, scroll);
    if (travel(scroll) > 0) scroll_bar(ui, scroll);
    scroll->goal = CLAMP(scroll->goal, 0, travel(scroll));
    if (scroll->offset != scroll->goal) ui->moving = true;
}
