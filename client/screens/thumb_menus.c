#include "client/screens/thumb_menus.h"

#include "client/screens/stack.h"

enum { REACH = 14, SIDE_ROOM = 20, UNDER_FOCUS = 24, BAR_WIDTH = 5, HINT_RISE = 22, HINT_SIZE = 22 };

static const float LEAST_PHONE_ASPECT = 1.9F;

static bool is_in_a_run(const Screens *screens)
{
    return stack_top(screens) == &screen_play;
}

static Point nearest_in(Box box, Point to)
{
    box = box_inset(box, 2, 2);
    return (Point){CLAMP(to.x, box.x, box_right(box)), CLAMP(to.y, box.y, box_bottom(box))};
}

/* Among those within reach, and if `row` is given, among its own parts. Of equals, the narrowest. */
static const UiTarget *nearest_target(const Ui *ui, Point finger, const UiTarget *row)
{
    const UiTarget *best = NULL;
    float best_distance = REACH;
    for (const UiTarget *each = ui->targets; each < ui->targets + ui->target_count; each++) {
        bool is_part = row && each->box.w < row->box.w && box_holds(row->box, box_centre(each->box));
        if (each->hidden || (row && !is_part)) continue;
        Point nearest = nearest_in(each->box, finger);
        float distance = hypotf(nearest.x - finger.x, nearest.y - finger.y);
        if (distance > best_distance || (best && distance == best_distance && each->box.w > best->box.w))
            continue;
        best = each;
        best_distance = distance;
    }
    return best;
}

static Point nudge_to_target(const Ui *ui, Point finger_px)
{
    Point finger = canvas_from_pixels(ui->canvas, finger_px);
    const UiTarget *target = nearest_target(ui, finger, NULL);
    if (!target) return (Point){0};
    const UiTarget *part = nearest_target(ui, nearest_in(target->box, finger), target);
    Point meant_px = canvas_to_pixels(ui->canvas, nearest_in((part ? part : target)->box, finger));
    return (Point){meant_px.x - finger_px.x, meant_px.y - finger_px.y};
}

/* The stage moves first, and a list gets what is left of the drag. */
static void take_scroll(ThumbMenus *thumbs, Ui *ui)
{
    float wanted = thumbs->goal - ui->input.notches * UI_NOTCH;
    thumbs->goal = CLAMP(wanted, 0, thumbs->travel);
    ui->input.notches = (thumbs->goal - wanted) / UI_NOTCH;
}

void thumb_menus_begin_input(Screens *screens, const UiInput *input)
{
    ThumbMenus *thumbs = &screens->thumbs;
    if (thumbs->travel > 0) screens->ui->page.h = thumbs->page_height;
    UiInput aimed = *input;
    if (input->by_touch && !is_in_a_run(screens)) {
        if (input->action == UI_POINTER_DOWN) {
            thumbs->nudge_px = nudge_to_target(screens->ui, input->pixels);
            thumbs->touched = true;
        }
        aimed.pixels.x += thumbs->nudge_px.x;
        aimed.pixels.y += thumbs->nudge_px.y;
    }
    ui_begin_input(screens->ui, &aimed);
    if (screens->ui->input.action == UI_SCROLL && thumbs->travel > 0) take_scroll(thumbs, screens->ui);
}

void thumb_menus_begin_frame(Screens *screens)
{
    ThumbMenus *thumbs = &screens->thumbs;
    Ui *ui = screens->ui;
    if (thumbs->screen != stack_top(screens)) thumbs->touched = false;
    thumbs->screen = stack_top(screens);
    thumbs->travel = 0;
    Box window = canvas_bounds(ui->canvas);
    if (!screens->view->has_touch_screen || !ui->by_touch || window.w < LEAST_PHONE_ASPECT * window.h ||
        is_in_a_run(screens))
        return;
    float width = ui->page.w + 2 * SIDE_ROOM, height = width * window.h / window.w, before = thumbs->top;
    thumbs->travel = ui->stage.h - height;
    thumbs->goal = CLAMP(thumbs->goal, 0, thumbs->travel);
    ui_ease(ui, &thumbs->top, thumbs->goal, 0.04F);
    if (!thumbs->touched || fabsf(thumbs->top - thumbs->goal) < 0.5F) thumbs->top = thumbs->goal;
    ui->moving |= thumbs->top != thumbs->goal;
    ui->pointer.y += thumbs->top - before; /* the finger has not moved with the stage */
    canvas_magnify(ui->canvas, (Point){ui->page.x - SIDE_ROOM, thumbs->top}, width);
}

/* The results are read from the top, though their focus is at the foot. */
static float opening_top(const Screens *screens)
{
    const UiTarget *focus = ui_focused_target(screens->ui);
    float travel = screens->thumbs.travel;
    if (stack_top(screens) == &screen_results) return 0;
    if (!focus || focus->hidden) return travel / 2;
    return CLAMP(box_bottom(focus->box) + UNDER_FOCUS - (screens->ui->stage.h - travel), 0, travel);
}

void thumb_menus_end_frame(Screens *screens)
{
    ThumbMenus *thumbs = &screens->thumbs;
    Ui *ui = screens->ui;
    if (thumbs->travel <= 0) return;
    if (!thumbs->touched) thumbs->goal = opening_top(screens);
    ui->moving |= thumbs->top != thumbs->goal;
    canvas_set_motion(ui->canvas, (Point){0}, 1);
    Box window = canvas_bounds(ui->canvas);
    float share = window.h / ui->stage.h;
    Box bar = {box_right(window) - BAR_WIDTH, window.y + thumbs->top * share, BAR_WIDTH, window.h * share};
    shape_box(ui->canvas, bar, THEME_CYAN);
    float more_below = unit_clamp((thumbs->travel - thumbs->top) / UI_NOTCH);
    icon_draw(ui->canvas, ICON_DOWN, (Point){box_right(window) - HINT_SIZE, box_bottom(window) - HINT_RISE},
              HINT_SIZE, colour_fade(THEME_CYAN, more_below));
    thumbs->page_height = ui->page.h;
    ui->page.h = MIN(ui->page.h, box_bottom(window) - SIDE_ROOM); /* so that a toast is in view */
}
