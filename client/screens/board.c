/* The loaded song's board: its scores, under whatever the player should know or could do about it. */
#include "client/screens/dialog.h"
#include "client/screens/friends.h"
#include "client/screens/stack.h"
#include "client/screens/toast.h"
#include "client/screens/verdict.h"
#include "client/song/loaded_song.h"

enum { ROW_HEIGHT = 36, ROW_STEP = 41, FIXES_SHOWN = 2, ROWS_NEAR_VIEW = 100 };

Figure board_ordinal(int place)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    int last = place % 10;
    Figure figure;
    FORMAT(figure.text, "%d%s", place, endings[last < 4 && place % 100 / 10 != 1 ? last : 0]);
    return figure;
}

Colour board_place_colour(int place)
{
    return place == 1 ? THEME_GOLD : place <= 3 ? THEME_CYAN : THEME_MUTED;
}

static void draw_message(Ui *ui, Box box, const char *headline, const char *detail)
{
    TextStyle style = STYLE_SMALL(THEME_MUTED, .align = ALIGN_CENTRE);
    float height = MIN(text_paragraph_height(ui->writer, box.w, detail, style), box.h - 40);
    float top = box_centre(box).y - (height + 40) / 2;
    text_draw(ui->writer, (Point){box_centre(box).x, top + 16}, headline,
              STYLE_LARGE(THEME_TEXT, .align = ALIGN_CENTRE));
    text_paragraph(ui->writer, (Box){box.x, top + 40, box.w, height + 1}, detail, style);
}

/* For a button that goes away once it has done its work. Otherwise the focus would fall to the first widget.
 */
static bool passing_button(Ui *ui, Box box, Icon icon, const char *label)
{
    bool is_pressed = widget_button(ui, box, icon, label);
    if (is_pressed) ui_focus(ui, "Play");
    return is_pressed;
}

static void share(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_SHARE_SONG);
}

static void own_song(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    Box button = {box.x, box_bottom(box) - WIDGET_HEIGHT, box.w, WIDGET_HEIGHT};
    box.h -= WIDGET_STEP;
    if (screens->view->friends.board.state == BOARD_SHARING) {
        draw_message(ui, box, "Sharing", "The song is on its way to the server.");
        decor_progress(ui, box_inset(button, 0, 20), -1);
        return;
    }
    draw_message(ui, box, "Your own song", "It stays private unless you share it.");
    if (passing_button(ui, button, ICON_FRIENDS, "Share this song…"))
        dialog_open(screens,
                    &(Dialog){.title = "Share this song?",
                              .body = "Its file will be uploaded to the server, with its tags and cover. "
                                      "Everyone who uses the server can then find it and play it.",
                              .yes = {"Share it", ICON_FRIENDS, share},
                              .no = {"Keep it private", ICON_NONE, NULL}});
}

static const char *describe_fix(const BeatFix *fix)
{
    static const char *const tempos[] = {
        [TEMPO_HALF] = "half tempo", [TEMPO_DOUBLE] = "double tempo", [TEMPO_BETWEEN] = "off-beats"};
    if (fix->tempo != TEMPO_AS_DETECTED) return tempos[fix->tempo];
    if (fix->detector[0] || fix->preset[0]) return "heard anew";
    return fix->meter[0] ? "other bars" : "bars moved";
}

