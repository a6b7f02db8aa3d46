#include "client/screens/song_art.h"

#include "client/ui/fingerprint.h"

enum { BAR_STEP = 6, BAR_WIDTH = 4, LABEL_ROOM = 26, SEEK_S = 10 };

static void draw_grid(Canvas *canvas, Box ground, Colour colour)
{
    Stroke line = {.width = 1, .colour = colour_fade(colour, 0.6F)};
    float middle = box_centre(ground).x;
    for (int i = -3; i <= 3; i++)
        shape_line(canvas, (Point){middle + ground.w * (float)i / 14, ground.y},
                   (Point){middle + ground.w * (float)i / 6, box_bottom(ground)}, line);
    for (int i = 1; i < 4; i++)
        shape_box(canvas, (Box){ground.x, ground.y + ground.h * (float)(i * i) / 13, ground.w, 1},
                  line.colour);
}

void song_art_tile(Ui *ui, Box square, const SongRef *song)
{
    Canvas *canvas = ui->canvas;
    uint64_t seed = fingerprint(song->artist, strlen(song->artist), ui_id(song->title)) >> 24;
    const Colour skies[] = {THEME_PINK,
                            THEME_VIOLET,
                            THEME_HEX(0x2f6bff, 1),
                            THEME_HEX(0xd22bff, 1),
                            THEME_HEX(0x00a8c8, 1),
                            THEME_HEX(0xff4a4a, 1)};
    const Colour suns[] = {THEME_GOLD, THEME_HEX(0xffa257, 1), THEME_HEX(0xffb3dd, 1), THEME_HEX(0xa8f4ff, 1),
                           THEME_TEXT};
    Colour sky = skies[seed % COUNT_OF(skies)];
    Colour glow = suns[seed / 64 % COUNT_OF(suns)];
    float horizon = roundf(square.h * 0.68F);
    Box ground = {square.x, square.y + horizon, square.w, square.h - horizon};
    float radius = square.w * 0.27F;
    Point sun = {box_centre(square).x, ground.y - radius * (0.35F + (float)(seed / 360 % 8) / 14)};
    shape_fade_down(canvas, (Box){square.x, square.y, square.w, horizon},
                    colour_blend(THEME_NIGHT, sky, 0.18F), colour_blend(THEME_NIGHT, sky, 0.8F));
    shape_disc(canvas, sun, radius, glow);
    for (int i = 1; i <= 3; i++) {
        Box stripe = {sun.x - radius - 1, ground.y - radius * 0.24F * (float)i, 2 * radius + 2,
                      radius * 0.03F * (float)(4 - i)};
        float depth = (stripe.y - square.y) / horizon;
        shape_box(canvas, stripe, colour_blend(THEME_NIGHT, sky, blend(0.18F, 0.8F, depth)));
    }
    shape_box(canvas, ground, colour_blend(THEME_NIGHT, sky, 0.12F));
    shape_box(canvas, (Box){ground.x, ground.y, ground.w, 1}, glow);
    if (square.w > 60) draw_grid(canvas, ground, sky);
}

void song_art_cover(Screens *screens, Box square)
{
    Ui *ui = screens->ui;
    shape_plate(ui->canvas, box_inset(square, -2, -2),
                (Plate){.cut = 2, .edge = {2, THEME_VIOLET, .glow = 16}});
    if (screens->cover.texture && screens->view->song.cover.rgba)
        image_draw(ui->canvas, &screens->cover, square);
    else
        song_art_tile(ui, square, &screens->view->song.ref);
}

Colour song_art_role_colour(SectionRole role)
{
    switch (role) {
    case ROLE_STEADY: return THEME_VIOLET;
    case ROLE_BUILD: return THEME_GOLD;
    case ROLE_DROP: return THEME_PINK;
    default: return THEME_CYAN;
    }
}

