/* Things to avoid are striped or toothed. */
#include "client/render/road/parts.h"
#include "client/render/signs.h"
#include "common/level/hazards/hazards.h"
#include "common/level/road_frame.h"

static void add_barrier(const Scene *scene, double distance, float height)
{
    enum { STRIPES = 7 };
    float presence = scene_presence(scene, distance), reach = road_half_width(scene),
          pitch = 2 * reach / STRIPES;
    if (presence <= 0) return;
    Rgb colour = scene->air.palette.hazard;
    Basis frame = scene_frame(scene, distance);
    vec3s face[4] = {basis_point(&frame, -reach, 0.04f, 0), basis_point(&frame, reach, 0.04f, 0),
                     basis_point(&frame, reach, height, 0), basis_point(&frame, -reach, height, 0)};
    /* It thins out as it nears: what follows shows through, and no large red area sweeps the screen. */
    float body = presence * mix(0.3f, 1, ease(3, 22, (float)(distance - scene->distance)));
    shapes_gradient(scene->lights, face, paint(colour, 0.6f * body, 0.9f * body),
                    paint(colour, 0.22f * body, 0.8f * body));
    shapes_loop(scene->lights, face, 4, neon(rgb_mix(colour, WHITE, 0.12f), 1.45f * presence, 0.055f));
    vec3s teeth[2 * STRIPES + 1];
    for (int i = 0; i <= 2 * STRIPES; i++)
        teeth[i] = basis_point(&frame, pitch * (float)i / 2 - reach, height * (i % 2 ? 0.92f : 0.1f), 0);
    shapes_path(scene->lights, teeth, 2 * STRIPES + 1,
                neon(rgb_mix(colour, WHITE, 0.5f), 1.3f * presence, mix(0.03f, 0.08f, body * body)));
}

void obstacle_add_wall(const Scene *scene, const Piece *piece)
{
    add_barrier(scene, level_distance_at(scene->level, piece->object->end_ms),
                (float)piece->object->height_mm / 1000);
    if (piece->presence <= 0) return;
    road_add_crossing(scene, piece->distance, neon(WHITE, 1.1f, 0.04f));
    Basis line = scene_frame(scene, piece->distance);
    float size = sign_size(scene, piece->distance);
    for (int side = -1; side <= 1; side += 2) {
        vec3s at = basis_point(&line, (float)side * (road_half_width(scene) + 1.4f * size), 1.2f * size, 0);
        Basis sign = sign_basis(scene, at, size);
        sign_arrow(scene, &sign, DIRECTION_UP, WHITE, 1);
    }
}

static vec3s rotor_point(const Basis *hub, float angle, float radius)
{
    return basis_point(hub, radius * sinf(angle), -radius * cosf(angle), 0);
}

/* A turning gap says little from afar, so the road shows where it will be. */
static void add_safe_lane(const Scene *scene, const Piece *piece)
{
    Rgb colour = scene->air.palette.target;
    road_add_stripe(scene, &(Stripe){piece->distance - 5, piece->distance,
                                     road_lane_x(scene->level, piece->object->lane), 0.75f,
                                     paint(colour, 0.16f * piece->presence, 0),
                                     neon(colour, 0.8f * piece->presence, 0.02f)});
    Basis door = basis_moved(piece->frame, 0, 0.07f, -0.15f);
    vec3s arch[] = {basis_point(&door, -0.85f, 0, 0),   basis_point(&door, -0.85f, 0.9f, 0),
                    basis_point(&door, -0.4f, 1.4f, 0), basis_point(&door, 0.4f, 1.4f, 0),
                    basis_point(&door, 0.85f, 0.9f, 0), basis_point(&door, 0.85f, 0, 0)};
    shapes_path(scene->lights, arch, COUNT_OF(arch), neon(colour, 1.4f * piece->presence, 0.05f));
}

