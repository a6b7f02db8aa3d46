/* A loaded song: what it is like, how to play it, and how it went before. */
#include "client/modes/mode.h"
#include "client/net/server_sources.h"
#include "client/screens/flow.h"
#include "client/screens/page.h"
#include "client/screens/practice.h"
#include "client/screens/setting_widget.h"
#include "client/screens/shelf.h"
#include "client/screens/song_art.h"
#include "client/screens/song_records.h"
#include "client/screens/song_row.h"
#include "client/screens/stack.h"
#include "common/base/text.h"

enum {
    PROFILE_HEIGHT = 102,
    FIGURES_HEIGHT = 72,
    CHOICES_WIDTH = 660,
    CHOICES_HEIGHT = 286,
    STAR = 52,
    NEXT_WIDTH = 138
};

typedef struct {
    Box queue, alike; /* the next song, and songs like this one */
    Box cover, title, figures, profile, choices, records;
    Point warning; /* the middle of its right edge */
} Layout;

static const float DOUBTFUL_CONFIDENCE = 0.35F;

typedef struct {
    bool previewing;
    Scroll scroll;
} SongScreen;

static void show(Screens *screens, void *state)
{
    ((SongScreen *)state)->previewing = false;
    if (!screens->ui->focus) ui_focus(screens->ui, "Play");
}

static Layout lay_out(const Ui *ui)
{
    Box page = ui->page;
    if (ui->upright) {
        Box choices = {page.x, 372, page.w, CHOICES_HEIGHT + 20};
        float lower = box_bottom(choices) + 14;
        return (Layout){
            .alike = {box_right(page) - STAR, 48 + STAR + WIDGET_GAP, STAR, STAR},
            .queue = {box_right(page) - 2 * STAR - WIDGET_GAP, 48 + STAR + WIDGET_GAP, STAR, STAR},
            .cover = {page.x + 2, 32, 128, 128},
            .title = {page.x + 150, 48, page.w - 150 - STAR - 8, 128},
            .figures = {page.x, 174, page.w, FIGURES_HEIGHT},
            .profile = {page.x, 256, page.w, PROFILE_HEIGHT},
            .choices = choices,
            .records = {page.x, lower, page.w, MIN(page.h - lower, 400)},
            .warning = {box_right(page), 20}};
    }
    Box choices = {page.x, page.h - CHOICES_HEIGHT, CHOICES_WIDTH, CHOICES_HEIGHT};
    return (Layout){.alike = {page.x + 954, 152, page.w - 954, FIGURES_HEIGHT},
                    .queue = {box_right(page) - STAR - WIDGET_GAP - NEXT_WIDTH, 48, NEXT_WIDTH, STAR},
                    .cover = {page.x + 2, 48, 176, 176},
                    .title = {page.x + 212, 48, page.w - 212 - STAR - 20, 176},
                    .figures = {page.x + 212, 152, 730, FIGURES_HEIGHT},
                    .profile = {page.x, 242, page.w, PROFILE_HEIGHT},
                    .choices = choices,
                    .records = {box_right(choices) + 24, choices.y, page.w - choices.w - 24, choices.h},
                    .warning = {box_right(page), 126}};
}

static void draw_title(Screens *screens, Box box, float artist_width)
{
    Ui *ui = screens->ui;
    const SongView *song = &screens->view->song;
    TextStyle title = {.size = ui->upright ? THEME_LARGE : THEME_TITLE,
                       .face = FACE_BOLD,
                       .colour = THEME_WHITE,
                       .halo = THEME_NIGHT,
                       .max_width = box.w};
    text_draw(ui->writer, (Point){box.x, box.y + 24}, song->ref.title, title);
    char credit[2 * SONG_TEXT_SIZE + 8];
    FORMAT(credit, "%s", song->ref.artist[0] ? song->ref.artist : source_display_name(song->ref.source));
    if (song->ref.album[0] && !ui->upright) FORMAT_MORE(credit, "  ·  %s", song->ref.album);
    text_draw(ui->writer, (Point){box.x, box.y + 70}, credit,
              (TextStyle){.size = ui->upright ? THEME_BODY : THEME_LARGE,
                          .colour = THEME_MUTED,
                          .halo = THEME_NIGHT,
                          .max_width = artist_width});
}

