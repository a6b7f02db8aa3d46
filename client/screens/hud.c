#include "client/screens/hud.h"

#include "client/modes/mode.h"
#include "client/screens/hud_race.h"
#include "client/screens/song_art.h"
#include "client/screens/thumb_pads.h"
#include "client/screens/verdict.h"

enum {
    WIDEST = 1560,
    EDGE = 36,
    RING_RADIUS = 33,
    SHIELD_CELLS = 10,
    METER_HALF_WIDTH = 130,
    METER_MEMORY_MS = 4000,
    JUDGEMENT_MS = 520,

    RIBBON_FADE = 70,
    PROGRESS_CELLS = 64,
};

static const char FIGURES[] = "0123456789,.:%+-×/ ";
static const char CAPITALS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ ";

typedef struct {
    Ui *ui;
    const RunView *run;
    SimStatus status;
    Box frame;
    Outcome latest; /* the last judgement, or a pending one */
    float latest_age_ms;
    bool stray; /* it was a press with nothing to hit */
} Hud;

void hud_prepare(Ui *ui)
{
    text_prepare(ui->writer, FIGURES, decor_neon(THEME_TITLE, THEME_WHITE, ALIGN_LEFT));
    text_prepare(ui->writer, FIGURES, decor_neon(THEME_LARGE, THEME_WHITE, ALIGN_LEFT));
    text_prepare(ui->writer, CAPITALS, decor_neon(THEME_LARGE, THEME_WHITE, ALIGN_LEFT));
    text_prepare(ui->writer, FIGURES, STYLE_SMALL(THEME_WHITE, .face = FACE_BOLD));
    text_prepare(ui->writer, FIGURES, STYLE_CAPTION(THEME_WHITE));
    text_prepare(ui->writer, CAPITALS, STYLE_CAPTION(THEME_WHITE));
    hud_race_prepare(ui);
}

Box hud_frame(const Ui *ui)
{
    Box window = canvas_bounds(ui->canvas);
    Box frame = box_inset(window, EDGE + MAX(window.w - WIDEST, 0) / 2, EDGE);
    if (ui->by_touch && ui->upright) frame.h = thumb_pads_top(ui) - 22 - frame.y;
    return frame;
}

/* The objects that may have been judged in the last memory_ms are those from *first to before the result. */
static size_t recent_objects(const RunView *run, int memory_ms, size_t *first)
{
    *first = level_object_from(run->level, run->song_ms - memory_ms - run->level->rules.good_ms);
    return level_object_from(run->level,
                             run->song_ms + 1000); /* a press may be early, and the picture late */
}

static void find_latest(Hud *hud, int32_t stray_ms)
{
    size_t first = 0;
    size_t end = recent_objects(hud->run, 2 * JUDGEMENT_MS, &first);
    for (size_t i = first; i < end; i++) {
        Outcome outcome = sim_outcome(hud->run->sim, i);
        if (outcome.grade != GRADE_PENDING &&
            (hud->latest.grade == GRADE_PENDING || outcome.judged_ms >= hud->latest.judged_ms))
            hud->latest = outcome;
    }
    hud->stray = stray_ms != 0 && (hud->latest.grade == GRADE_PENDING || stray_ms > hud->latest.judged_ms);
    if (hud->stray) hud->latest = (Outcome){.grade = GRADE_MISS, .judged_ms = stray_ms};
    double age_ms =
        hud->latest.grade == GRADE_PENDING ? JUDGEMENT_MS : hud->run->song_ms - hud->latest.judged_ms;
    hud->latest_age_ms = (float)MAX(age_ms, 0);
}

/* The scene can be any colour, up to white, so every figure stands on a dark plate. */
static void draw_plate(const Hud *hud, Box box)
{
    shape_plate(hud->ui->canvas, box,
                (Plate){.cut = THEME_CONTROL_CUT, .left = colour_fade(THEME_NIGHT, 0.78F)});
}

static TextStyle figure_style(Colour colour, Align align)
{
    TextStyle style = decor_neon(THEME_TITLE, colour, align);
    style.halo.a = 0; /* it would treble the pixels to fill */
    return style;
}

