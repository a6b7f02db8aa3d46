#include "client/ui/widgets.h"

#include <ctype.h>

#include "common/base/maths.h"
#include "common/base/text.h"

enum {
    PADDING = 18,
    ICON_SIZE = 20,
    ICON_GAP = 10,
    READING_WIDTH = 92,
    LABEL_WIDTH_MAX = 280,
    WORD_SIZE = 48
};

static void draw_button_face(Ui *ui, Box box, Icon icon, const char *label, TextStyle style)
{
    float icon_room = icon == ICON_NONE ? 0 : ICON_SIZE + (label[0] ? ICON_GAP : 0.0F);
    style.max_width = MAX(box.w - icon_room - PADDING, 1);
    float width = MIN(text_width(ui->writer, label, style), style.max_width) + icon_room;
    Point left = {box.x + (box.w - width) / 2, box_centre(box).y};
    icon_draw(ui->canvas, icon, (Point){left.x + ICON_SIZE / 2.0F, left.y}, ICON_SIZE, style.colour);
    text_draw(ui->writer, (Point){left.x + icon_room, left.y}, label, style);
}

static bool plain_button(Ui *ui, Box box, Icon icon, const char *label, UiTargetOpts opts)
{
    UiState state = ui_target(ui, box, opts);
    decor_control(ui, box, state.light);
    draw_button_face(ui, box, icon, label,
                     (TextStyle){.size = THEME_SMALL, .face = FACE_BOLD, .colour = THEME_TEXT});
    return ui_activated(ui, state);
}

bool widget_button(Ui *ui, Box box, Icon icon, const char *label)
{
    return plain_button(ui, box, icon, label, (UiTargetOpts){.name = label});
}

bool widget_changing_button(Ui *ui, Box box, Icon icon, const char *label, const char *name)
{
    return plain_button(ui, box, icon, label, (UiTargetOpts){.name = name});
}

bool widget_pointer_button(Ui *ui, Box box, Icon icon, const char *label)
{
    return plain_button(ui, box, icon, label, (UiTargetOpts){.name = label, .pointer_only = true});
}

bool widget_main_button(Ui *ui, Box box, Icon icon, const char *label)
{
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = label});
    Stroke edge = {.width = 2,
                   .colour = colour_blend(THEME_VIOLET, THEME_HEX(0xff9ed0, 1), state.light),
                   .glow = 14 * state.light};
    shape_plate(
        ui->canvas, box,
        (Plate){.cut = THEME_CONTROL_CUT,
                .left = colour_blend(THEME_HEX(0x47208f, 0.95F), THEME_HEX(0xf0208a, 1), state.light),
                .right = colour_blend(THEME_HEX(0x2f1a78, 0.95F), THEME_HEX(0x7a2bf0, 1), state.light),
                .edge = edge});
    int size = box.h > WIDGET_STEP ? THEME_LARGE : THEME_BODY;
    draw_button_face(ui, box, icon, label,
                     (TextStyle){.size = size, .face = FACE_DISPLAY, .colour = THEME_WHITE});
    return ui_activated(ui, state);
}

UiState widget_row(Ui *ui, Box box, const char *label, Box *control)
{
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = label});
    float label_width = MIN(box.w * 0.36F, LABEL_WIDTH_MAX);
    *control = (Box){box.x + label_width, box.y + 7, box.w - label_width - 8, box.h - 14};
    decor_control(ui, box, state.light);
    text_draw(ui->writer, (Point){box.x + PADDING, box_centre(box).y}, label, STYLE_SMALL(THEME_TEXT));
    return state;
}

/* -1 or 1 for an arrow pressed on a focused row, else 0. */
static int take_step(Ui *ui, UiState state)
{
    if (!state.focused) return 0;
    return ui_take(ui, UI_LEFT) ? -1 : ui_take(ui, UI_RIGHT);
}

static bool report_change(Ui *ui, bool changed)
{
    if (changed) ui->requests.cue = UI_CUE_MOVE;
    return changed;
}