static void draw_figures(Ui *ui, const Level *level, Box box)
{
    Figure tempo = {"Free"};
    Figure meter = {"–"};
    if (level->tempo_bpm > 0) FORMAT(tempo.text, "%.0f BPM", level->tempo_bpm);
    if (level->tempo_bpm > 0) FORMAT(meter.text, "%d", level->meter);
    Point at = {box.x + 16, box.y + 21};
    /* The world behind can be bright and busy. */
    shape_plate(ui->canvas, box, (Plate){.cut = THEME_CONTROL_CUT, .left = colour_fade(THEME_PANEL, 0.85F)});
    decor_figure(ui, at, "TEMPO", tempo.text, THEME_CYAN);
    decor_figure(ui, (Point){at.x + 0.24F * box.w, at.y}, ui->upright ? "BAR" : "BEATS A BAR", meter.text,
                 THEME_TEXT);
    decor_figure(ui, (Point){at.x + (ui->upright ? 0.38F : 0.46F) * box.w, at.y}, "LENGTH",
                 format_duration(level->duration_ms / 1000.0).text, THEME_TEXT);
    decor_figure(ui, (Point){at.x + (ui->upright ? 0.56F : 0.62F) * box.w, at.y}, "MOVES",
                 format_score((int64_t)level->objects.count).text, THEME_TEXT);
    Figure stars;
    FORMAT(stars.text, "%d.%d stars", level->stars_tenths / 10, level->stars_tenths % 10);
    decor_figure(ui, (Point){at.x + 0.745F * box.w, at.y}, "DIFFICULTY", stars.text, THEME_GOLD);
}

/* Returns its width. */
static float draw_warning(Screens *screens, Point right)
{
    Ui *ui = screens->ui;
    const SongView *song = &screens->view->song;
    const char *text = NULL;
    if (song->timeline->confidence < DOUBTFUL_CONFIDENCE)
        text = "The beat was hard to hear. Try Fix the beat.";
    if (song->level->tempo_bpm <= 0) text = "No steady beat: moves follow the notes.";
    if (song->level->objects.count == 0) text = "This song gives nothing to play.";
    if (!text) return 0;
    float width = text_width(ui->writer, text, STYLE_SMALL(THEME_GOLD)) + 62;
    Box box = {right.x - width, right.y - 19, width, 38};
    shape_plate(
        ui->canvas, box,
        (Plate){.cut = THEME_CONTROL_CUT, .left = THEME_PANEL, .edge = {.width = 1, .colour = THEME_GOLD}});
    icon_draw(ui->canvas, ICON_WARNING, (Point){box.x + 24, right.y - 1}, 18, THEME_GOLD);
    text_draw(ui->writer, (Point){box.x + 44, right.y}, text, STYLE_SMALL(THEME_GOLD));
    return width;
}

static void world_row(Screens *screens, Box box)
{
    const SongView *song = &screens->view->song;
    int world = (int)look_world(&song->level->look, screens->settings->video.world);
    int step = widget_stepper(screens->ui, box, "World", world_titles[world]);
    if (step == 0) return;
    if (screens->settings->video.world != 0)
        setting_change_value(screens, "video.world", 0, false); /* it would hide the choice */
    world = (world + step + WORLD_COUNT) % WORLD_COUNT;
    bool is_its_own = world == (int)world_for(song_traits(song->timeline));
    SongFixes fixes = song->fixes;
    text_copy(fixes.world, sizeof fixes.world, is_its_own ? "" : world_names[world]);
    HUB_POST(screens->hub, REQUEST_FIX_SONG, .fixes = fixes);
}

static void choices(Screens *screens, Box box)
{
    static const SettingControl mode = {.key = "game.mode", .label = "Mode"};
    static const SettingControl difficulty = {.key = "game.difficulty", .label = "Difficulty"};
    Ui *ui = screens->ui;
    Box extras = {box.x, box_bottom(box) - WIDGET_HEIGHT, box.w, WIDGET_HEIGHT};
    Box play = {box.x, box.y + 2 * WIDGET_STEP + 4, box.w, extras.y - box.y - 2 * WIDGET_STEP - 16};
    setting_widget(screens, (Box){box.x, box.y, box.w, WIDGET_HEIGHT}, &mode, false);
    setting_widget(screens, (Box){box.x, box.y + WIDGET_STEP, box.w, WIDGET_HEIGHT}, &difficulty, false);
    if (widget_main_button(ui, play, ICON_PLAY, "Play")) flow_play(screens);
    if (widget_button(ui, box_column(extras, 0, 4, WIDGET_GAP), ICON_CLOCK, "Practise"))
        practice_open(screens);
    if (widget_button(ui, box_column(extras, 1, 4, WIDGET_GAP), ui->upright ? ICON_NONE : ICON_BEAT,
                      "Fix the beat"))
        stack_open(screens, &screen_beat);
    if (widget_button(ui, box_column(extras, 2, 4, WIDGET_GAP), ui->upright ? ICON_NONE : ICON_BOOK,
                      "How to play"))
        flow_teach(screens, (LevelMode)screens->settings->game.mode);
    if (widget_button(ui, box_column(extras, 3, 4, WIDGET_GAP), ICON_EYE, "Autoplay"))
        HUB_POST(screens->hub, REQUEST_RUN, .run = {.kind = RUN_AUTOPLAY});
}