void song_art_bars(Ui *ui, Box plot, const Level *level, double played_ms)
{
    int count = (int)(plot.w / BAR_STEP);
    for (int i = 0; i < count; i++) {
        double song_ms = level->duration_ms * (i + 0.5) / count;
        LevelMood mood = level_mood_at(level, song_ms);
        float height = 3 + (plot.h - 3) * unit_clamp(0.75F * mood.intensity + 0.125F * (mood.low + mood.mid));
        Colour colour = song_art_role_colour(level_section_at(level, song_ms)->role);
        if (song_ms < played_ms) colour = colour_blend(colour, THEME_WHITE, 0.3F);
        Box bar = {plot.x + plot.w * (float)i / (float)count, box_bottom(plot) - height, BAR_WIDTH, height};
        shape_fade_down(ui->canvas, bar, colour, colour_fade(colour, 0.25F));
    }
}

const char *song_art_role_title(SectionRole role)
{
    static const char *const titles[ROLE_COUNT] = {[ROLE_CALM] = "QUIET",
                                                   [ROLE_STEADY] = "GROOVE",
                                                   [ROLE_BUILD] = "BUILD-UP",
                                                   [ROLE_DROP] = "PEAK",
                                                   [ROLE_BREAK] = "BREAK"};
    return titles[role];
}

void song_art_sections(Ui *ui, Box strip, const Level *level)
{
    float per_ms = strip.w / (float)MAX(level->duration_ms, 1);
    LIST_EACH(section, &level->sections) {
        float left = (float)CLAMP(section->start_ms, 0, level->duration_ms) * per_ms;
        Box span = {strip.x + left, strip.y, MIN((float)section->end_ms * per_ms, strip.w) - left - 2, 2};
        TextStyle style = STYLE_CAPTION(song_art_role_colour(section->role));
        const char *label = song_art_role_title(section->role);
        shape_box(ui->canvas, span, style.colour);
        if (text_width(ui->writer, label, style) < span.w - 4)
            text_draw(ui->writer, (Point){span.x + 1, strip.y + 15}, label, style);
    }
}

static void seek(Screens *screens, UiState state, Box plot)
{
    Ui *ui = screens->ui;
    const PreviewView *preview = &screens->view->preview;
    double duration_s = screens->view->song.level->duration_ms / 1000.0;
    int step = !state.focused ? 0 : ui_take(ui, UI_LEFT) ? -1 : ui_take(ui, UI_RIGHT);
    double from_s = state.clicked ? duration_s * (ui->pointer.x - plot.x) / plot.w
                                  : preview->song_ms / 1000 + step * SEEK_S;
    if (state.clicked || step != 0)
        HUB_POST(screens->hub, REQUEST_PREVIEW,
                 .preview = {MAX(MIN(from_s, duration_s - 1), 0), preview->click});
}

void song_art_profile(Screens *screens, Box box)
{
    Ui *ui = screens->ui;
    const Level *level = screens->view->song.level;
    const PreviewView *preview = &screens->view->preview;
    Box plot = box_inset(box, 20, 14);
    plot.h -= LABEL_ROOM;
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = "Preview"});
    seek(screens, state, plot);
    if (!canvas_is_drawing(ui->canvas)) return;
    Stroke edge = {1 + state.light, colour_blend(THEME_LINE, THEME_PINK, state.light),
                   .glow = 10 * state.light};
    shape_plate(ui->canvas, box, (Plate){.cut = THEME_PANEL_CUT, .left = THEME_PANEL, .edge = edge});
    song_art_bars(ui, plot, level, preview->playing ? preview->song_ms : 0);
    song_art_sections(ui, (Box){plot.x, box_bottom(plot) + 5, plot.w, LABEL_ROOM}, level);
    if (!preview->playing) return;
    float x = plot.x + plot.w * unit_clamp((float)(preview->song_ms / level->duration_ms));
    shape_line(ui->canvas, (Point){x, plot.y - 4}, (Point){x, box_bottom(plot) + 6},
               (Stroke){2, THEME_WHITE, .glow = 8});
}