bool widget_toggle(Ui *ui, Box box, const char *label, bool *on)
{
    Box control;
    bool used = ui_activated(ui, widget_row(ui, box, label, &control));
    if (used) *on = !*on;
    Box track = {box_right(control) - 60, box_centre(box).y - 11, 50, 22};
    Colour colour = *on ? THEME_CYAN : THEME_MUTED;
    shape_plate(
        ui->canvas, track,
        (Plate){.cut = 6, .left = colour_fade(*on ? colour : THEME_NIGHT, 0.3F), .edge = {1, colour}});
    shape_plate(ui->canvas, box_column(box_inset(track, 4, 4), *on, 2, 2), (Plate){.cut = 4, .left = colour});
    text_draw(ui->writer, (Point){track.x - 12, box_centre(box).y}, *on ? "On" : "Off",
              STYLE_SMALL(colour, .align = ALIGN_RIGHT));
    return used;
}

static int count_choices(const char *choices)
{
    int count = 1;
    for (; *choices; choices++) count += *choices == '|';
    return count;
}

static void choice_label(const char *choices, int index, char label[WORD_SIZE])
{
    text_choice_word(choices, index, label, WORD_SIZE);
    label[0] = (char)toupper((unsigned char)label[0]);
}

/* Returns whether it was clicked. */
static bool segment(Ui *ui, Box box, const char *row, const char *label, bool chosen)
{
    char name[UI_NAME_SIZE];
    FORMAT(name, "%.40s: %s", row, label);
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .pointer_only = true});
    Colour fill =
        chosen ? THEME_CYAN : colour_blend(colour_fade(THEME_NIGHT, 0.45F), THEME_LINE, state.light);
    shape_plate(ui->canvas, box, (Plate){.cut = 7, .left = fill, .edge = {chosen, fill}});
    text_draw(ui->writer, box_centre(box), label,
              STYLE_SMALL(chosen ? THEME_NIGHT : THEME_MUTED, .face = chosen ? FACE_BOLD : FACE_REGULAR,
                          .align = ALIGN_CENTRE, .max_width = box.w - 4));
    return state.clicked;
}

bool widget_choice(Ui *ui, Box box, const char *label, const char *choices, int *index)
{
    Box control;
    UiState state = widget_row(ui, box, label, &control);
    int count = count_choices(choices);
    int before = *index;
    int stepped = before + take_step(ui, state);
    *index = state.accepted ? (before + 1) % count : CLAMP(stepped, 0, count - 1);
    for (int i = 0; i < count; i++) {
        char word[WORD_SIZE];
        choice_label(choices, i, word);
        if (segment(ui, box_column(control, i, count, 4), label, word, i == before)) *index = i;
    }
    return report_change(ui, *index != before);
}

static bool arrow_button(Ui *ui, Box box, const char *row, Icon icon)
{
    char name[UI_NAME_SIZE];
    FORMAT(name, "%.40s: %s", row, icon == ICON_LEFT ? "previous" : "next");
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .pointer_only = true});
    shape_plate(
        ui->canvas, box,
        (Plate){.cut = 7, .left = colour_blend(colour_fade(THEME_NIGHT, 0.45F), THEME_LINE, state.light)});
    icon_draw(ui->canvas, icon, box_centre(box), 16, THEME_MUTED);
    return state.clicked;
}

int widget_stepper(Ui *ui, Box box, const char *label, const char *chosen)
{
    Box control;
    UiState state = widget_row(ui, box, label, &control);
    int step = take_step(ui, state) + state.accepted;
    step -= arrow_button(ui, box_column(control, 0, 8, 4), label, ICON_LEFT);
    step += arrow_button(ui, box_column(control, 7, 8, 4), label, ICON_RIGHT);
    text_draw(ui->writer, box_centre(control), chosen,
              STYLE_SMALL(THEME_CYAN, .face = FACE_BOLD, .align = ALIGN_CENTRE));
    report_change(ui, step != 0);
    return step;
}