static void favourite(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    const SongRef *song = &screens->view->song.ref;
    UiState state =
        ui_target(ui, box, (UiTargetOpts){.name = song->favourite ? "Starred" : "Star", .key = "star"});
    decor_control(ui, box, state.light);
    icon_draw(ui->canvas, song->favourite ? ICON_STAR_FULL : ICON_STAR, box_centre(box), 24,
              song->favourite ? THEME_GOLD : THEME_TEXT);
    if (ui_activated(ui, state)) song_toggle_favourite(screens, song);
}

static void onward_buttons(Screens *screens, const Layout *layout)
{
    Ui *ui = screens->ui;
    const QueueView *queue = &screens->view->queue;
    if (flow_has_next(screens) &&
        widget_changing_button(ui, layout->queue, ICON_NEXT, ui->upright ? "" : "Next song", "Next song"))
        HUB_POST(screens->hub, REQUEST_QUEUE_PLAY, .amount = (int)queue->next);
    if (!screens->view->server.is_absent &&
        widget_changing_button(ui, layout->alike, ICON_SPARK, ui->upright ? "" : "More like this",
                               "More like this"))
        shelf_open_alike(screens);
}

static void remark(const Screens *screens, const Footer *footer)
{
    static const char *const difficulties[DIFFICULTY_COUNT] = {"Easy: the strong beats only",
                                                               "Normal: most beats", "Hard: off-beats too",
                                                               "Expert: nearly every hit you hear"};
    const LoadingView *loading = &screens->view->loading;
    const Level *level = screens->view->song.level;
    char text[96] = "";
    if (!loading->whole && loading->done_bytes < loading->total_bytes)
        FORMAT(text, "Ready to play; the last %s will follow",
               format_bytes((double)(loading->total_bytes - loading->done_bytes)).text);
    if (screens->view->queue.is_playing && !text[0])
        FORMAT(text, "Song %zu of %zu in the queue", screens->view->queue.next,
               screens->view->queue.songs.count);
    if (loading->reconnecting) FORMAT(text, "The server is away; trying again");
    if (ui_has_focus(screens->ui, "World"))
        FORMAT(text, "%s",
               screens->view->song.fixes.world[0] ? "Your choice for this song; it changes only the scenery"
                                                  : "Chosen by the sound of this song");
    if (ui_has_focus(screens->ui, "Mode")) FORMAT(text, "%s", game_mode(level->mode)->summary);
    if (ui_has_focus(screens->ui, "Difficulty")) FORMAT(text, "%s", difficulties[level->difficulty]);
    if (ui_has_focus(screens->ui, "Preview")) FORMAT(text, "Left, right or a click moves the preview");
    footer_remark(footer, text);
}

static void run(Screens *screens, void *state)
{
    SongScreen *song = state;
    Ui *ui = screens->ui;
    page_shade(screens);
    if (!screens->view->song.ready) return;
    /* Not when the screen opens: a song from the command line goes straight on to its run. */
    if (ui->enabled && !song->previewing && canvas_is_drawing(ui->canvas)) {
        HUB_POST(screens->hub, REQUEST_PREVIEW, .preview = {.from_s = -1});
        song->previewing = true;
    }
    Layout layout = lay_out(ui);
    Box rows = layout.choices;
    song_art_cover(screens, layout.cover);
    float warning_width = draw_warning(screens, layout.warning);
    float artist_width = layout.title.w - (!ui->upright             ? warning_width
                                           : flow_has_next(screens) ? STAR + WIDGET_GAP
                                                                    : 0.0F);
    if (!ui->upright && flow_has_next(screens)) layout.title.w -= NEXT_WIDTH + WIDGET_GAP;
    draw_title(screens, layout.title, artist_width);
    draw_figures(ui, screens->view->song.level, layout.figures);
    world_row(screens, (Box){rows.x, rows.y, rows.w, WIDGET_HEIGHT});
    choices(screens, (Box){rows.x, rows.y + WIDGET_STEP, rows.w, rows.h - WIDGET_STEP});
    song_records(screens, &song->scroll, layout.records);
    favourite(screens, (Box){box_right(ui->page) - STAR, layout.title.y, STAR, STAR});
    song_art_profile(screens, layout.profile);
    onward_buttons(screens, &layout);
    Footer footer = page_footer(screens);
    remark(screens, &footer);
    footer_hint(&footer, UI_ACCEPT, "Choose");
    if (!ui->by_touch && footer_action(&footer, UI_MARK, "Favourite"))
        song_toggle_favourite(screens, &screens->view->song.ref);
    if (footer_action(&footer, UI_MENU, "Settings")) stack_open(screens, &screen_settings);
    if (footer_action(&footer, UI_BACK, "Back")) flow_leave_song(screens);
}

const Screen screen_song = {.name = "song", .state_size = sizeof(SongScreen), .run = run, .show = show};