void obstacle_add_rotor(const Scene *scene, const Piece *piece)
{
    enum { STEPS = 26 };
    if (piece->presence <= 0) return;
    RotorPose pose = rotor_pose(scene->level, piece->object, scene->now_ms);
    Basis hub = basis_moved(scene_frame(scene, piece->distance), 0, pose.hub_y, 0);
    Rgb colour = scene->air.palette.hazard;
    float ahead = (float)(piece->distance - scene->distance),
          body = piece->presence * mix(0.15f, 1, ease(0, 30, ahead));
    float gain = piece->presence * mix(0.6f, 1, ease(0, 12, ahead));
    vec3s outline[STEPS + 2] = {hub.origin};
    for (int i = 0; i <= STEPS; i++) {
        float angle = pose.gap_angle + mix(pose.gap_half_angle, TURN - pose.gap_half_angle, (float)i / STEPS);
        outline[i + 1] = rotor_point(&hub, angle, pose.radius * (i % 2 ? 0.9f : 1));
        if (i > 0)
            shapes_gradient(
                scene->lights, (vec3s[]){hub.origin, hub.origin, outline[i], outline[i + 1]},
                paint(colour, 0.05f * body, 0.95f * sqrtf(body)),
                paint(colour, ((i - 1) / 2 % 2 ? 0.14f : 0.75f * body) * body, 0.95f * sqrtf(body)));
    }
    /* A pale line on a black band, so that one or the other stands out against any sky. */
    for (int i = 1; i <= STEPS; i++)
        shapes_fill(scene->lights,
                    (vec3s[]){glms_vec3_lerp(hub.origin, outline[i], 1.2f),
                              glms_vec3_lerp(hub.origin, outline[i + 1], 1.2f),
                              glms_vec3_lerp(hub.origin, outline[i + 1], 0.8f),
                              glms_vec3_lerp(hub.origin, outline[i], 0.8f)},
                    4, (Paint){.cover = piece->presence * ease(0, 6, ahead)});
    shapes_loop(scene->lights, outline, STEPS + 2,
                neon(rgb_mix(colour, WHITE, 0.3f), 1.4f * gain, 0.16f + 0.003f * ahead));
    /* Its face is dark, and against a dark sky it would look like an open hoop without them. */
    for (int i = 3; i < STEPS; i += 2)
        shapes_line(scene->lights, glms_vec3_lerp(hub.origin, outline[i], 0.3f), outline[i],
                    neon(rgb_mix(colour, WHITE, 0.3f), 1.2f * gain, 0.06f + 0.002f * ahead));
    shapes_ring(scene->lights, &hub, 0.45f, 12, neon(colour, 1.4f * gain, 0.04f));
    add_safe_lane(scene, piece);
}

static void add_wheel_warning(const Scene *scene, const WheelPose *pose)
{
    enum { CROSS_METRES = 6, CROSSES = 5 };
    Rgb colour = scene->air.palette.hazard;
    float gain = ease(0, 0.08f, pose->warning) * mix(0.75f, 1.2f, pose->warning);
    road_add_stripe(scene, &(Stripe){scene->distance - 6, scene->distance + CROSS_METRES * CROSSES, pose->x,
                                     0.85f, paint(colour, 0.08f * gain, 0.6f),
                                     neon(rgb_mix(colour, WHITE, 0.15f), 1.2f * gain, 0.035f)});
    /* They ride along with the ship: still marks are easier to read, and do not flicker. */
    for (int i = 0; i < CROSSES; i++) {
        Basis mark = sign_laid_flat(
            basis_moved(scene_frame(scene, scene->distance + 2.5 + i * CROSS_METRES), pose->x, 0.04f, 0));
        mark.right = glms_vec3_scale(mark.right, 0.55f);
        mark.up = glms_vec3_scale(mark.up, 0.9f + 0.25f * (float)i);
        sign_cross(scene, &mark, neon(rgb_mix(colour, WHITE, 0.2f), 1.4f * gain, 0.065f));
    }
}

void obstacle_add_wheel(const Scene *scene, const Piece *piece)
{
    enum { CORNERS = 20 };
    WheelPose pose = wheel_pose(scene->level, piece->object, scene->now_ms);
    if (pose.warning > 0) add_wheel_warning(scene, &pose);
    if (!pose.visible) return;
    Rgb colour = scene->air.palette.hazard;
    /* It grows as it draws level, so that it does not hide the ship from the camera behind. */
    float ahead = (float)(pose.distance - scene->distance),
          size = mix(0.45f, 1, ease(-7, 0, ahead)) * ease(60, 40, ahead);
    Basis axle = basis_moved(scene_frame(scene, pose.distance), pose.x, pose.radius * size, 0);
    axle = basis_scaled(basis_pitched(axle, -pose.spin), size);
    vec3s rims[2][CORNERS];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < CORNERS; i++) {
            float angle = TURN * (float)i / CORNERS, radius = pose.radius * (i % 2 ? 0.78f : 1);
            rims[side][i] =
                basis_point(&axle, side ? 0.4f : -0.4f, radius * sinf(angle), radius * cosf(angle));
        }
        shapes_loop(scene->lights, rims[side], CORNERS, neon(colour, 1.4f, 0.025f));
        vec3s hub = basis_point(&axle, side ? 0.55f : -0.55f, 0, 0);
        for (int i = 0; i < CORNERS; i++)
            scene_facet(scene, (vec3s[]){hub, rims[side][i], rims[side][(i + 1) % CORNERS]}, 3,
                        rgb_scale(colour, 0.25f));
        shapes_dot(scene->lights, hub, neon(colour, 1.5f, 0.1f));
    }
    for (int i = 0; i < CORNERS; i++) {
        int next = (i + 1) % CORNERS;
        scene_facet(scene, (vec3s[]){rims[0][i], rims[1][i], rims[1][next], rims[0][next]}, 4,
                    rgb_scale(colour, 0.3f));
        if (i % 2 == 0) shapes_line(scene->lights, rims[0][i], rims[1][i], neon(colour, 1.1f, 0.018f));
    }
}
