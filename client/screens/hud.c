#include "client/screens/hud.h"

#include "client/screens/song_art.h"
#include "client/screens/verdict.h"

enum {
    WIDEST = 1560,
    EDGE = 36,
    RING_RADIUS = 36,
    SHIELD_CELLS = 10,
    METER_HALF_WIDTH = 130,
    METER_MEMORY_MS = 4000,
    JUDGEMENT_MS = 520,
    PROGRESS_CELLS = 64,
};

static const char FIGURES[] = "0123456789,.:%+-×/ ";
static const char CAPITALS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ ";

#define SHADOW .halo = colour_fade(THEME_NIGHT, 0.9F)

typedef struct {
    Ui *ui;
    const RunView *run;
    SimStatus status;
    Box frame;
    Outcome latest; /* the last judgement, or a pending one */
    float latest_age_ms;
} Hud;

void hud_prepare(Ui *ui)
{
    type_prepare(ui->type, FIGURES, decor_neon(THEME_TITLE, THEME_WHITE, ALIGN_LEFT));
    type_prepare(ui->type, FIGURES, decor_neon(THEME_LARGE, THEME_WHITE, ALIGN_LEFT));
    type_prepare(ui->type, CAPITALS, decor_neon(THEME_LARGE, THEME_WHITE, ALIGN_LEFT));
    type_prepare(ui->type, FIGURES, STYLE_SMALL(THEME_WHITE, .face = FACE_BOLD));
    type_prepare(ui->type, FIGURES, STYLE_CAPTION(THEME_WHITE));
    type_prepare(ui->type, CAPITALS, STYLE_CAPTION(THEME_WHITE));
}

Box hud_frame(const Ui *ui)
{
    Box window = canvas_bounds(ui->canvas);
    return box_inset(window, EDGE + MAX(window.w - WIDEST, 0) / 2, EDGE);
}

/* The objects that may have been judged in the last memory_ms are those from *first to before the result. */
static size_t recent_objects(const RunView *run, int memory_ms, size_t *first)
{
    *first = level_object_from(run->level, run->song_ms - memory_ms - run->level->rules.good_ms);
    return level_object_from(run->level,
                             run->song_ms + 1000); /* a press may be early, and the picture late */
}

static void find_latest(Hud *hud)
{
    size_t first = 0;
    size_t end = recent_objects(hud->run, 2 * JUDGEMENT_MS, &first);
    for (size_t i = first; i < end; i++) {
        Outcome outcome = sim_outcome(hud->run->sim, i);
        if (outcome.grade != GRADE_PENDING &&
            (hud->latest.grade == GRADE_PENDING || outcome.judged_ms >= hud->latest.judged_ms))
            hud->latest = outcome;
    }
    double age_ms =
        hud->latest.grade == GRADE_PENDING ? JUDGEMENT_MS : hud->run->song_ms - hud->latest.judged_ms;
    hud->latest_age_ms = (float)MAX(age_ms, 0);
}

static float pop(const Hud *hud)
{
    return hud->latest.grade == GRADE_MISS ? 0 : 1 - ease_out(hud->latest_age_ms / 220);
}

static void draw_score(const Hud *hud)
{
    Ui *ui = hud->ui;
    Point at = {hud->frame.x, hud->frame.y + 22};
    TypeStyle score = decor_neon(THEME_TITLE, THEME_CYAN, ALIGN_LEFT);
    score.halo = THEME_NIGHT;
    type_draw(ui->type, at, format_score(hud->status.score).text, score);
    at.y += 36;
    float accuracy = hud->status.hits + hud->status.misses > 0 ? hud->status.accuracy : 1;
    type_draw(ui->type, at, format_percent(accuracy).text,
              STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD, SHADOW));
    if (!hud->run->ghost) return;
    int64_t lead = hud->status.score - sim_status(hud->run->ghost).score;
    Colour colour = lead >= 0 ? THEME_GREEN : THEME_ORANGE;
    char text[40];
    FORMAT(text, "%s%s", lead >= 0 ? "+" : "", format_score(lead).text);
    icon_draw(ui->canvas, ICON_GHOST, (Point){at.x + 84, at.y}, 18, colour);
    type_draw(ui->type, (Point){at.x + 100, at.y}, text, STYLE_SMALL(colour, .face = FACE_BOLD, SHADOW));
}

static void draw_multiplier(const Hud *hud)
{
    Ui *ui = hud->ui;
    const SimStatus *status = &hud->status;
    Point centre = {box_right(hud->frame) - RING_RADIUS, hud->frame.y + RING_RADIUS};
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
    shape_polygon(ui->canvas, corners, TUNNEL_FACES, colour_fade(THEME_NIGHT, 0.6F));
    shape_stroke(ui->canvas, corners, TUNNEL_FACES, (Stroke){2, THEME_LINE, .closed = true});
    shape_stroke(ui->canvas, corners, MIN(lit + 1, TUNNEL_FACES),
                 (Stroke){4, colour, .glow = 9, .closed = lit == TUNNEL_FACES});
    Figure figure;
    FORMAT(figure.text, "×%d", status->multiplier);
    type_draw(ui->type, centre, figure.text, decor_neon(THEME_LARGE, colour, ALIGN_CENTRE));
    if (status->combo < 2) return;
    TypeStyle combo = decor_neon(THEME_TITLE, colour, ALIGN_RIGHT);
    combo.halo = THEME_NIGHT;
    combo.swell = 0.16F * pop(hud);
    float right = centre.x - RING_RADIUS - 16;
    type_draw(ui->type, (Point){right, hud->frame.y + 22}, format_score(status->combo).text, combo);
    type_draw(ui->type, (Point){right, hud->frame.y + 56}, "COMBO",
              STYLE_CAPTION(THEME_TEXT, .align = ALIGN_RIGHT, SHADOW));
}