static float pop(const Hud *hud)
{
    return hud->latest.grade == GRADE_MISS ? 0 : 1 - ease_out(hud->latest_age_ms / 220);
}

static void draw_score(const Hud *hud)
{
    Ui *ui = hud->ui;
    Point at = {hud->frame.x + 4, hud->frame.y + 14};
    Figure score = format_score(hud->status.score);
    TextStyle style = figure_style(THEME_CYAN, ALIGN_LEFT);
    float width = MAX(text_width(ui->writer, score.text, style), hud->run->ghost ? 186 : 120);
    draw_plate(hud, (Box){at.x - 18, at.y - 28, width + 40, 82});
    text_draw(ui->writer, at, score.text, style);
    at.y += 34;
    float accuracy = hud->status.hits + hud->status.misses > 0 ? hud->status.accuracy : 1;
    text_draw(ui->writer, at, format_percent(accuracy).text, STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD));
    if (!hud->run->ghost) return;
    int64_t lead = hud->status.score - sim_status(hud->run->ghost).score;
    Colour colour = lead >= 0 ? THEME_GREEN : THEME_ORANGE;
    char text[40];
    FORMAT(text, "%s%s", lead > 0 ? "+" : "", format_score(lead).text);
    icon_draw(ui->canvas, ICON_GHOST, (Point){at.x + 84, at.y}, 18, colour);
    text_draw(ui->writer, (Point){at.x + 100, at.y}, text, STYLE_SMALL(colour, .face = FACE_BOLD));
}

static void draw_combo(const Hud *hud, Point centre, Colour colour)
{
    Figure combo = format_score(hud->status.combo);
    TextStyle style = figure_style(colour, ALIGN_RIGHT);
    float right = centre.x - RING_RADIUS - 14;
    float left = right - MAX(text_width(hud->ui->writer, combo.text, style), 68) - 22;
    draw_plate(hud, (Box){left, centre.y - 41, centre.x + RING_RADIUS + 12 - left, 82});
    style.swell = 0.14F * pop(hud);
    text_draw(hud->ui->writer, (Point){right, centre.y - 13}, combo.text, style);
    text_draw(hud->ui->writer, (Point){right, centre.y + 21}, "COMBO",
              STYLE_CAPTION(THEME_TEXT, .align = ALIGN_RIGHT));
}

static void draw_multiplier(const Hud *hud)
{
    Ui *ui = hud->ui;
    const SimStatus *status = &hud->status;
    Point centre = {box_right(hud->frame) - RING_RADIUS, hud->frame.y + 27};
    int limit = hud->run->level->rules.multiplier_limit;
    Colour colour = status->multiplier > limit    ? THEME_GOLD
                    : status->multiplier == limit ? THEME_PINK
                                                  : THEME_CYAN;
    Point corners[TUNNEL_FACES + 1];
    for (int i = 0; i <= TUNNEL_FACES; i++)
        corners[i] = point_on_circle(centre, RING_RADIUS, ((float)i - 0.5F) / TUNNEL_FACES);
    int lit = status->multiplier >= limit
                  ? TUNNEL_FACES
                  : (int)lroundf(unit_clamp(status->multiplier_progress) * TUNNEL_FACES);
    draw_combo(hud, centre, colour);
    shape_stroke(ui->canvas, corners, TUNNEL_FACES, (Stroke){2, THEME_LINE, .closed = true});
    shape_stroke(ui->canvas, corners, MIN(lit + 1, TUNNEL_FACES),
                 (Stroke){4, colour, .glow = 9, .closed = lit == TUNNEL_FACES});
    Figure figure;
    FORMAT(figure.text, "×%d", status->multiplier);
    text_draw(ui->writer, centre, figure.text, decor_neon(THEME_LARGE, colour, ALIGN_CENTRE));
}

