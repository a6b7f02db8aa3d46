#include "client/render/road/parts.h"

#define HOVER_METRES 0.3f
#define SHIP_SCALE 0.95f

/* The right half of the hull; the left is its mirror. */
enum {
    NOSE,
    CHEEK,
    SHOULDER,
    HIP,
    BROW,
    CROWN,
    CANOPY_SIDE,
    NAPE,
    TAIL,
    KEEL,
    WING_FRONT,
    WING_BACK,
    WINGLET_TOP,
    PRONG,
    FIN_FOOT,
    FIN_HEEL,
    FIN_TOP,
    POINT_COUNT,
};

static const float points[POINT_COUNT][3] = {
    [NOSE] = {0, 0.06f, 1.55f},
    [CHEEK] = {0.17f, 0.07f, 0.8f},
    [SHOULDER] = {0.33f, 0.12f, 0.05f},
    [HIP] = {0.36f, 0.14f, -0.72f},
    [BROW] = {0, 0.22f, 0.62f},
    [CROWN] = {0, 0.42f, 0.05f},
    [CANOPY_SIDE] = {0.18f, 0.25f, 0},
    [NAPE] = {0, 0.36f, -0.36f},
    [TAIL] = {0, 0.27f, -0.86f},
    [KEEL] = {0, -0.06f, -0.7f},
    [WING_FRONT] = {0.94f, 0, -0.5f},
    [WING_BACK] = {1.0f, 0, -0.98f},
    [WINGLET_TOP] = {1.12f, 0.26f, -1.08f},
    [PRONG] = {0.88f, -0.02f, 0.35f},
    [FIN_FOOT] = {0.27f, 0.22f, -0.25f},
    [FIN_HEEL] = {0.29f, 0.22f, -0.76f},
    [FIN_TOP] = {0.46f, 0.62f, -1.0f},
};

typedef enum { PEARL, GRAPHITE, LIVERY, CANOPY } Finish;

static const struct {
    Finish finish;
    int corners[3];
} plates[] = {
    {PEARL, {NOSE, CHEEK, BROW}},
    {PEARL, {CHEEK, CANOPY_SIDE, BROW}},
    {LIVERY, {CHEEK, SHOULDER, CANOPY_SIDE}},
    {CANOPY, {BROW, CANOPY_SIDE, CROWN}},
    {CANOPY, {CROWN, CANOPY_SIDE, NAPE}},
    {PEARL, {CANOPY_SIDE, SHOULDER, HIP}},
    {PEARL, {CANOPY_SIDE, HIP, NAPE}},
    {GRAPHITE, {NAPE, HIP, TAIL}},
    {GRAPHITE, {TAIL, HIP, KEEL}},
    {GRAPHITE, {NOSE, KEEL, HIP}},
    {PEARL, {SHOULDER, WING_FRONT, HIP}},
    {GRAPHITE, {HIP, WING_FRONT, WING_BACK}},
    {LIVERY, {WING_FRONT, WINGLET_TOP, WING_BACK}},
    {PEARL, {WING_FRONT, PRONG, WINGLET_TOP}},
    {LIVERY, {FIN_FOOT, FIN_TOP, FIN_HEEL}},
};

static const int outline[] = {NOSE, CHEEK, SHOULDER, WING_FRONT, WING_BACK, HIP, TAIL};

static Basis ship_basis(const Scene *scene, const Sim *sim, double song_ms)
{
    enum { LOOK_BACK_MS = 40 };
    SimPose pose = sim_pose(sim, song_ms), before = sim_pose(sim, song_ms - LOOK_BACK_MS);
    float climb = (pose.y - before.y) * 1000 / LOOK_BACK_MS, lean = (pose.lean + before.lean) / 2;
    float wobble = pose.stumble * wave(song_ms, 190);
    Basis basis = basis_moved(scene_frame_at(scene, song_ms), pose.x,
                              pose.y + HOVER_METRES + 0.03f * wave(song_ms, 1300), 0);
    basis = basis_pitched(basis_yawed(basis, 0.22f * lean + 0.2f * wobble), 0.022f * climb);
    return basis_scaled(basis_rolled(basis, -0.6f * lean + 0.35f * wobble), SHIP_SCALE);
}

static void place_points(const Basis *ship, float side, vec3s placed[POINT_COUNT])
{
    for (int i = 0; i < POINT_COUNT; i++)
        placed[i] = basis_point(ship, side * points[i][0], points[i][1], points[i][2]);
}

