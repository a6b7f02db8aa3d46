#include "client/render/landscape.h"

#include "client/render/mode.h"
#include "common/base/embed.h"
#include "common/base/memory.h"
#include "common/base/text.h"

EMBED(world_glsl, "client/render/shaders/world.glsl");
EMBED(painter_glsl, "client/render/shaders/painter.glsl");
EMBED(sky_glsl, "client/render/shaders/sky.glsl");
EMBED(sparks_glsl, "client/render/shaders/sparks.glsl");
EMBED(ribbon_glsl, "client/render/shaders/ribbon.glsl");

/* Units 0 and 1 belong to the passes after the scene. */
enum { TILE_UNIT = 2, PANORAMA_UNIT = 3 };

/* What each kind of layer starts from. */
static const Layer KINDS[] = {
    [LAYER_SOLID] = {.glsl = ""},
    [LAYER_SKY] = {.glsl = sky_glsl, .columns = 16, .rows = 24},
    [LAYER_VEIL] = {.glsl = ""},
    [LAYER_SPARKS] = {.glsl = sparks_glsl},
    [LAYER_RIBBON] = {.glsl = ribbon_glsl, .rows = TUNE_POINTS - 1},
};

static GlGridOpts grid_of(const Layer *layer)
{
    const Layer *kind = &KINDS[layer->kind];
    return (GlGridOpts){MAX(layer->copies, 1), MAX(MAX(layer->columns, kind->columns), 1),
                        MAX(MAX(layer->rows, kind->rows), 1)};
}

/* `opts.prelude` goes after the GLSL that the whole world shares. */
static GLuint world_program(const WorldArt *art, GlProgramOpts opts, GlGridOpts grid, Error *err)
{
    char *prelude = text_format("const int COPIES = %d, COLUMNS = %d, ROWS = %d;\n%s%s%s", grid.grids,
                                grid.columns, grid.rows, world_glsl, art->air, opts.prelude);
    opts.prelude = prelude;
    GLuint program = programs_link(opts, err);
    free(prelude);
    if (!program) return 0;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "tile"), TILE_UNIT);
    glUniform1i(glGetUniformLocation(program, "panorama"), PANORAMA_UNIT);
    return program;
}

static bool load_painter(Painter *painter, const WorldArt *art, const Painting *painting, Error *err)
{
    if (!painting->glsl) return true;
    painter->program = world_program(art, (GlProgramOpts){"painting", painter_glsl, "", painting->glsl},
                                     (GlGridOpts){1, 1, 1}, err);
    return painter->program;
}

static bool load(Landscape *landscape, const WorldArt *art, Error *err)
{
    for (int i = 0; i < WORLD_LAYERS_MAX && art->layers[i].glsl; i++) {
        const Layer *layer = &art->layers[i];
        landscape->grids[i] = gl_grid_make(grid_of(layer));
        landscape->layers[i] = world_program(
            art, (GlProgramOpts){layer->name, KINDS[layer->kind].glsl, layer->glsl, layer->glsl},
            grid_of(layer), err);
        if (!landscape->layers[i]) return false;
    }
    return load_painter(&landscape->tile, art, &art->tile, err) &&
           load_painter(&landscape->panorama, art, &art->panorama, err);
}

static bool load_surface(Landscape *landscape, const Scene *scene, Error *err)
{
    if (!scene->level || landscape->surfaces[scene->level->mode]) return true;
    GlProgramOpts opts = {level_mode_names[scene->level->mode], "", scene->mode->surface_vertex,
                          scene->mode->surface_fragment};
    landscape->surfaces[scene->level->mode] = world_program(scene->art, opts, (GlGridOpts){1, 1, 1}, err);
    return landscape->surfaces[scene->level->mode];
}

void landscape_release(Landscape *landscape)
{
    for (int i = 0; i < WORLD_LAYERS_MAX; i++) {
        glDeleteProgram(landscape->layers[i]);
        gl_grid_release(&landscape->grids[i]);
    }
    for (int i = 0; i < MODE_COUNT; i++) glDeleteProgram(landscape->surfaces[i]);
    glDeleteProgram(landscape->tile.program);
    glDeleteProgram(landscape->panorama.program);
    gl_target_release(&landscape->tile.target);
    gl_target_release(&landscape->panorama.target);
    *landscape = (Landscape){0};
}

static void make_tiling(void)
{
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
}

/* Paints it if it is stale or live, and leaves it bound to its unit. */
static void refresh(Landscape *landscape, Painter *painter, const Painting *painting, float scale, bool stale)
{
    if (!painter->program) return;
    int width_px = (int)ceilf((float)painting->width_px * scale),
        height_px = (int)ceilf((float)painting->height_px * scale);
    stale |= width_px != painter->target.width_px;
    bool is_tile = painter == &landscape->tile;
    glActiveTexture(GL_TEXTURE0 + (is_tile ? TILE_UNIT : PANORAMA_UNIT));
    if (stale) {
        gl_target_release(&painter->target);
        painter->target = gl_target_make(width_px, height_px, GL_RGBA8);
    }
    glBindTexture(GL_TEXTURE_2D, painter->target.texture);
    if (stale || painting->live) {
        gl_target_bind(&painter->target);
        glUseProgram(painter->program);
        glBindVertexArray(landscape->grids[0].array);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        if (is_tile) make_tiling();
    }
    glActiveTexture(GL_TEXTURE0);
}

bool landscape_prepare(Landscape *landscape, const Scene *scene, Error *err)
{
    if (landscape->broken) return false;
    landscape->broken =
        !(landscape->loaded || load(landscape, scene->art, err)) || !load_surface(landscape, scene, err);
    landscape->loaded = true;
    if (landscape->broken) return false;

    float scale = scene->video->quality == QUALITY_HIGH ? 2 : 1;
    refresh(landscape, &landscape->tile, &scene->art->tile, scale, false);
    /* The sky is painted for each song while the player waits, so it is no larger than it will be shown. */
    if (scene->video->quality == QUALITY_LOW && !scene->art->cheap && !scene->art->panorama.live)
        scale = LOW_WORLD_SHARE;
    refresh(landscape, &landscape->panorama, &scene->art->panorama, scale,
            scene->seed != landscape->painted_seed);
    landscape->painted_seed = scene->seed;
    return true;
}

static void set_enabled(GLenum capability, bool enabled)
{
    if (enabled)
        glEnable(capability);
    else
        glDisable(capability);
}

void landscape_draw(const Landscape *landscape, const Scene *scene)
{
    glEnable(GL_DEPTH_TEST);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = 0; i < WORLD_LAYERS_MAX && landscape->layers[i]; i++) {
        const Layer *layer = &scene->art->layers[i];
        if (layer->luxury && scene->video->quality == QUALITY_LOW) continue;
        set_enabled(GL_CULL_FACE, layer->kind == LAYER_SOLID);
        set_enabled(GL_BLEND, layer->kind != LAYER_SOLID && layer->kind != LAYER_SKY);
        glDepthMask(layer->kind == LAYER_SOLID);
        glUseProgram(landscape->layers[i]);
        gl_grid_draw(&landscape->grids[i]);
    }
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
}