static void draw_shield(const Hud *hud)
{
    Ui *ui = hud->ui;
    float share = (float)hud->status.shield / SIM_SHIELD_FULL;
    Colour colour = share < 0.3F ? THEME_RED : share < 0.6F ? THEME_GOLD : THEME_CYAN;
    Point at = {hud->frame.x + 12, box_bottom(hud->frame) - 8};
    if (ui->upright || ui->by_touch) at.y = hud->frame.y + (ui->upright ? 146.0F : 96);
    bool no_fail = hud->run->level->rules.no_fail;
    draw_plate(hud, (Box){at.x - 26, at.y - 20, no_fail ? 336 : 254, 40});
    icon_draw(ui->canvas, share < 0.3F ? ICON_WARNING : ICON_SHIELD, at, 24, colour);
    for (int i = 0; i < SHIELD_CELLS; i++) {
        float x = at.x + 22 + 19 * (float)i;
        Point cell[] = {{x + 4, at.y - 7}, {x + 19, at.y - 7}, {x + 15, at.y + 7}, {x, at.y + 7}};
        float full = unit_clamp(share * SHIELD_CELLS - (float)i);
        shape_polygon(ui->canvas, cell, COUNT_OF(cell), colour_blend(THEME_HEX(0x33226e, 1), colour, full));
    }
    if (no_fail) text_draw(ui->writer, (Point){at.x + 226, at.y}, "NO FAIL", STYLE_CAPTION(THEME_MUTED));
}

/* By section, so that the drop is seen coming. */
static void draw_progress(const Hud *hud)
{
    Ui *ui = hud->ui;
    const Level *level = hud->run->level;
    Box bar = {box_centre(hud->frame).x - 192, hud->frame.y + (ui->upright ? 88.0F : -6), 384, 20};
    draw_plate(hud, box_inset(bar, -72, -8));
    double played_ms = CLAMP(hud->run->song_ms, 0, level->duration_ms);
    for (int i = 0; i < PROGRESS_CELLS; i++) {
        double song_ms = level->duration_ms * (i + 0.5) / PROGRESS_CELLS;
        Box cell = box_column(bar, i, PROGRESS_CELLS, 2);
        cell.h = 3 + (bar.h - 3) * level_mood_at(level, song_ms).intensity;
        cell.y = box_bottom(bar) - cell.h;
        Colour colour = song_art_role_colour(level_section_at(level, song_ms)->role);
        shape_box(ui->canvas, cell, song_ms < played_ms ? THEME_WHITE : colour);
    }
    TextStyle style = {.size = THEME_CAPTION, .face = FACE_BOLD, .colour = THEME_TEXT};
    text_draw(ui->writer, (Point){box_right(bar) + 12, box_centre(bar).y},
              format_duration(level->duration_ms / 1000.0).text, style);
    style.align = ALIGN_RIGHT;
    text_draw(ui->writer, (Point){bar.x - 12, box_centre(bar).y}, format_duration(played_ms / 1000).text,
              style);
}

static void draw_meter(const Hud *hud)
{
    Ui *ui = hud->ui;
    const Rules *rules = &hud->run->level->rules;
    Point middle = {box_centre(hud->frame).x, box_bottom(hud->frame) - 8};
    int windows_ms[] = {rules->good_ms, rules->great_ms, rules->perfect_ms};
    float per_ms = METER_HALF_WIDTH / (float)rules->good_ms;
    draw_plate(hud, (Box){middle.x - METER_HALF_WIDTH - 84, middle.y - 20, 2 * METER_HALF_WIDTH + 160, 40});
    for (size_t i = 0; i < COUNT_OF(windows_ms); i++) {
        float half = per_ms * (float)windows_ms[i];
        shape_box(ui->canvas, (Box){middle.x - half, middle.y - 2, 2 * half, 4},
                  colour_blend(verdict_error_colour(rules, windows_ms[i]), THEME_NIGHT, 0.35F));
    }
    size_t first = 0;
    size_t end = recent_objects(hud->run, METER_MEMORY_MS, &first);
    for (size_t i = first; i < end; i++) {
        Outcome outcome = sim_outcome(hud->run->sim, i);
        if (!outcome.timed || outcome.grade == GRADE_PENDING) continue;
        float fresh = unit_clamp(1 - (float)(hud->run->song_ms - outcome.judged_ms) / METER_MEMORY_MS);
        float x = middle.x + per_ms * (float)CLAMP(outcome.error_ms, -rules->good_ms, rules->good_ms);
        shape_box(ui->canvas, (Box){x - 1.5F, middle.y - 10, 3, 20},
                  colour_fade(verdict_error_colour(rules, outcome.error_ms), fresh));
    }
    shape_box(ui->canvas, (Box){middle.x - 1, middle.y - 13, 2, 26}, THEME_WHITE);
    text_draw(ui->writer, (Point){middle.x - METER_HALF_WIDTH - 12, middle.y}, "EARLY",
              STYLE_CAPTION(THEME_MUTED, .align = ALIGN_RIGHT));
    text_draw(ui->writer, (Point){middle.x + METER_HALF_WIDTH + 14, middle.y}, "LATE",
              STYLE_CAPTION(THEME_MUTED));
}

