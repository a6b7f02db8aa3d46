#include "client/render/shapes.h"

#include "common/base/memory.h"

#define HALO_RADII 4.0f /* lights.frag draws the core at the inverse of this */
#define CORE_SHARE 0.62f
#define THINNEST_PX 0.7f

/* A pen as it lands at one point. */
typedef struct {
    vec3s position, view;
    float halo;
    Paint paint;
    float core;
} Nib;

Shapes shapes_make(size_t capacity)
{
    Shapes shapes = {.vertices = NEW_ARRAY(ShapeVertex, capacity * 4), .capacity = capacity};
    shapes.mesh = gl_mesh_make(
        &(GlMeshOpts){.vertex_bytes = sizeof(ShapeVertex),
                      .attributes = {{.components = 3},
                                     {.components = 4, .offset = offsetof(ShapeVertex, along)},
                                     {.components = 4, .offset = offsetof(ShapeVertex, paint)}}});
    shapes.indices = gl_grid_indices(&(GlGridOpts){.grids = (int)capacity, .columns = 1, .rows = 1});
    return shapes;
}

void shapes_release(Shapes *shapes)
{
    free(shapes->vertices);
    glDeleteBuffers(1, &shapes->indices);
    gl_mesh_release(&shapes->mesh);
    *shapes = (Shapes){0};
}

void shapes_begin(Shapes *shapes, vec3s eye, float pixel_radians)
{
    shapes->quads = 0;
    shapes->eye = eye;
    shapes->pixel_radians = pixel_radians;
}

void shapes_draw(const Shapes *shapes)
{
    if (shapes->quads == 0) return;
    gl_mesh_upload(&shapes->mesh, shapes->vertices, shapes->quads * 4);
    glDrawElements(GL_TRIANGLES, (GLsizei)shapes->quads * 6, GL_UNSIGNED_SHORT, NULL);
}

/* Corners 0 and 1 are one end, and 2 and 3 the other in the same order. */
static void add_quad(Shapes *shapes, ShapeVertex a, ShapeVertex b, ShapeVertex c, ShapeVertex d)
{
    if (shapes->quads == shapes->capacity) return;
    ShapeVertex *corners = &shapes->vertices[shapes->quads++ * 4];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    corners[3] = d;
}

static bool pen_is_dark(const Pen *pen)
{
    return pen->light.r + pen->light.g + pen->light.b < 0.01f;
}

static Nib nib_at(const Shapes *shapes, vec3s point, const Pen *pen, float weight)
{
    vec3s sight = glms_vec3_sub(point, shapes->eye);
    float range = MAX(sqrtf(glms_vec3_dot(sight, sight)), 0.01f);
    float wanted = pen->radius * (pen->soft ? 1 : HALO_RADII) * mix(0.3f, 1, weight);
    float halo = MAX(wanted, range * shapes->pixel_radians * THINNEST_PX * HALO_RADII);
    vec3s view = glms_vec3_scale(sight, 1 / range);
    /* Drawn nearer and smaller, so that the surface it lies on does not cut its halo. */
    float pull = MIN(halo, range * 0.5f);
    /* A widened line is dimmed, though by less than would conserve its light: far things must still read. */
    return (Nib){.position = vec_step(point, view, -pull),
                 .view = view,
                 .halo = halo * (1 - pull / range),
                 .paint = {rgb_scale(pen->light, weight * sqrtf(wanted / halo)), 0},
                 .core = pen->soft ? 0 : CORE_SHARE};
}

/* At right angles both to the line of sight and to `direction`. */
static vec3s side_of(vec3s direction, vec3s view)
{
    vec3s side = glms_vec3_cross(direction, view);
    float squared = glms_vec3_dot(side, side);
    if (squared < 1e-10f) return glms_vec3_normalize(vec(view.z, 0, -view.x));
    return glms_vec3_scale(side, 1 / sqrtf(squared));
}

static ShapeVertex nib_corner(const Nib *nib, vec3s side, float across)
{
    return (ShapeVertex){
        vec_step(nib->position, side, across * nib->halo), 0, across, 0, nib->core, nib->paint};
}

