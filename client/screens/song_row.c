#include "client/screens/song_row.h"

#include "client/net/server_sources.h"
#include "client/screens/cover_cache.h"
#include "client/screens/toast.h"
#include "client/screens/verdict.h"
#include "common/base/text.h"

enum {
    ROW_HEIGHT = 58,
    ROW_GAP = 6,
    COVER = 46,
    ICON_ROOM = 42,
    FACTS_ROOM = 112,
    RANK_ROOM = 46,
    LINE = 12
};

void song_rows_begin(Ui *ui, Grid *grid, Box box, size_t count)
{
    grid_begin(ui, grid, box, (GridOpts){count, 1, ROW_HEIGHT, ROW_GAP});
}

bool song_is_marked_own(const Screens *screens, const SongRef *song)
{
    return song->is_own && !screens->view->server.is_private;
}

void song_toggle_favourite(Screens *screens, const SongRef *song)
{
    HUB_POST(screens->hub, REQUEST_FAVOURITE, .song = *song, .on = !song->favourite);
}

void song_add_to_queue(Screens *screens, const SongRef *song)
{
    char text[SONG_TEXT_SIZE + 32];
    FORMAT(text, "%s is in the queue.", song->title);
    toast_say(screens, text);
    HUB_POST(screens->hub, REQUEST_QUEUE_SONG, .song = *song);
}

static Colour quiet_colour(const GridCell *cell)
{
    return colour_blend(THEME_MUTED, THEME_TEXT, cell->state.light);
}

/* The plate, the cover and the names, which end before `right`. */
static void draw_names(Screens *screens, const GridCell *cell, const SongRef *song, const char *path,
                       float right)
{
    Ui *ui = screens->ui;
    float left = cell->box.x + COVER + 26, middle = box_centre(cell->box).y, room = right - left - 8;
    char credit[2 * SONG_TEXT_SIZE + 8];
    FORMAT(credit, "%s%s%s", song->artist, song->artist[0] && song->album[0] ? "  ·  " : "", song->album);
    decor_control(ui, cell->box, cell->state.light);
    cover_cache_draw(screens, (Box){cell->box.x + 12, middle - COVER / 2.0F, COVER, COVER}, song, path);
    text_draw(ui->writer, (Point){left, middle - (credit[0] ? LINE - 1.0F : 0)}, song->title,
              STYLE_STRONG(THEME_WHITE, .max_width = room));
    text_draw(ui->writer, (Point){left, middle + LINE + 1}, credit,
              STYLE_SMALL(quiet_colour(cell), .max_width = room));
}

static void draw_rank(Ui *ui, Point centre, const char *rank)
{
    Colour colour = verdict_rank_colour(rank);
    shape_octagon(ui->canvas, centre, 17, 0, (Stroke){1.5F, colour, .glow = 4});
    text_draw(ui->writer, (Point){centre.x - 1, centre.y}, rank,
              (TextStyle){.size = rank[1] ? THEME_CAPTION : THEME_SMALL,
                          .face = FACE_DISPLAY,
                          .colour = colour,
                          .align = ALIGN_CENTRE});
}

static TextStyle note_style(Colour colour)
{
    return (TextStyle){.size = THEME_CAPTION, .colour = colour, .align = ALIGN_RIGHT};
}

/* Where it comes from, if that is worth saying, and its tempo if there is room. */
static void draw_origin(Screens *screens, const GridCell *cell, const SongRef *song, Point right)
{
    Ui *ui = screens->ui;
    bool is_here = song->cached || song->kept || !source_is_outside(song->source);
    bool is_own = song_is_marked_own(screens, song);
    const char *origin = is_own                            ? "Yours"
                         : source_is_outside(song->source) ? source_display_name(song->source)
                                                           : "";
    Figure tempo;
    FORMAT(tempo.text, "%.0f BPM", song->tempo_bpm);
    if (song->tempo_bpm > 0 && (is_own || !origin[0]))
        right.x -= text_draw(ui->writer, right, tempo.text, note_style(quiet_colour(cell))) + 8;
    right.x -= text_draw(ui->writer, right, origin, note_style(is_here ? THEME_CYAN : quiet_colour(cell)));
    if (!is_here)
        icon_draw(ui->canvas, ICON_DOWNLOAD, (Point){right.x - 12, right.y - 1}, 13, quiet_colour(cell));
}

static void draw_facts(Screens *screens, const GridCell *cell, const SongRef *song, SongLevel level,
                       float right)
{
    Ui *ui = screens->ui;
    float middle = box_centre(cell->box).y, upper = middle - LINE + 1;
    Figure length = song->duration_s > 0 ? format_duration(song->duration_s) : (Figure){""}, stars;
    float width = text_draw(ui->writer, (Point){right, upper}, length.text,
                            STYLE_SMALL(THEME_TEXT, .align = ALIGN_RIGHT));
    draw_origin(screens, cell, song, (Point){right, middle + LINE + 1});
    if (level.stars_tenths == 0) return;
    float star = right - MAX(width, 40) - 16;
    FORMAT(stars.text, "%d.%d", level.stars_tenths / 10, level.stars_tenths % 10);
    icon_draw(ui->canvas, ICON_STAR_FULL, (Point){star, upper - 1}, 13, THEME_GOLD);
    text_draw(ui->writer, (Point){star - 10, upper}, stars.text,
              STYLE_SMALL(THEME_GOLD, .face = FACE_BOLD, .align = ALIGN_RIGHT));
}

static SongLevel chosen_level(const Screens *screens, const SongRef *song)
{
    return song->levels[screens->settings->game.mode][screens->settings->game.difficulty];
}

