#include "client/screens/search_services.h"

#include "client/net/server_sources.h"
#include "client/screens/trace.h"

/* As "YouTube, Internet Archive and Audius". Returns how many the player's words would go to. */
static int name_services(const Screens *screens, char text[static UI_NAME_SIZE])
{
    const ServerView *server = &screens->view->server;
    const char *names[SEARCH_SOURCES_MAX];
    int count = 0;
    for (int i = 0; i < server->sources.count; i++) {
        const char *source = server->sources.names[i];
        if (source_is_outside(source) && source_is_switched_on(screens->settings, source))
            names[count++] = source_display_name(source);
    }
    text[0] = '\0';
    for (int i = 0; i < count; i++)
        format_into(text + strlen(text), UI_NAME_SIZE - strlen(text), "%s%s",
                    i == 0          ? ""
                    : i + 1 < count ? ", "
                                    : " and ",
                    names[i]);
    return count;
}

bool search_services_exist(const Screens *screens)
{
    char names[UI_NAME_SIZE];
    return !screens->view->server.sources.answered || name_services(screens, names) > 0;
}

void search_services_draw(Screens *screens, Box panel, UiId *traced)
{
    if (screens->view->server.sources.count == 0) return;
    char names[UI_NAME_SIZE],
        text[2 * UI_NAME_SIZE] = "Online search is off, so your words go to no outside service.";
    if (name_services(screens, names) > 0) FORMAT(text, "Searching online sends your words to %s.", names);
    TextStyle style = STYLE_SMALL(THEME_MUTED);
    Box inside = box_inset(panel, 18, 10);
    panel.h = text_paragraph_height(screens->ui->writer, inside.w, text, style) + 20;
    inside.h = panel.h;
    shape_plate(screens->ui->canvas, panel, (Plate){.cut = THEME_CONTROL_CUT, .left = THEME_PANEL});
    text_paragraph(screens->ui->writer, inside, text, style);
    if (*traced != ui_id(text)) trace_message(text);
    *traced = ui_id(text);
}
