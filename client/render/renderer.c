#include "client/render/renderer.h"

#include "client/render/camera.h"
#include "client/render/effects.h"
#include "client/render/landscape.h"
#include "client/render/mode.h"
#include "client/render/post.h"
#include "client/render/reduced.h"
#include "client/render/scenery.h"
#include "client/render/tint.h"
#include "common/base/log.h"
#include "common/base/memory.h"

enum { SOLID_QUADS = 4096, OUTSIDE_QUADS = 4096, LIGHT_QUADS = 12288 };

struct Renderer {
    Programs programs;
    Post post;
    Reduced small_picture, small_world;
    Landscape landscapes[WORLD_COUNT];
    Surface surface;
    Shapes props, outside, solids, lights;
    Tint cover;
};

Renderer *renderer_new(Error *err)
{
    Renderer *renderer = NEW(Renderer);
    if (!programs_load(&renderer->programs, err) || !post_load(&renderer->post, err)) {
        renderer_free(renderer);
        return NULL;
    }
    surface_load(&renderer->surface);
    renderer->props = shapes_make(SOLID_QUADS);
    renderer->outside = shapes_make(OUTSIDE_QUADS);
    renderer->solids = shapes_make(SOLID_QUADS);
    renderer->lights = shapes_make(LIGHT_QUADS);
    glBindVertexArray(0);
    return renderer;
}

void renderer_free(Renderer *renderer)
{
    if (!renderer) return;
    shapes_release(&renderer->lights);
    shapes_release(&renderer->solids);
    shapes_release(&renderer->outside);
    shapes_release(&renderer->props);
    surface_release(&renderer->surface);
    for (WorldId world = 0; world < WORLD_COUNT; world++) landscape_release(&renderer->landscapes[world]);
    reduced_release(&renderer->small_world);
    reduced_release(&renderer->small_picture);
    post_release(&renderer->post);
    programs_release(&renderer->programs);
    free(renderer);
}

void renderer_set_cover(Renderer *renderer, const Picture *cover)
{
    renderer->cover = tint_of_cover(cover);
}

/* Darkens the left of the backdrop, where the menus' text is. */
static void add_shade(const Scene *scene)
{
    const Camera *camera = &scene->camera;
    const float edges[] = {-1.2f, camera->shift - 1.1f, camera->shift - 0.5f, camera->shift - 0.15f};
    const float covers[] = {0.7f, 0.7f, 0.45f, 0};
    Rgb night = scene->air.palette.ground;
    for (size_t i = 0; i + 1 < COUNT_OF(edges); i++) {
        vec3s corners[4];
        for (size_t corner = 0; corner < 4; corner++)
            corners[corner] =
                basis_point(&camera->basis, (edges[i + corner / 2] - camera->shift) * camera->tan_half_width,
                            (corner % 3 ? 1.1f : -1.1f) * camera->tan_half_height, 1);
        shapes_gradient(scene->lights, corners, paint(night, covers[i], covers[i]),
                        paint(night, covers[i + 1], covers[i + 1]));
    }
}

/* What a frame is drawn into. `world` is `play` too, unless the world is drawn smaller. */
typedef struct {
    const GlTarget *world, *play;
} Canvases;

static Shapes *begun(Shapes *shapes, const Scene *scene, const GlTarget *target)
{
    shapes_begin(shapes, scene->camera.basis.origin,
                 2 * scene->camera.tan_half_height / (float)target->height_px);
    return shapes;
}

static void gather_shapes(Renderer *renderer, Scene *scene, Canvases canvases)
{
    scene->landmark = scene->art->landmark(scene);
    scene->props = begun(&renderer->props, scene, canvases.world);
    scene->outside = begun(&renderer->outside, scene, canvases.world);
    scene->solids = begun(&renderer->solids, scene, canvases.play);
    scene->lights = begun(&renderer->lights, scene, canvases.play);

    if (scene->level) scene->mode->add(scene, &renderer->surface);
    if (scene->level) effects_add(scene);
    scenery_add(scene);
    if (!scene->level) add_shade(scene);
}

static void begin_opaque(void)
{
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
}

static void begin_translucent(void)
{
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
}

static void draw_shapes(GLuint program, const Shapes *shapes)
{
    glUseProgram(program);
    shapes_draw(shapes);
}

static void draw_surface(const Renderer *renderer, const Scene *scene)
{
    glUseProgram(renderer->landscapes[scene->world].surfaces[scene->level->mode]);
    surface_draw(&renderer->surface);
}