typedef struct {
    const char *verb, *title;
    size_t row;
    int place; /* from the right */
    Icon icon;
    bool is_lit;
} RowIcon;

/* A click on it is not one on the row. */
static bool row_icon(Ui *ui, GridCell *cell, RowIcon icon)
{
    Box box = {box_right(cell->box) - 6 - (float)(ICON_ROOM * (icon.place + 1)), cell->box.y, ICON_ROOM,
               cell->box.h};
    char name[UI_NAME_SIZE], key[48];
    FORMAT(name, "%s: %s", icon.verb, icon.title);
    FORMAT(key, "icon %d of %zu", icon.place, icon.row);
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = name, .key = key, .pointer_only = true});
    Colour plain =
        colour_blend(colour_blend(THEME_LINE, THEME_TEXT, cell->state.light), THEME_GOLD, state.light);
    icon_draw(ui->canvas, icon.icon, box_centre(box), 20, icon.is_lit ? THEME_GOLD : plain);
    if (state.light > 0) cell->state.clicked = false;
    return ui_activated(ui, state);
}

bool song_row(Screens *screens, Grid *grid, size_t index, const SongRef *song)
{
    Ui *ui = screens->ui;
    GridCell cell = grid_cell(ui, grid, index, song->title);
    if (cell.seen) {
        SongLevel level = chosen_level(screens, song);
        float right = box_right(cell.box) - 2 * ICON_ROOM - 14, facts = right - FACTS_ROOM;
        draw_names(screens, &cell, song, NULL, facts - (level.rank[0] ? RANK_ROOM : 0));
        draw_facts(screens, &cell, song, level, right);
        if (level.rank[0])
            draw_rank(ui, (Point){facts - RANK_ROOM / 2.0F, box_centre(cell.box).y}, level.rank);
        if (row_icon(ui, &cell, (RowIcon){"Queue", song->title, index, 1, ICON_PLUS, false}))
            song_add_to_queue(screens, song);
        if (row_icon(ui, &cell,
                     (RowIcon){song->favourite ? "Starred" : "Star", song->title, index, 0,
                               song->favourite ? ICON_STAR_FULL : ICON_STAR, song->favourite}))
            song_toggle_favourite(screens, song);
    }
    if (ui_activated(ui, cell.state)) HUB_POST(screens->hub, REQUEST_LOAD_SONG, .song = *song);
    return cell.state.focused;
}

static void draw_outcome(Ui *ui, const QueuedSong *queued, Point right)
{
    if (queued->state == QUEUED_UNPLAYABLE) {
        text_draw(ui->writer, right, "Cannot be played", STYLE_SMALL(THEME_RED, .align = ALIGN_RIGHT));
        return;
    }
    text_draw(ui->writer, right, format_score(queued->score).text,
              STYLE_STRONG(THEME_CYAN, .align = ALIGN_RIGHT));
    draw_rank(ui, (Point){right.x - FACTS_ROOM - RANK_ROOM / 2.0F, right.y}, queued->rank);
}

bool song_row_queued(Screens *screens, Grid *grid, size_t index)
{
    Ui *ui = screens->ui;
    const QueuedSong *queued = &screens->view->queue.songs.items[index];
    GridCell cell = grid_cell(ui, grid, index, queued->song.title);
    if (cell.seen) {
        float right = box_right(cell.box) - ICON_ROOM - 14;
        draw_names(screens, &cell, &queued->song, queued->path, right - FACTS_ROOM - RANK_ROOM);
        if (queued->state == QUEUED_WAITING)
            draw_facts(screens, &cell, &queued->song, chosen_level(screens, &queued->song), right);
        else
            draw_outcome(ui, queued, (Point){right, box_centre(cell.box).y});
        if (queued->state == QUEUED_WAITING && index == screens->view->queue.next)
            text_draw(ui->writer, (Point){right - FACTS_ROOM, box_centre(cell.box).y}, "NEXT",
                      STYLE_CAPTION(THEME_CYAN, .align = ALIGN_RIGHT));
        if (row_icon(ui, &cell, (RowIcon){"Remove", queued->song.title, index, 0, ICON_CROSS, false}))
            HUB_POST(screens->hub, REQUEST_QUEUE_DROP, .amount = (int)index);
    }
    if (ui_activated(ui, cell.state)) HUB_POST(screens->hub, REQUEST_QUEUE_PLAY, .amount = (int)index);
    return cell.state.focused;
}

bool song_row_group(Screens *screens, Grid *grid, size_t index, const ShelfItem *group)
{
    Ui *ui = screens->ui;
    GridCell cell = grid_cell(ui, grid, index, group->song.title);
    if (cell.seen) {
        Point right = {box_right(cell.box) - ICON_ROOM - 14, box_centre(cell.box).y};
        draw_names(screens, &cell, &group->song, NULL, right.x - FACTS_ROOM - RANK_ROOM);
        Icon icon = group->opens == SHELF_FOLDER ? ICON_FOLDER : ICON_RIGHT;
        icon_draw(ui->canvas, icon, (Point){right.x + 8 + ICON_ROOM / 2.0F, right.y}, 20,
                  quiet_colour(&cell));
        right.x -= text_draw(ui->writer, right, format_count(group->song_count, "song").text,
                             STYLE_SMALL(THEME_TEXT, .align = ALIGN_RIGHT)) +
                   12;
        if (song_is_marked_own(screens, &group->song))
            text_draw(ui->writer, right, "Yours", note_style(THEME_CYAN));
    }
    return ui_activated(ui, cell.state);
}
