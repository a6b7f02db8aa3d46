/* The queue: what has been played and scored, and what is still to come. */
#include "client/screens/flow.h"
#include "client/screens/sleeve.h"
#include "client/screens/song_list.h"
#include "client/screens/song_row.h"
#include "client/screens/stack.h"

typedef struct {
    Grid grid;
    bool is_placed; /* the next song has been scrolled to */
} QueueScreen;

static SleeveRoom draw_sleeve(Screens *screens)
{
    static const QueuedSong nothing = {.song.title = "Queue"};
    const QueueView *queue = &screens->view->queue;
    size_t count = queue->songs.count, played = 0;
    double left_s = 0;
    for (size_t i = 0; i < count; i++) {
        const QueuedSong *queued = &queue->songs.items[i];
        played += queued->state == QUEUED_CLEARED || queued->state == QUEUED_FAILED;
        if (i >= queue->next) left_s += queued->song.duration_s;
    }
    char facts[96];
    FORMAT(facts, "%s", format_count((int64_t)count, "song").text);
    if (played > 0) FORMAT(facts, "%zu of %zu played", played, count);
    if (left_s > 0) FORMAT_MORE(facts, "  ·  %s to go", format_duration(left_s).text);
    const QueuedSong *shown = count > 0 ? &queue->songs.items[MIN(queue->next, count - 1)] : &nothing;
    return sleeve_draw(screens, &(Sleeve){"QUEUE", queue->name[0] ? queue->name : "Your songs", "", facts,
                                          &shown->song, shown->path, queue->total});
}

static void buttons(Screens *screens, Box row)
{
    Ui *ui = screens->ui;
    const QueueView *queue = &screens->view->queue;
    bool is_over = queue->next == queue->songs.count;
    const char *label = is_over ? "Play again" : queue->next > 0 ? "Play on" : "Play";
    if (widget_main_button(ui, box_column(row, 0, 3, WIDGET_GAP), ICON_PLAY, label))
        HUB_POST(screens->hub, REQUEST_QUEUE_PLAY, .amount = is_over ? 0 : (int)queue->next, .on = true);
    if (widget_button(ui, box_column(row, 1, 3, WIDGET_GAP), ICON_SHUFFLE, "Shuffle"))
        HUB_POST(screens->hub, REQUEST_QUEUE_SHUFFLE);
    if (!widget_button(ui, box_column(row, 2, 3, WIDGET_GAP), ICON_CROSS, "Clear")) return;
    HUB_POST(screens->hub, REQUEST_QUEUE_DROP, .amount = -1);
    stack_close(screens, &screen_queue);
}

static void show(Screens *screens, void *state)
{
    (void)screens;
    ((QueueScreen *)state)->is_placed = false;
}

static void run(Screens *screens, void *state)
{
    QueueScreen *screen = state;
    Ui *ui = screens->ui;
    Grid *grid = &screen->grid;
    const QueueView *queue = &screens->view->queue;
    SleeveRoom room = draw_sleeve(screens);
    if (queue->songs.count > 0) buttons(screens, room.buttons);
    bool has_focus = false;
    song_rows_begin(ui, grid, room.list, queue->songs.count);
    if (!screen->is_placed && !grid_has_focus(ui, grid) && queue->next < queue->songs.count)
        grid->scroll.goal = ((double)queue->next - 3) * (grid->opts.cell_height + grid->opts.gap);
    screen->is_placed = true;
    for (size_t i = grid->first; i < grid->end; i++) has_focus |= song_row_queued(screens, grid, i);
    grid_end(ui, grid);
    if (queue->songs.count == 0)
        song_list_draw_empty(ui, room.list, "The queue is empty",
                             "Add a song with its plus, or play an album.");
    Footer footer = page_footer(screens);
    footer_hint(&footer, UI_ACCEPT, "Choose");
    if (has_focus && !ui->by_touch && footer_action(&footer, UI_EXTRA, "Remove"))
        HUB_POST(screens->hub, REQUEST_QUEUE_DROP, .amount = (int)grid->focus);
    if (footer_action(&footer, UI_BACK, "Back")) stack_close(screens, &screen_queue);
}

const Screen screen_queue = {.name = "queue", .state_size = sizeof(QueueScreen), .run = run, .show = show};
