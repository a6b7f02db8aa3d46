#include "client/ui/canvas.h"

#include <stdlib.h>

#include "client/render/gl.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

enum { BATCH_VERTICES = 3 * 8192 };
enum { UPRIGHT_WIDTH = 600, UPRIGHT_SHORTEST = 1000, UPRIGHT_TALLEST = 1300 };

typedef struct {
    float x, y, u, v;
    uint8_t colour[4];
} Vertex;

typedef struct {
    GLuint program;
    size_t count;
    Vertex vertices[BATCH_VERTICES];
} Batch;

struct Canvas {
    GlMesh mesh;
    GLuint texture;
    bool drawing;
    int width_px, height_px;
    Box stage;
    float scale, opacity;
    Point origin_px, shift_px, clip_per_px;
    Batch shapes, sprites;
};

static const char VERTEX_SHADER[] = "layout(location = 0) in vec4 place;\n"
                                    "layout(location = 1) in vec4 colour;\n"
                                    "out vec2 source;\n"
                                    "out vec4 tint;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(place.xy, 0.0, 1.0);\n"
                                    "    source = place.zw;\n"
                                    "    tint = colour;\n"
                                    "}\n";
static const char SHAPE_SHADER[] = "in vec4 tint;\n"
                                   "out vec4 pixel;\n"
                                   "void main() { pixel = tint; }\n";
/* A mask is marked by a negative place in its texture. */
static const char SPRITE_SHADER[] =
    "uniform sampler2D image;\n"
    "in vec2 source;\n"
    "in vec4 tint;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 texel = texture(image, abs(source));\n"
    "    pixel = tint * (source.x < 0.0 ? vec4(1.0, 1.0, 1.0, texel.r) : texel);\n"
    "}\n";

static bool batch_open(Batch *batch, const char *fragment, Error *err)
{
    GlProgramOpts opts = {.name = "interface", .vertex = VERTEX_SHADER, .fragment = fragment};
    batch->program = gl_program_new(&opts, err);
    return batch->program != 0;
}

Canvas *canvas_new(Error *err)
{
    Canvas *canvas = NEW(Canvas);
    canvas->scale = 1;
    canvas->stage = (Box){0, 0, CANVAS_WIDTH, CANVAS_HEIGHT};
    canvas->mesh = gl_mesh_make(&(GlMeshOpts){
        .vertex_bytes = sizeof(Vertex),
        .attributes = {{.components = 4},
                       {.components = 4, .type = GL_UNSIGNED_BYTE, .offset = offsetof(Vertex, colour)}}});
    if (batch_open(&canvas->shapes, SHAPE_SHADER, err) && batch_open(&canvas->sprites, SPRITE_SHADER, err))
        return canvas;
    canvas_free(canvas);
    return NULL;
}

void canvas_free(Canvas *canvas)
{
    if (!canvas) return;
    glDeleteProgram(canvas->shapes.program);
    glDeleteProgram(canvas->sprites.program);
    gl_mesh_release(&canvas->mesh);
    free(canvas);
}

void canvas_begin(Canvas *canvas, int width_px, int height_px)
{
    float width = (float)width_px;
    float height = (float)height_px;
    canvas->drawing = true;
    canvas->width_px = width_px;
    canvas->height_px = height_px;
    Box stage = {0, 0, CANVAS_WIDTH, CANVAS_HEIGHT};
    if (height > width)
        stage = (Box){0, 0, UPRIGHT_WIDTH,
                      CLAMP(floorf(UPRIGHT_WIDTH * height / width), UPRIGHT_SHORTEST, UPRIGHT_TALLEST)};
    canvas->stage = stage;
    canvas->scale = MIN(width / stage.w, height / stage.h);
    canvas->origin_px = (Point){roundf((width - stage.w * canvas->scale) / 2),
                                roundf((height - stage.h * canvas->scale) / 2)};
    canvas->clip_per_px = (Point){2 / width, -2 / height};
    canvas_set_motion(canvas, (Point){0}, 1);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glActiveTexture(GL_TEXTURE0);
}

void canvas_magnify(Canvas *canvas, Point corner, float width)
{
    canvas->scale = (float)canvas->width_px / width;
    canvas->origin_px = (Point){-roundf(corner.x * canvas->scale), -roundf(corner.y * canvas->scale)};
}

static void batch_draw(Canvas *canvas, Batch *batch)
{
    if (batch->count == 0) return;
    glUseProgram(batch->program);
    gl_mesh_upload(&canvas->mesh, batch->vertices, batch->count);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)batch->count);
    batch->count = 0;
}

void canvas_flush(Canvas *canvas)
{
    batch_draw(canvas, &canvas->shapes);
    if (canvas->sprites.count > 0) glBindTexture(GL_TEXTURE_2D, canvas->texture);
    batch_draw(canvas, &canvas->sprites);
}

void canvas_end(Canvas *canvas)
{
    if (!canvas->drawing) return;
    canvas_clip(canvas, NULL);
    canvas_set_motion(canvas, (Point){0}, 1);
    glDisable(GL_BLEND);
    canvas->drawing = false;
}

bool canvas_is_drawing(const Canvas *canvas)
{
    return canvas->drawing && canvas->opacity > 0;
}