static void fix_row(Screens *screens, Box row, const SharedFix *shared)
{
    Ui *ui = screens->ui;
    char deed[64] = "", text[PLAYER_NAME_SIZE + sizeof deed], key[BEAT_FIX_TEXT_SIZE];
    if (shared->players > 1) FORMAT(deed, " +%d", shared->players - 1);
    FORMAT_MORE(deed, " fixed the beat: %s", describe_fix(&shared->fix));
    FORMAT(text, "%s%s", shared->player, deed);
    beat_fix_format(&shared->fix, key);
    UiState state = ui_target(ui, row, (UiTargetOpts){.name = text, .key = key});
    float y = box_centre(row).y;
    decor_control(ui, row, state.light);
    icon_draw(ui->canvas, ICON_BEAT, (Point){row.x + 24, y}, 20, THEME_GOLD);
    friends_draw_named(ui, (Point){row.x + 46, y}, shared->player, deed,
                       STYLE_SMALL(THEME_TEXT, .max_width = row.w - 106));
    text_draw(ui->writer, (Point){box_right(row) - 16, y}, "USE",
              STYLE_CAPTION(THEME_GOLD, .align = ALIGN_RIGHT));
    if (!ui_activated(ui, state)) return;
    HUB_POST(screens->hub, REQUEST_FIX_SONG,
             .fixes = song_with_beat_fix(screens->view->song.fixes, &shared->fix));
    ui_focus(ui, "Play");
    toast_say(screens, "You now play the same course. Fix the beat can change it back.");
}

static void draw_score(const Screens *screens, Box row, const Score *score)
{
    Ui *ui = screens->ui;
    float y = box_centre(row).y, right = box_right(row) - 44;
    Figure place;
    FORMAT(place.text, "%d", score->place);
    if (score->is_yours)
        shape_fade_across(ui->canvas, box_inset(row, 10, 1), colour_fade(THEME_CYAN, 0.22F),
                          colour_fade(THEME_CYAN, 0));
    if (score->place == 1)
        icon_draw(ui->canvas, ICON_CROWN, (Point){row.x + 26, y - 1}, 19, THEME_GOLD);
    else
        text_draw(ui->writer, (Point){row.x + 26, y}, place.text,
                  STYLE_SMALL(board_place_colour(score->place), .face = FACE_BOLD, .align = ALIGN_CENTRE));
    text_draw(ui->writer, (Point){right + 20, y}, score->rank,
              STYLE_BODY(verdict_rank_colour(score->rank), .face = FACE_DISPLAY, .align = ALIGN_CENTRE));
    right -= 34 + text_draw(ui->writer, (Point){right - 4, y}, format_score(score->points).text,
                            STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD, .align = ALIGN_RIGHT));
    float width = text_draw(ui->writer, (Point){row.x + 52, y}, score->player,
                            STYLE_SMALL(score->is_yours ? THEME_CYAN : THEME_WHITE, .face = FACE_BOLD,
                                        .max_width = right - row.x - 56));
    if (score->id == screens->view->friends.rival.score.id)
        icon_draw(ui->canvas, ICON_GHOST, (Point){row.x + 68 + width, y}, 17, THEME_PINK);
}

static void score_row(Screens *screens, const Scroll *scroll, Box row, const Score *score)
{
    Ui *ui = screens->ui;
    char name[PLAYER_NAME_SIZE + 32], key[PLAYER_NAME_SIZE + 8];
    FORMAT(name, "%s: %s", board_ordinal(score->place).text, score->player);
    FORMAT(key, "score %s", score->player);
    if (fabsf(row.y - scroll->view.y) > ROWS_NEAR_VIEW * ROW_STEP) return;
    UiState state = ui_target(ui, row, (UiTargetOpts){.name = name, .key = key});
    if (scroll_shows(scroll, row)) {
        decor_control(ui, row, state.light);
        draw_score(screens, row, score);
    }
    if (ui_activated(ui, state)) board_score_open(screens, score, false);
}

static const char *reason_not_to_count(const Screens *screens)
{
    const FriendsView *friends = &screens->view->friends;
    if (friends->board.has_other_rules)
        return screens->settings->level.no_fail ? "Runs with No fail do not count here."
                                                : "Runs with changed rules do not count here.";
    bool is_silent = friends->player.state == PLAYER_JOINED && !screens->settings->game.share_scores;
    return is_silent ? "Sharing your scores is switched off." : NULL;
}

static bool lacks_own_best(const Screens *screens)
{
    const FriendsView *friends = &screens->view->friends;
    const PastRun *best = &screens->view->song.best;
    LIST_EACH(score, &friends->board.scores)
        if (score->is_yours && score->points >= best->score) return false;
    return best->id && best->has_replay && friends->player.state == PLAYER_JOINED &&
           friends->player.unsent_scores == 0;
}

