#include "client/screens/page.h"

#include "client/screens/menu_input.h"
#include "client/ui/logo.h"

enum {
    FOOTER_RISE = 38,
    BUTTON_WIDTH = 176,
    BUTTON_HEIGHT = 54,
    HINT_GAP = 28,
    KEY_GAP = 9,
    REMARK_WIDTH = 720,
    TOP_SHADE = 250,
    BOTTOM_SHADE = 130
};

void page_shade(Screens *screens)
{
    Canvas *canvas = screens->ui->canvas;
    Box window = canvas_bounds(canvas);
    Colour clear = colour_fade(THEME_NIGHT, 0);
    float low = screens->ui->stage.h - BOTTOM_SHADE;
    shape_fade_down(canvas, (Box){window.x, window.y, window.w, TOP_SHADE - window.y},
                    colour_fade(THEME_NIGHT, 0.6F), clear);
    shape_fade_down(canvas, (Box){window.x, low, window.w, box_bottom(window) - low}, clear, THEME_NIGHT);
}

void page_logo(Screens *screens)
{
    logo_draw(screens->ui->canvas, (Point){screens->ui->page.x + 2, 67}, screens->ui->upright ? 52 : 62);
}

void page_heading(Screens *screens, const char *title, Colour colour, const char *subtitle)
{
    Ui *ui = screens->ui;
    Point at = {ui->page.x, ui->upright ? 46 : 66};
    page_shade(screens);
    float width = text_draw(ui->writer, at, title, decor_neon(THEME_TITLE, colour, ALIGN_LEFT)) + 28;
    if (ui->upright)
        text_draw(ui->writer, (Point){at.x, at.y + 42}, subtitle,
                  STYLE_SMALL(THEME_MUTED, .max_width = ui->page.w));
    else
        text_draw(ui->writer, (Point){at.x + width, at.y + 6}, subtitle,
                  STYLE_BODY(THEME_MUTED, .max_width = ui->page.w - width));
}

Box page_middle(const Ui *ui, float width, float height)
{
    width = MIN(width, ui->page.w);
    return (Box){(ui->stage.w - width) / 2, (ui->stage.h - height) / 2 - 20, width, height};
}

Footer page_footer(Screens *screens)
{
    return (Footer){screens->ui, screens->ui->page.x, screens->ui->stage.h - FOOTER_RISE, 0};
}

/* A finger has no keys to be told of, so each action is a button. Back comes first, wherever it is added. */
static bool add_button(Footer *footer, UiAction action, const char *label)
{
    Ui *ui = footer->ui;
    int place = action == UI_BACK ? 0 : ++footer->buttons;
    Box box = {ui->page.x + (float)(place * (BUTTON_WIDTH + 12)), footer->y - BUTTON_HEIGHT / 2.0F,
               BUTTON_WIDTH, BUTTON_HEIGHT};
    return ui->enabled && widget_pointer_button(ui, box, action == UI_BACK ? ICON_LEFT : ICON_NONE, label);
}

static bool add_hint(Footer *footer, UiAction action, const char *label, bool clickable)
{
    Ui *ui = footer->ui;
    if (ui->by_touch) return clickable && add_button(footer, action, label);
    const char *key = menu_input_key_name(action, ui->device);
    if (!key || !ui->enabled) return false;
    TextStyle style = STYLE_SMALL(THEME_MUTED);
    float key_width = decor_key(ui, (Point){footer->x, footer->y}, key) + KEY_GAP;
    Box box = {footer->x, footer->y - 20, key_width + text_width(ui->writer, label, style), 40};
    char id[UI_NAME_SIZE]; /* a button may have the same label */
    FORMAT(id, "hint %s", label);
    UiState state = {0};
    if (clickable) state = ui_target(ui, box, (UiTargetOpts){.name = label, .key = id, .pointer_only = true});
    style.colour = colour_blend(THEME_MUTED, THEME_WHITE, state.light);
    text_draw(ui->writer, (Point){box.x + key_width, footer->y}, label, style);
    footer->x = box_right(box) + HINT_GAP;
    return state.clicked;
}

void footer_remark(const Footer *footer, const char *text)
{
    if (footer->ui->enabled && !footer->ui->upright)
        text_draw(footer->ui->writer, (Point){box_right(footer->ui->page), footer->y}, text,
                  STYLE_SMALL(THEME_MUTED, .align = ALIGN_RIGHT, .max_width = REMARK_WIDTH));
}

void footer_hint(Footer *footer, UiAction action, const char *label)
{
    add_hint(footer, action, label, false);
}

bool footer_action(Footer *footer, UiAction action, const char *label)
{
    bool used = add_hint(footer, action, label, true) || ui_take(footer->ui, action);
    if (used) footer->ui->requests.cue = action == UI_BACK ? UI_CUE_BACK : UI_CUE_ACCEPT;
    return used;
}