/* A band that is solid in the middle and fades toward both ends. */
static void draw_ribbon(Canvas *canvas, Box box, Colour colour)
{
    Colour clear = colour_fade(colour, 0);
    Box middle = box_inset(box, RIBBON_FADE, 0);
    shape_fade_across(canvas, (Box){box.x, box.y, RIBBON_FADE, box.h}, clear, colour);
    shape_box(canvas, middle, colour);
    shape_fade_across(canvas, (Box){box_right(middle), box.y, RIBBON_FADE, box.h}, colour, clear);
}

static void draw_judgement(const Hud *hud)
{
    Ui *ui = hud->ui;
    const Outcome *latest = &hud->latest;
    float opacity = unit_clamp((JUDGEMENT_MS - hud->latest_age_ms) / 160);
    if (opacity <= 0) return;
    /* Clear of everything that the player must read. */
    Point at = {ui->stage.w / 2, ui->upright ? box_bottom(hud->frame) - 45 : hud->frame.y + 52};
    Box ribbon = {at.x - 160, at.y - 17, 320, 34};
    Colour colour = verdict_grade_colour(latest->grade);
    TextStyle style = decor_neon(THEME_LARGE, colour, ALIGN_CENTRE);
    style.colour = colour_blend(style.colour, style.lower, 0.5F);
    style.swell = 0.2F * pop(hud);
    float before = canvas_opacity(ui->canvas);
    canvas_set_opacity(ui->canvas, before * opacity);
    draw_ribbon(ui->canvas, ribbon, THEME_HEX(0x07031a, 0.8F));
    draw_ribbon(ui->canvas, (Box){ribbon.x + 30, box_bottom(ribbon) - 2, ribbon.w - 60, 2}, colour);
    text_draw(ui->writer, at,
              hud->stray ? game_mode(hud->run->level->mode)->stray_label : verdict_grade_name(latest->grade),
              style);
    if (latest->timed && latest->grade != GRADE_PERFECT && latest->grade != GRADE_MISS) {
        bool early = latest->error_ms < 0; /* on the side that the meter has it */
        text_draw(ui->writer, (Point){at.x + (early ? -56.0F : 60.0F), at.y}, early ? "EARLY" : "LATE",
                  STYLE_CAPTION(THEME_TEXT, .align = early ? ALIGN_RIGHT : ALIGN_LEFT));
    }
    canvas_set_opacity(ui->canvas, before);
}

/* Under the score, or under the shield where that is there. */
static void draw_race(Screens *screens, const Hud *hud)
{
    const Ui *ui = hud->ui;
    bool is_under_shield = ui->upright || ui->by_touch;
    float top = !is_under_shield ? 74 : ui->upright ? 172 : 122;
    hud_race_draw(screens, (Point){hud->frame.x - 14, hud->frame.y + top}, is_under_shield ? 254 : 226,
                  hud->status.score);
}

void hud_draw(Screens *screens, int32_t stray_ms)
{
    const RunView *run = &screens->view->run;
    Hud hud = {
        .ui = screens->ui, .run = run, .status = sim_status(run->sim), .frame = hud_frame(screens->ui)};
    find_latest(&hud, stray_ms);
    draw_score(&hud);
    draw_race(screens, &hud);
    draw_multiplier(&hud);
    draw_progress(&hud);
    draw_shield(&hud);
    draw_meter(&hud);
    if (run->phase == PHASE_PLAYING) draw_judgement(&hud);
}