/* What stands under the scores, where scrolling cannot hide it. Returns the room that is left. */
static Box board_foot(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    const PlayerView *player = &screens->view->friends.player;
    const char *reason = reason_not_to_count(screens);
    Box row = {box.x, box_bottom(box) - ROW_HEIGHT, box.w, ROW_HEIGHT};
    if (player->state != PLAYER_JOINED && player->can_join) {
        if (passing_button(ui, row, ICON_FRIENDS, "Join the boards")) stack_open(screens, &screen_join);
    } else if (reason) {
        icon_draw(ui->canvas, ICON_WARNING, (Point){row.x + 24, box_centre(row).y - 1}, 18, THEME_GOLD);
        text_draw(ui->writer, (Point){row.x + 46, box_centre(row).y}, reason, STYLE_SMALL(THEME_GOLD));
    } else if (lacks_own_best(screens)) {
        char label[64];
        FORMAT(label, "Send your best: %s", format_score(screens->view->song.best.score).text);
        if (passing_button(ui, row, ICON_UP, label)) HUB_POST(screens->hub, REQUEST_SEND_BEST);
    } else {
        return box;
    }
    box.h -= ROW_STEP;
    return box;
}

static void scores(Screens *screens, Scroll *scroll, Box box)
{
    const BoardView *board = &screens->view->friends.board;
    float height = (float)(board->scores.count * ROW_STEP) - (ROW_STEP - ROW_HEIGHT);
    bool is_new = height != scroll->height || box.h != scroll->view.h;
    LIST_EACH(score, &board->scores) /* a long board opens on the player's own score */
        if (is_new && score->is_yours) scroll->goal = (float)(score->place * ROW_STEP) - box.h;
    Box row = {box.x, scroll_begin(screens->ui, scroll, box, height), box.w, ROW_HEIGHT};
    LIST_EACH(score, &board->scores) {
        score_row(screens, scroll, row, score);
        row.y += ROW_STEP;
    }
    scroll_end(screens->ui, scroll);
}

void board_draw_rival(Screens *screens, Point right, float room)
{
    const FriendsView *friends = &screens->view->friends;
    if (!friends->rival.score.id || friends->board.has_other_rules) return;
    right.x -= text_draw(screens->ui->writer, right, friends->rival.score.player,
                         STYLE_SMALL(THEME_MUTED, .align = ALIGN_RIGHT, .max_width = room - 28));
    icon_draw(screens->ui->canvas, ICON_GHOST, (Point){right.x - 16, right.y}, 17, THEME_PINK);
}

void board_list(Screens *screens, Scroll *scroll, Box box)
{
    Ui *ui = screens->ui;
    const BoardView *board = &screens->view->friends.board;
    if (board->state == BOARD_OWN_SONG || board->state == BOARD_SHARING) own_song(screens, box);
    if (board->state == BOARD_LOADING) decor_spinner(ui, box_centre(box), 14);
    if (board->state == BOARD_FAILED) {
        char text[sizeof board->error.msg + 64];
        FORMAT(text, "%s%s", board->error.msg,
               screens->view->friends.player.state == PLAYER_JOINED && !reason_not_to_count(screens)
                   ? "\nA score that you set now is sent later."
                   : "");
        draw_message(ui, box, "The board is out of reach", text);
    }
    if (board->state != BOARD_READY) return;
    for (size_t i = 0; i < MIN(board->fixes.count, FIXES_SHOWN) && box.h > 3 * ROW_STEP; i++) {
        fix_row(screens, (Box){box.x, box.y, box.w, ROW_HEIGHT}, &board->fixes.items[i]);
        box.y += ROW_STEP;
        box.h -= ROW_STEP;
    }
    box = board_foot(screens, box);
    if (board->scores.count > 0)
        scores(screens, scroll, box);
    else
        draw_message(ui, box, "No scores yet", "The first to finish sets the record.");
}