void canvas_set_motion(Canvas *canvas, Point shift, float opacity)
{
    canvas->shift_px = (Point){roundf(shift.x * canvas->scale), roundf(shift.y * canvas->scale)};
    canvas->opacity = opacity;
}

float canvas_opacity(const Canvas *canvas)
{
    return canvas->opacity;
}

void canvas_set_opacity(Canvas *canvas, float opacity)
{
    canvas->opacity = opacity;
}

void canvas_clip(Canvas *canvas, const Box *box)
{
    if (!canvas->drawing) return;
    canvas_flush(canvas);
    if (!box) {
        glDisable(GL_SCISSOR_TEST);
        return;
    }
    Point corner = canvas_to_pixels(canvas, (Point){box->x, box_bottom(*box)});
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)corner.x, canvas->height_px - (GLint)corner.y, (GLsizei)ceilf(box->w * canvas->scale),
              (GLsizei)ceilf(box->h * canvas->scale));
}

float canvas_scale(const Canvas *canvas)
{
    return canvas->scale;
}

Box canvas_stage(const Canvas *canvas)
{
    return canvas->stage;
}

Box canvas_bounds(const Canvas *canvas)
{
    Point corner = canvas_from_pixels(canvas, (Point){0});
    return (Box){corner.x, corner.y, (float)canvas->width_px / canvas->scale,
                 (float)canvas->height_px / canvas->scale};
}

Point canvas_to_pixels(const Canvas *canvas, Point at)
{
    return (Point){at.x * canvas->scale + canvas->origin_px.x + canvas->shift_px.x,
                   at.y * canvas->scale + canvas->origin_px.y + canvas->shift_px.y};
}

Point canvas_from_pixels(const Canvas *canvas, Point pixels)
{
    return (Point){(pixels.x - canvas->origin_px.x - canvas->shift_px.x) / canvas->scale,
                   (pixels.y - canvas->origin_px.y - canvas->shift_px.y) / canvas->scale};
}

Box canvas_snap(const Canvas *canvas, Box box)
{
    float scale = canvas->scale;
    float left = roundf(box.x * scale);
    float top = roundf(box.y * scale);
    float width = MAX(roundf(box_right(box) * scale) - left, 1);
    float height = MAX(roundf(box_bottom(box) * scale) - top, 1);
    return (Box){left / scale, top / scale, width / scale, height / scale};
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(unit_clamp(value) * 255 + 0.5F);
}

static Vertex vertex_at(const Canvas *canvas, Point pixels, Point source, Colour colour)
{
    return (Vertex){
        pixels.x * canvas->clip_per_px.x - 1,
        pixels.y * canvas->clip_per_px.y + 1,
        source.x,
        source.y,
        {to_byte(colour.r), to_byte(colour.g), to_byte(colour.b), to_byte(colour.a * canvas->opacity)}};
}

static Vertex corner_vertex(const Canvas *canvas, CanvasCorner corner)
{
    return vertex_at(canvas, canvas_to_pixels(canvas, corner.at), (Point){0}, corner.colour);
}

static void add_triangle(Canvas *canvas, Batch *batch, Vertex a, Vertex b, Vertex c)
{
    if (batch->count == BATCH_VERTICES) canvas_flush(canvas);
    batch->vertices[batch->count++] = a;
    batch->vertices[batch->count++] = b;
    batch->vertices[batch->count++] = c;
}

void canvas_triangle(Canvas *canvas, CanvasCorner a, CanvasCorner b, CanvasCorner c)
{
    if (!canvas_is_drawing(canvas)) return;
    add_triangle(canvas, &canvas->shapes, corner_vertex(canvas, a), corner_vertex(canvas, b),
                 corner_vertex(canvas, c));
}

void canvas_quad(Canvas *canvas, CanvasCorner a, CanvasCorner b, CanvasCorner c, CanvasCorner d)
{
    if (!canvas_is_drawing(canvas)) return;
    Vertex first = corner_vertex(canvas, a);
    Vertex opposite = corner_vertex(canvas, c);
    add_triangle(canvas, &canvas->shapes, first, corner_vertex(canvas, b), opposite);
    add_triangle(canvas, &canvas->shapes, first, opposite, corner_vertex(canvas, d));
}

void canvas_sprite(Canvas *canvas, unsigned texture, const CanvasSprite *sprite)
{
    if (!canvas_is_drawing(canvas)) return;
    if (texture != canvas->texture && canvas->sprites.count > 0) canvas_flush(canvas);
    canvas->texture = texture;
    Vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float right = (float)(i & 1);
        float down = (float)(i >> 1);
        Point at = {sprite->pixels.x + right * sprite->pixels.w, sprite->pixels.y + down * sprite->pixels.h};
        Point from = {sprite->source.x + right * sprite->source.w,
                      sprite->source.y + down * sprite->source.h};
        if (sprite->is_mask) from.x = -from.x;
        corners[i] = vertex_at(canvas, at, from, i < 2 ? sprite->top : sprite->bottom);
    }
    add_triangle(canvas, &canvas->sprites, corners[0], corners[1], corners[3]);
    add_triangle(canvas, &canvas->sprites, corners[0], corners[3], corners[2]);
}