static void draw_slider(Ui *ui, Box track, float share, float zero)
{
    float knob = track.x + track.w * share;
    float middle = box_centre(track).y;
    shape_box(ui->canvas, track, THEME_LINE);
    shape_box(ui->canvas,
              (Box){track.x + track.w * MIN(share, zero), track.y, track.w * fabsf(share - zero), track.h},
              THEME_CYAN);
    shape_polygon(ui->canvas,
                  (Point[]){{knob, middle - 10}, {knob + 8, middle}, {knob, middle + 10}, {knob - 8, middle}},
                  4, THEME_WHITE);
}

bool widget_slider(Ui *ui, Box box, const char *label, double *value, SliderOpts opts)
{
    Box control;
    UiState state = widget_row(ui, box, label, &control);
    Box track = {control.x + 8, box_centre(box).y - 2, control.w - READING_WIDTH - 16, 4};
    Box grip = {control.x, box.y, track.w + 16, box.h};
    char name[UI_NAME_SIZE];
    FORMAT(name, "%.40s: track", label);
    double range = opts.max - opts.min;
    double wanted = *value + take_step(ui, state) * opts.step;
    if (ui_target(ui, grip, (UiTargetOpts){.name = name, .pointer_only = true}).dragged)
        wanted = round((opts.min + range * (ui->pointer.x - track.x) / track.w) / opts.step) * opts.step;
    wanted = CLAMP(wanted, opts.min, opts.max);
    bool changed = fabs(wanted - *value) > opts.step / 1000;
    *value = wanted;
    draw_slider(ui, track, (float)((wanted - opts.min) / range), unit_clamp((float)(-opts.min / range)));
    text_draw(ui->writer, (Point){box_right(box) - PADDING, box_centre(box).y}, opts.reading,
              STYLE_SMALL(THEME_CYAN, .face = FACE_BOLD, .align = ALIGN_RIGHT));
    return report_change(ui, changed);
}

bool widget_tabs(Ui *ui, Box box, const char *choices, int *index)
{
    int count = count_choices(choices);
    int before = *index;
    UiState row = ui_target(ui, box, (UiTargetOpts){.name = "Tabs"});
    int step = take_step(ui, row) + row.accepted + ui_take(ui, UI_TAB_AFTER) - ui_take(ui, UI_TAB_BEFORE);
    *index = (before + step + count) % count;
    shape_box(ui->canvas, (Box){box.x, box_bottom(box) - 1, box.w, 1}, THEME_LINE);
    Box tab = {box.x, box.y, 0, MIN(box.h, WIDGET_HEIGHT)}; /* a taller box has room for a second row */
    for (int i = 0; i < count; i++, tab.x += tab.w) {
        char word[WORD_SIZE];
        choice_label(choices, i, word);
        TextStyle style = STYLE_SMALL(THEME_WHITE, .face = FACE_BOLD, .align = ALIGN_CENTRE);
        tab.w = text_width(ui->writer, word, style) + 2 * PADDING;
        if (box_right(tab) > box_right(box)) tab = (Box){box.x, box_bottom(tab), tab.w, tab.h};
        UiState state = ui_target(ui, tab, (UiTargetOpts){.name = word, .pointer_only = true});
        if (state.clicked) *index = i;
        Colour accent = colour_blend(THEME_CYAN, THEME_PINK, row.light);
        if (i == before) {
            shape_fade_down(ui->canvas, tab, colour_fade(accent, 0),
                            colour_fade(accent, 0.25F + row.light / 3));
            shape_box(ui->canvas, (Box){tab.x, box_bottom(tab) - 3, tab.w, 3}, accent);
        } else {
            style.colour = colour_blend(THEME_MUTED, THEME_WHITE, state.light);
        }
        text_draw(ui->writer, box_centre(tab), word, style);
    }
    return report_change(ui, *index != before);
}