static void draw_world(const Renderer *renderer, const Scene *scene)
{
    begin_opaque();
    draw_shapes(renderer->programs.solids, scene->props);
    landscape_draw(&renderer->landscapes[scene->world], scene);
    draw_shapes(renderer->programs.lights, scene->outside);
    if (!scene->enclosed) return;
    /* The glass lies between the world and the runner, so it is spared a depth test over the whole screen. */
    glDisable(GL_DEPTH_TEST);
    draw_surface(renderer, scene);
}

/* The mode's solids, and its surface unless that is glass. */
static void draw_course(const Renderer *renderer, const Scene *scene, const GlTarget *target)
{
    begin_opaque();
    draw_shapes(renderer->programs.solids, scene->solids);
    if (!scene->level || scene->enclosed) return;
    /* Set back by a few pixels' worth of depth, so that it does not cut the lines that lie on it. */
    glPolygonOffset((float)target->height_px / 90, 1);
    glEnable(GL_POLYGON_OFFSET_FILL);
    draw_surface(renderer, scene);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static void draw_layers(const Renderer *renderer, const Scene *scene, Canvases canvases)
{
    gl_target_bind(canvases.world);
    glDepthMask(GL_TRUE);
    Rgb night = rgb_scale(scene->air.palette.zenith, scene->exposure);
    glClearColor(night.r, night.g, night.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    /* An opaque course comes first where it can, so that the world is not shaded behind it. */
    bool course_first = !scene->enclosed && canvases.world == canvases.play;
    if (course_first) draw_course(renderer, scene, canvases.play);
    draw_world(renderer, scene);
    if (canvases.world != canvases.play) {
        reduced_enlarge(&renderer->small_world, canvases.play);
        glDepthMask(GL_TRUE);
        glClear(GL_DEPTH_BUFFER_BIT);
    }
    if (!course_first) draw_course(renderer, scene, canvases.play);
    begin_translucent();
    draw_shapes(renderer->programs.lights, scene->lights);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
}

/* Draws nothing and returns false if the driver rejects the world's shaders. */
static bool draw_in_world(Renderer *renderer, Scene *scene, const GlTarget *target)
{
    Canvases canvases = {target, target};
    if (scene->video->quality == QUALITY_LOW && (scene->enclosed || !scene->art->cheap))
        canvases.world = reduced_prepare(&renderer->small_world, target, LOW_WORLD_SHARE);
    gather_shapes(renderer, scene, canvases);
    programs_set_scene(&renderer->programs, scene);
    Error err = {0};
    bool ready = landscape_prepare(&renderer->landscapes[scene->world], scene, &err);
    if (err.code) log_error("cannot draw the world %s: %s", world_names[scene->world], err.msg);
    if (ready) draw_layers(renderer, scene, canvases);
    return ready;
}

static void draw_scene(Renderer *renderer, Scene *scene, const RenderView *view)
{
    if (view->width_px <= 0 || view->height_px <= 0) return;
    const VideoSettings *video = view->video;
    camera_place(scene, (float)view->width_px / (float)view->height_px);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glActiveTexture(GL_TEXTURE0);

    const GlTarget window = {.width_px = view->width_px, .height_px = view->height_px}, *finished = &window;
    if (video->resolution < 1)
        finished = reduced_prepare(&renderer->small_picture, &window, (float)video->resolution);
    PostFormat format = {finished->width_px, finished->height_px, video->quality == QUALITY_HIGH};
    const GlTarget *hdr = video->quality == QUALITY_LOW ? NULL : post_prepare(&renderer->post, format);
    if (hdr) scene->exposure /= (float)POST_HEADROOM;

    if (!draw_in_world(renderer, scene, hdr ? hdr : finished)) {
        /* The song can still be played, in the world that asks least of a driver. */
        scene->world = WORLD_VALLEY;
        scene->art = world_arts[WORLD_VALLEY];
        draw_in_world(renderer, scene, hdr ? hdr : finished);
    }
    if (hdr) post_finish(&renderer->post, finished, (float)video->glow * (1 - scene->art->daylight));
    if (finished != &window) reduced_enlarge(&renderer->small_picture, &window);
    gl_target_bind(&window);
    glBindVertexArray(0);
}

void renderer_draw_play(Renderer *renderer, const RenderView *view, const RenderPlay *play)
{
    Scene scene = scene_of_play(play, view->video, renderer->cover);
    draw_scene(renderer, &scene, view);
}

void renderer_draw_song_backdrop(Renderer *renderer, const RenderView *view, const Look *look, double clock_s)
{
    Scene scene = scene_of_backdrop(look, clock_s, view->video, renderer->cover);
    draw_scene(renderer, &scene, view);
}

void renderer_draw_backdrop(Renderer *renderer, const RenderView *view, double clock_s)
{
    renderer_draw_song_backdrop(renderer, view, &(Look){0}, clock_s);
}
