#include "client/screens/search_header.h"

#include "client/screens/music.h"
#include "client/screens/page.h"
#include "client/screens/setting_widget.h"
#include "client/screens/stack.h"

enum { TOP = 44, WIDTH = 142, MUSIC_WIDTH = 206, QUEUE_WIDTH = 150 };

void search_header_quit(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_QUIT);
}

static bool has_queue(const Screens *screens)
{
    return screens->view->queue.songs.count > 0;
}

/* A phone's browser cannot choose a folder. */
static bool has_music_button(const Screens *screens)
{
    return !screens->view->in_browser || !screens->view->has_touch_screen;
}

static void queue_button(Screens *screens, Box box)
{
    const QueueView *queue = &screens->view->queue;
    char label[48] = "Queue";
    if (queue->next < queue->songs.count) FORMAT_MORE(label, " %zu", queue->songs.count - queue->next);
    if (widget_changing_button(screens->ui, box, ICON_LIST, label, "Queue"))
        stack_open(screens, &screen_queue);
}

static void music_button(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    if (screens->view->in_browser) {
        if (widget_button(ui, box, ICON_FOLDER, "Play a folder"))
            HUB_POST(screens->hub, REQUEST_CHOOSE_FILE, .on = true);
        return;
    }
    bool is_new = screens->view->collection.folders.count == 0 && !ui->upright;
    if (is_new ? widget_main_button(ui, box, ICON_PLUS, "Add your music")
               : widget_button(ui, box, ui->upright ? ICON_NONE : ICON_FOLDER, "Your music"))
        music_open(screens);
}

int search_header_buttons_below(const Screens *screens)
{
    return has_queue(screens) + has_music_button(screens);
}

void search_header_below(Screens *screens, Box row, int columns)
{
    if (has_queue(screens))
        queue_button(screens,
                     box_column(row, columns - search_header_buttons_below(screens), columns, WIDGET_GAP));
    if (has_music_button(screens)) music_button(screens, box_column(row, columns - 1, columns, WIDGET_GAP));
}

static Box left_of(Box box, float width)
{
    return (Box){box.x - WIDGET_GAP - width, box.y, width, box.h};
}

void search_header(Screens *screens)
{
    Ui *ui = screens->ui;
    Box last = {box_right(ui->page) - WIDTH, TOP, WIDTH, WIDGET_HEIGHT};
    Box settings = ui->upright ? last : left_of(last, WIDTH), music = left_of(settings, MUSIC_WIDTH);
    page_logo(screens);
    if (!ui->upright && has_queue(screens))
        queue_button(screens, left_of(has_music_button(screens) ? music : settings, QUEUE_WIDTH));
    if (!ui->upright && has_music_button(screens)) music_button(screens, music);
    if (widget_button(ui, settings, ICON_SLIDERS, "Settings")) stack_open(screens, &screen_settings);
    if (ui->upright) return;
    bool is_full = screens->settings->game.fullscreen;
    if (!screens->view->in_browser) {
        if (widget_button(ui, last, ICON_POWER, "Quit")) search_header_quit(screens);
    } else if (widget_button(ui, last, ICON_EYE, is_full ? "Window" : "Fullscreen")) {
        setting_change(screens, "video.fullscreen", is_full ? "false" : "true");
    }
}