static void add_outline(const Scene *scene, const vec3s placed[POINT_COUNT], Pen pen)
{
    for (size_t i = 1; i < COUNT_OF(outline); i++)
        shapes_line(scene->lights, placed[outline[i - 1]], placed[outline[i]], pen);
    shapes_line(scene->lights, placed[FIN_FOOT], placed[FIN_TOP], pen);
    shapes_line(scene->lights, placed[FIN_HEEL], placed[FIN_TOP], pen);
    shapes_line(scene->lights, placed[PRONG], placed[WINGLET_TOP], pen);
}

static void add_engine(const Scene *scene, const Basis *ship, float side, Rgb flame)
{
    enum { SIDES = 8 };
    Basis intake = basis_moved(*ship, side * 0.4f, 0.12f, -0.15f), nozzle = basis_moved(intake, 0, 0, -0.8f);
    vec3s front[SIDES], back[SIDES];
    shapes_polygon(&intake, 0.1f, SIDES, front);
    shapes_polygon(&nozzle, 0.17f, SIDES, back);
    scene_prism(scene, front, back, SIDES, (Rgb){0.3f, 0.31f, 0.42f});
    shapes_loop(scene->lights, back, SIDES, neon(flame, 1.2f, 0.012f));
    float length =
        0.55f + 0.5f * scene->mood.intensity + 1.1f * scene->pose.boost + 0.05f * wave(scene->now_ms, 70);
    vec3s mouth = basis_point(&nozzle, 0, 0, -0.04f);
    shapes_line(scene->lights, mouth, basis_point(&nozzle, 0, 0, -length), tailed(neon(flame, 1.7f, 0.075f)));
    shapes_dot(scene->lights, mouth, haze(WHITE, 1.3f, 0.17f));
}

static void add_trail(const Scene *scene, const Sim *sim, float side, Pen pen)
{
    enum { JOINTS = 10, STEP_MS = 16 };
    vec3s trail[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        Basis then = ship_basis(scene, sim, scene->now_ms - i * STEP_MS);
        trail[i] =
            basis_point(&then, side * points[WINGLET_TOP][0], points[WINGLET_TOP][1], points[WINGLET_TOP][2]);
    }
    shapes_path(scene->lights, trail, JOINTS, tailed(pen));
}

static void add_player(const Scene *scene)
{
    const Palette *palette = &scene->air.palette;
    Rgb trim = rgb_mix(rgb_mix(palette->primary, palette->bonus, scene->pose.boost), palette->hazard,
                       scene->pose.stumble);
    const Rgb finishes[] = {[PEARL] = {0.86f, 0.88f, 1},
                            [GRAPHITE] = {0.2f, 0.21f, 0.32f},
                            [LIVERY] = trim,
                            [CANOPY] = {0.03f, 0.12f, 0.24f}};
    Basis ship = ship_basis(scene, scene->sim, scene->now_ms);
    /* The pool of light stays on the road, and so shows the lane during a jump. */
    Basis floor = basis_moved(scene_frame(scene, scene->distance), scene->pose.x, 0.06f, -0.2f);
    shapes_pool(scene->lights, &floor, 1.8f, 2.4f, paint(trim, 0.55f, 0));
    for (int side = -1; side <= 1; side += 2) {
        vec3s placed[POINT_COUNT];
        place_points(&ship, (float)side, placed);
        for (size_t i = 0; i < COUNT_OF(plates); i++) {
            const int *corners = plates[i].corners;
            scene_facet(scene, (vec3s[]){placed[corners[0]], placed[corners[1]], placed[corners[2]]}, 3,
                        finishes[plates[i].finish]);
        }
        add_outline(scene, placed, neon(trim, 1.1f, 0.011f));
        add_engine(scene, &ship, (float)side,
                   rgb_mix((Rgb){0.3f, 0.7f, 1}, palette->bonus, scene->pose.boost));
        add_trail(scene, scene->sim, (float)side, neon(trim, 1.4f, 0.025f));
    }
}

/* Only an outline, which fades as it merges with the player. */
static void add_ghost(const Scene *scene)
{
    SimPose pose = sim_pose(scene->ghost, scene->now_ms);
    float apart = hypotf(pose.x - scene->pose.x, pose.y - scene->pose.y);
    Pen pen = neon(WHITE, mix(0.25f, 0.75f, ease(0, 1, apart)), 0.012f);
    Basis ship = ship_basis(scene, scene->ghost, scene->now_ms);
    for (int side = -1; side <= 1; side += 2) {
        vec3s placed[POINT_COUNT];
        place_points(&ship, (float)side, placed);
        add_outline(scene, placed, pen);
        add_trail(scene, scene->ghost, (float)side, pen);
    }
}

void ship_add(const Scene *scene)
{
    add_player(scene);
    if (scene->ghost) add_ghost(scene);
}
