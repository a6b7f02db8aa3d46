#include "client/render/signs.h"

Basis sign_basis(const Scene *scene, vec3s at, float size)
{
    Basis sign = basis_scaled(scene->camera.basis, size);
    sign.origin = at;
    return sign;
}

float sign_size(const Scene *scene, double distance)
{
    const Level *level = scene->level;
    float bar_ms = level->tempo_bpm > 0 ? (float)(60000 * level->meter / level->tempo_bpm) : 0;
    float notice_ms = MAX(bar_ms, 2000), lead_ms = (float)(level_time_at(level, distance) - scene->now_ms);
    float size = 0.4f + 0.024f * MAX((float)(distance - scene->distance), 0);
    return size * ease(notice_ms + 500, notice_ms + 200, lead_ms) * scene_presence(scene, distance);
}

enum { ARROW_CORNERS = 7 };

/* The head's three corners, then the shaft's four, going round. `rim` widens it on every side. */
static void arrow_outline(const Basis *sign, float rim, vec3s corners[ARROW_CORNERS])
{
    const float head = 0.95f + 2.4f * rim, shaft = 0.36f + rim, neck = -0.02f - rim, foot = -0.85f - rim;
    const float outline[ARROW_CORNERS][2] = {{-head, neck}, {0, 1 + 1.4f * rim}, {head, neck},  {shaft, neck},
                                             {shaft, foot}, {-shaft, foot},      {-shaft, neck}};
    for (int i = 0; i < ARROW_CORNERS; i++) corners[i] = basis_point(sign, outline[i][0], outline[i][1], 0);
}

static void fill_arrow(Shapes *shapes, const vec3s corners[ARROW_CORNERS], Paint fill)
{
    shapes_fill(shapes, corners, 3, fill);
    shapes_fill(shapes, corners + 3, 4, fill);
}

void sign_arrow(const Scene *scene, const Basis *sign, Direction direction, Rgb colour, float gain)
{
    static const float turns[DIRECTION_COUNT] = {
        [DIRECTION_LEFT] = 0.25f, [DIRECTION_RIGHT] = -0.25f, [DIRECTION_UP] = 0, [DIRECTION_DOWN] = 0.5f};
    float size = glms_vec3_norm(sign->up);
    if (size <= 0) return;
    Basis turned = basis_rolled(*sign, TURN * turns[direction]);

    vec3s corners[ARROW_CORNERS];
    arrow_outline(&turned, 0.2f, corners);
    fill_arrow(scene->lights, corners, (Paint){.cover = 0.8f});
    arrow_outline(&turned, 0, corners);
    fill_arrow(scene->lights, corners, paint(colour, 0.8f * gain, 1));
    shapes_loop(scene->lights, corners, ARROW_CORNERS, neon(colour, 0.9f * gain, 0.045f * size));
}

void sign_cross(const Scene *scene, const Basis *sign, Pen pen)
{
    shapes_line(scene->lights, basis_point(sign, -1, -1, 0), basis_point(sign, 1, 1, 0), pen);
    shapes_line(scene->lights, basis_point(sign, -1, 1, 0), basis_point(sign, 1, -1, 0), pen);
}

void sign_chevron(const Scene *scene, const Basis *sign, float half_width, float depth, Pen pen)
{
    vec3s tip = basis_point(sign, 0, depth / 2, 0);
    shapes_line(scene->lights, basis_point(sign, -half_width, -depth / 2, 0), tip, pen);
    shapes_line(scene->lights, basis_point(sign, half_width, -depth / 2, 0), tip, pen);
}
