/* The settings' page for where songs come from. */
#include "client/screens/advice.h"
#include "client/screens/music.h"
#include "client/screens/setting_widget.h"
#include "client/screens/settings.h"

enum { TEXT_LIMIT = 512, CAPTION_ROOM = 26 };

static void fill(TypedText *entry, const char *text)
{
    entry->edit.limit = TEXT_LIMIT;
    text_edit_set(&entry->edit, text);
}

static void draw_status(Screens *screens, Box panel)
{
    Ui *ui = screens->ui;
    const GameView *view = screens->view;
    bool unusable = view->server.state == SERVER_UNUSABLE;
    const Error *error = unusable ? &view->server.error : view->search.failed ? &view->search.error : NULL;
    bool waiting = !unusable && (view->server.state == SERVER_STARTING || view->search.busy);
    Colour accent = waiting ? THEME_CYAN : error ? THEME_RED : THEME_GREEN;
    Point icon = {panel.x + 34, panel.y + 32};
    const char *detail = view->server.is_private && !view->in_browser ? "A private server on this computer"
                                                                      : view->server.host;
    decor_panel(ui, panel, accent);
    if (waiting)
        decor_spinner(ui, icon, 10);
    else
        icon_draw(ui->canvas, error ? ICON_WARNING : ICON_CHECK, icon, 22, accent);
    const char *headline = waiting ? "Connecting" : error ? advice_for(error->code).headline : "Connected";
    text_draw(ui->writer, (Point){icon.x + 24, icon.y}, headline, STYLE_STRONG(accent));
    text_paragraph(ui->writer, (Box){panel.x + 24, panel.y + 52, panel.w - 48, panel.h - 60},
                   error && !waiting ? error->msg : detail, STYLE_SMALL(THEME_TEXT));
}

static Box captioned(Ui *ui, Box box, float y, const char *caption)
{
    text_draw(ui->writer, (Point){box.x + 2, y + 8}, caption, STYLE_CAPTION(THEME_TEXT, .halo = THEME_NIGHT));
    return (Box){box.x, y + CAPTION_ROOM, box.w, WIDGET_HEIGHT};
}

static void address(Screens *screens, TypedText *entry, Box field)
{
    Ui *ui = screens->ui;
    Box buttons = {field.x, field.y + WIDGET_STEP, field.w, WIDGET_HEIGHT};
    bool chosen = typing_field(screens, field, entry,
                               (TextFieldOpts){.name = "Address",
                                               .placeholder = "Paste the address you were given",
                                               .masked = true});
    chosen |= widget_main_button(ui, box_column(buttons, 0, 3, WIDGET_GAP), ICON_GLOBE, "Connect");
    bool native = !screens->view->in_browser;
    if (native && widget_button(ui, box_column(buttons, 1, 3, WIDGET_GAP), ICON_PASTE, "Paste")) {
        text_edit_apply(&entry->edit, &(UiInput){.action = UI_SELECT_ALL});
        ui_focus(ui, "Address");
        ui->requests.paste = true;
    }
    if (native &&
        widget_button(ui, box_column(buttons, 2, 3, WIDGET_GAP), ICON_NONE, "Use the private server")) {
        fill(entry, "");
        chosen = true;
    }
    if (chosen) setting_change(screens, "net.server", entry->edit.text);
}

const char *settings_server_page(Screens *screens, ServerPage *page, Box box)
{
    Ui *ui = screens->ui;
    if (!page->filled) {
        fill(&page->address, screens->settings->game.server);
        page->filled = true;
    }
    address(screens, &page->address, captioned(ui, box, box.y, "SERVER ADDRESS"));
    draw_status(screens, (Box){box.x, box.y + 146, box.w, 136});
    if (screens->view->run.phase != PHASE_NONE || screens->view->song.ready) return NULL;
    if (screens->view->in_browser) return "To play from another server, open its address in the browser.";
    Box button =
        box_column(captioned(ui, box, box.y + 310, "FOLDERS OF THE PRIVATE SERVER"), 0, 3, WIDGET_GAP);
    if (widget_button(ui, button, ICON_FOLDER, "Your music")) music_open(screens);
    if (ui_has_focus(ui, "Your music")) return "These songs stay in view while you use another server.";
    if (ui_has_focus(ui, "Tabs")) return NULL;
    return "Whoever runs a server gets its address with “tactusd address”. With none, the game runs its own.";
}