void shapes_line(Shapes *shapes, vec3s from, vec3s to, Pen pen)
{
    if (pen_is_dark(&pen)) return;
    Nib nibs[2] = {nib_at(shapes, from, &pen, 1), nib_at(shapes, to, &pen, pen.tail ? 0 : 1)};
    vec3s direction = glms_vec3_sub(to, from), side = side_of(direction, nibs[0].view);
    vec3s seen = glms_vec3_cross(direction, nibs[0].view);
    float half_length = sqrtf(glms_vec3_dot(seen, seen)) / (nibs[0].halo + nibs[1].halo);
    ShapeVertex corners[4];
    for (int i = 0; i < 4; i++) {
        Nib capped = nibs[i / 2];
        float end = i < 2 ? -1 : 1;
        capped.position = vec_step(capped.position, glms_vec3_cross(capped.view, side), end * capped.halo);
        corners[i] = nib_corner(&capped, side, i % 2 ? 1 : -1);
        corners[i].along = end * (half_length + 1);
        corners[i].half_length = half_length;
    }
    add_quad(shapes, corners[0], corners[1], corners[2], corners[3]);
}

void shapes_dot(Shapes *shapes, vec3s at, Pen pen)
{
    shapes_line(shapes, at, at, pen);
}

/* Where two stretches meet, the offset that keeps both at full width, limited at sharp corners. */
static vec3s mitre(vec3s before, vec3s point, vec3s after, vec3s view)
{
    vec3s in = side_of(glms_vec3_sub(point, before), view), out = side_of(glms_vec3_sub(after, point), view);
    float agreement = 1 + glms_vec3_dot(in, out);
    return glms_vec3_scale(glms_vec3_add(in, out), 1 / MAX(agreement, 0.5f));
}

static void add_strip(Shapes *shapes, const vec3s *points, int count, bool closed, const Pen *pen)
{
    if (count < 2 || pen_is_dark(pen)) return;
    ShapeVertex left = {0}, right = {0};
    for (int i = 0; i < count + closed; i++) {
        vec3s point = points[i % count], before = points[(i + count - 1) % count],
              after = points[(i + 1) % count];
        Nib nib = nib_at(shapes, point, pen, pen->tail ? 1 - (float)i / (float)(count - 1) : 1);
        vec3s side = !closed && i == 0           ? side_of(glms_vec3_sub(after, point), nib.view)
                     : !closed && i == count - 1 ? side_of(glms_vec3_sub(point, before), nib.view)
                                                 : mitre(before, point, after, nib.view);
        ShapeVertex next_left = nib_corner(&nib, side, -1), next_right = nib_corner(&nib, side, 1);
        if (i > 0) add_quad(shapes, left, right, next_left, next_right);
        left = next_left;
        right = next_right;
    }
}

void shapes_path(Shapes *shapes, const vec3s *points, int count, Pen pen)
{
    add_strip(shapes, points, count, false, &pen);
}

void shapes_loop(Shapes *shapes, const vec3s *points, int count, Pen pen)
{
    add_strip(shapes, points, count, true, &pen);
}

void shapes_polygon(const Basis *basis, float radius, int sides, vec3s *corners)
{
    for (int i = 0; i < sides; i++) {
        float angle = TURN * ((float)i + 0.5f) / (float)sides;
        corners[i] = basis_point(basis, radius * sinf(angle), -radius * cosf(angle), 0);
    }
}

void shapes_ring(Shapes *shapes, const Basis *basis, float radius, int sides, Pen pen)
{
    vec3s corners[SHAPES_SIDES_MAX];
    shapes_polygon(basis, radius, sides, corners);
    shapes_loop(shapes, corners, sides, pen);
}

static ShapeVertex flat_corner(vec3s position, Paint paint)
{
    return (ShapeVertex){.position = position, .paint = paint};
}

void shapes_fill(Shapes *shapes, const vec3s *corners, int count, Paint paint)
{
    for (int i = 1; i + 1 < count; i += 2)
        add_quad(shapes, flat_corner(corners[0], paint), flat_corner(corners[i], paint),
                 flat_corner(corners[MIN(i + 2, count - 1)], paint), flat_corner(corners[i + 1], paint));
}

void shapes_gradient(Shapes *shapes, const vec3s corners[4], Paint first, Paint second)
{
    add_quad(shapes, flat_corner(corners[0], first), flat_corner(corners[1], first),
             flat_corner(corners[3], second), flat_corner(corners[2], second));
}

void shapes_pool(Shapes *shapes, const Basis *basis, float half_width, float half_length, Paint paint)
{
    ShapeVertex corners[4];
    for (int i = 0; i < 4; i++) {
        float across = i % 2 ? 1 : -1, along = i < 2 ? -1 : 1;
        corners[i] = (ShapeVertex){
            basis_point(basis, across * half_width, 0, along * half_length), along, across, 0, 0, paint};
    }
    add_quad(shapes, corners[0], corners[1], corners[2], corners[3]);
}