static void draw_shield(const Hud *hud)
{
    Ui *ui = hud->ui;
    float share = (float)hud->status.shield / SIM_SHIELD_FULL;
    Colour colour = share < 0.3F ? THEME_RED : share < 0.6F ? THEME_GOLD : THEME_CYAN;
    Point at = {hud->frame.x + 12, box_bottom(hud->frame) - 8};
    icon_draw(ui->canvas, share < 0.3F ? ICON_WARNING : ICON_SHIELD, at, 24, colour);
    for (int i = 0; i < SHIELD_CELLS; i++) {
        float x = at.x + 22 + 19 * (float)i;
        Point cell[] = {{x + 4, at.y - 7}, {x + 19, at.y - 7}, {x + 15, at.y + 7}, {x, at.y + 7}};
        float full = unit_clamp(share * SHIELD_CELLS - (float)i);
        shape_polygon(ui->canvas, cell, COUNT_OF(cell),
                      colour_blend(THEME_HEX(0x241653, 0.75F), colour, full));
    }
    if (hud->run->level->rules.no_fail)
        type_draw(ui->type, (Point){at.x + 26, at.y - 22}, "NO FAIL", STYLE_CAPTION(THEME_MUTED, SHADOW));
}

/* By section, so that the drop is seen coming. */
static void draw_progress(const Hud *hud)
{
    Ui *ui = hud->ui;
    const Level *level = hud->run->level;
    Box bar = {box_centre(hud->frame).x - 192, hud->frame.y - 8, 384, 20};
    double played_ms = CLAMP(hud->run->song_ms, 0, level->duration_ms);
    for (int i = 0; i < PROGRESS_CELLS; i++) {
        double song_ms = level->duration_ms * (i + 0.5) / PROGRESS_CELLS;
        Box cell = box_column(bar, i, PROGRESS_CELLS, 2);
        cell.h = 3 + (bar.h - 3) * level_mood_at(level, song_ms).intensity;
        cell.y = box_bottom(bar) - cell.h;
        Colour colour = song_art_role_colour(level_section_at(level, song_ms)->role);
        shape_box(ui->canvas, cell,
                  song_ms < played_ms ? colour_fade(THEME_WHITE, 0.9F) : colour_fade(colour, 0.65F));
    }
    TypeStyle style = {.size = THEME_CAPTION, .face = FACE_BOLD, .colour = THEME_TEXT, SHADOW};
    type_draw(ui->type, (Point){box_right(bar) + 12, box_bottom(bar) - 5},
              format_duration(level->duration_ms / 1000.0).text, style);
    style.align = ALIGN_RIGHT;
    type_draw(ui->type, (Point){bar.x - 12, box_bottom(bar) - 5}, format_duration(played_ms / 1000).text,
              style);
}

static void draw_meter(const Hud *hud)
{
    Ui *ui = hud->ui;
    const Rules *rules = &hud->run->level->rules;
    Point middle = {box_centre(hud->frame).x, box_bottom(hud->frame) - 8};
    int windows_ms[] = {rules->good_ms, rules->great_ms, rules->perfect_ms};
    float per_ms = METER_HALF_WIDTH / (float)rules->good_ms;
    shape_box(ui->canvas, (Box){middle.x - METER_HALF_WIDTH - 2, middle.y - 4, 2 * METER_HALF_WIDTH + 4, 8},
              colour_fade(THEME_NIGHT, 0.7F));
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
    type_draw(ui->type, (Point){middle.x - METER_HALF_WIDTH - 12, middle.y}, "EARLY",
              STYLE_CAPTION(THEME_MUTED, .align = ALIGN_RIGHT, SHADOW));
    type_draw(ui->type, (Point){middle.x + METER_HALF_WIDTH + 14, middle.y}, "LATE",
              STYLE_CAPTION(THEME_MUTED, SHADOW));
}

static void draw_judgement(const Hud *hud)
{
    const Outcome *latest = &hud->latest;
    float opacity = unit_clamp((JUDGEMENT_MS - hud->latest_age_ms) / 160);
    if (opacity <= 0) return;
    Point at = {STAGE_WIDTH / 2.0F, 168};
    TypeStyle style = decor_neon(THEME_LARGE, verdict_grade_colour(latest->grade), ALIGN_CENTRE);
    style.colour = colour_fade(colour_blend(style.colour, style.lower, 0.4F), opacity);
    style.lower.a = opacity;
    style.halo = colour_fade(THEME_NIGHT, opacity);
    style.swell = 0.25F * pop(hud);
    type_draw(hud->ui->type, at, verdict_grade_name(latest->grade), style);
    if (latest->timed && latest->grade != GRADE_PERFECT && latest->grade != GRADE_MISS)
        type_draw(hud->ui->type, (Point){at.x, at.y + 26}, latest->error_ms < 0 ? "EARLY" : "LATE",
                  STYLE_CAPTION(colour_fade(THEME_TEXT, opacity), .align = ALIGN_CENTRE, .halo = style.halo));
}

void hud_draw(Screens *screens)
{
    const RunView *run = &screens->view->run;
    Hud hud = {
        .ui = screens->ui, .run = run, .status = sim_status(run->sim), .frame = hud_frame(screens->ui)};
    find_latest(&hud);
    draw_score(&hud);
    draw_multiplier(&hud);
    draw_progress(&hud);
    draw_shield(&hud);
    draw_meter(&hud);
    if (run->phase == PHASE_PLAYING) draw_judgement(&hud);
}
