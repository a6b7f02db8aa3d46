#include "client/render/road/parts.h"

#define HOVER_METRES 0.3f
#define GHOST_LAG_METRES 1.2
#define SET_BACK_METRES 0.5f /* so that its nose, not its middle, meets a block on the beat */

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
    STERN,
    STRIPE_FRONT,
    STRIPE_BACK,
    WING_FRONT,
    WING_BACK,
    WINGLET_TOP,
    FIN_FOOT,
    FIN_HEEL,
    FIN_TOP,
    FIN_TIP,
    POINT_COUNT,
};

static const float points[POINT_COUNT][3] = {
    [NOSE] = {0, 0.08f, 1.9f},
    [CHEEK] = {0.22f, 0.08f, 1.0f},
    [SHOULDER] = {0.42f, 0.13f, 0.3f},
    [HIP] = {0.46f, 0.2f, -0.8f},
    [BROW] = {0, 0.27f, 0.85f},
    [CROWN] = {0, 0.5f, 0.2f},
    [CANOPY_SIDE] = {0.2f, 0.31f, 0.15f},
    [NAPE] = {0, 0.42f, -0.3f},
    [TAIL] = {0, 0.3f, -0.9f},
    [KEEL] = {0, -0.1f, -0.8f},
    [STERN] = {0.46f, -0.04f, -0.8f},
    [STRIPE_FRONT] = {0.78f, 0.07f, -0.17f},
    [STRIPE_BACK] = {0.82f, 0.1f, -0.93f},
    [WING_FRONT] = {1.02f, 0.03f, -0.5f},
    [WING_BACK] = {1.06f, 0.03f, -1.02f},
    [WINGLET_TOP] = {1.16f, 0.27f, -1.15f},
    [FIN_FOOT] = {0.3f, 0.26f, -0.1f},
    [FIN_HEEL] = {0.33f, 0.24f, -0.8f},
    [FIN_TOP] = {0.47f, 0.62f, -0.75f},
    [FIN_TIP] = {0.5f, 0.64f, -1.0f},
};

typedef enum { PEARL, GRAPHITE, LIVERY, CANOPY } Finish;

static const struct {
    Finish finish;
    int corners[3];
} plates[] = {
    {PEARL, {NOSE, CHEEK, BROW}},
    {PEARL, {CHEEK, CANOPY_SIDE, BROW}},
    {PEARL, {CANOPY_SIDE, TAIL, NAPE}},
    {PEARL, {CANOPY_SIDE, FIN_HEEL, TAIL}},
    {CANOPY, {BROW, CANOPY_SIDE, CROWN}},
    {CANOPY, {CROWN, CANOPY_SIDE, NAPE}},
    {GRAPHITE, {CHEEK, SHOULDER, CANOPY_SIDE}},
    {GRAPHITE, {CANOPY_SIDE, SHOULDER, HIP}},
    {GRAPHITE, {CANOPY_SIDE, HIP, FIN_HEEL}},
    {GRAPHITE, {TAIL, HIP, KEEL}},
    {GRAPHITE, {HIP, STERN, KEEL}},
    {GRAPHITE, {NOSE, KEEL, STERN}},
    {GRAPHITE, {HIP, WING_BACK, STERN}},
    {GRAPHITE, {SHOULDER, STRIPE_FRONT, HIP}},
    {GRAPHITE, {HIP, STRIPE_FRONT, STRIPE_BACK}},
    {PEARL, {STRIPE_FRONT, WING_FRONT, STRIPE_BACK}},
    {PEARL, {STRIPE_BACK, WING_FRONT, WING_BACK}},
    {LIVERY, {WING_FRONT, WINGLET_TOP, WING_BACK}},
    {LIVERY, {FIN_FOOT, FIN_TOP, FIN_HEEL}},
    {LIVERY, {FIN_HEEL, FIN_TOP, FIN_TIP}},
};

static const int outline[] = {NOSE, CHEEK, SHOULDER, WING_FRONT, WINGLET_TOP, WING_BACK, HIP, TAIL};

static Basis ship_basis(const Scene *scene)
{
    double song_ms = scene->now_ms;
    enum { LOOK_BACK_MS = 110 };
    SimPose pose = scene->pose, before = sim_pose(scene->sim, song_ms - LOOK_BACK_MS);
    /* From the ground covered, which unlike the speed does not jump at a key press. */
    float climb = (pose.y - before.y) * 1000 / LOOK_BACK_MS, lean = tanhf(0.55f * (pose.x - before.x));
    float wobble = pose.stumble * wave(song_ms, 190);
    Basis basis = basis_moved(scene_frame_at(scene, song_ms), pose.x,
                              pose.y + HOVER_METRES + 0.03f * wave(song_ms, 1300), -SET_BACK_METRES);
    basis = basis_pitched(basis_yawed(basis, 0.22f * lean + 0.2f * wobble), 0.012f * climb + 0.08f);
    return basis_rolled(basis, -0.5f * lean + 0.35f * wobble);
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
    shapes_line(scene->lights, placed[FIN_TOP], placed[FIN_TIP], pen);
}

static void add_engine(const Scene *scene, const Basis *ship, float side, Rgb flame)
{
    enum { SIDES = 8 };
    Basis intake = basis_moved(*ship, side * 0.25f, 0.07f, -0.25f), nozzle = basis_moved(intake, 0, 0, -0.8f);
    vec3s front[SIDES], back[SIDES];
    shapes_polygon(&intake, 0.1f, SIDES, front);
    shapes_polygon(&nozzle, 0.16f, SIDES, back);
    scene_prism(scene, front, back, SIDES, (Rgb){0.14f, 0.15f, 0.22f});
    shapes_loop(scene->lights, back, SIDES, neon(flame, 1.2f, 0.012f));
    float length =
        0.8f + 0.7f * scene->mood.intensity + 1.1f * scene->pose.boost + 0.05f * wave(scene->now_ms, 70);
    vec3s mouth = basis_point(&nozzle, 0, 0, -0.04f);
    shapes_line(scene->lights, mouth, basis_point(&nozzle, 0, 0, -length), tailed(neon(flame, 1.3f, 0.06f)));
    shapes_dot(scene->lights, mouth, haze(flame, 0.7f, 0.3f));
}

static void add_trail(const Scene *scene, vec3s start, Pen pen)
{
    enum { JOINTS = 14, STEP_MS = 14, SMEARS = 4 };
    vec3s trail[JOINTS];
    Basis here = basis_moved(scene_frame(scene, scene->distance), scene->pose.x, scene->pose.y, 0);
    for (int i = 0; i < JOINTS; i++) {
        /* Smeared over a span that grows with its age, which rounds off the corner of each key press. */
        float x = 0, y = 0;
        for (int smear = 0; smear < SMEARS; smear++) {
            SimPose pose =
                sim_pose(scene->sim, scene->now_ms - i * STEP_MS * (0.4 + 1.2 * smear / (SMEARS - 1)));
            x += pose.x / SMEARS;
            y += pose.y / SMEARS;
        }
        Basis then = scene_frame_at(scene, scene->now_ms - i * STEP_MS);
        trail[i] = glms_vec3_add(start, glms_vec3_sub(basis_point(&then, x, y, 0), here.origin));
    }
    shapes_path(scene->lights, trail, JOINTS, tailed(pen));
}

static void add_ship(const Scene *scene)
{
    Rgb trim = scene_player_colour(scene);
    /* No brighter, or quick steering would flash. */
    const Rgb finishes[] = {[PEARL] = {0.6f, 0.66f, 0.84f},
                            [GRAPHITE] = {0.11f, 0.13f, 0.3f},
                            [LIVERY] = scene->air.palette.primary,
                            [CANOPY] = {0.02f, 0.45f, 0.95f}};
    Basis ship = ship_basis(scene);
    /* The pool of light stays on the road, and so shows the lane during a jump. */
    Basis floor = basis_moved(scene_frame(scene, scene->distance), scene->pose.x, 0.06f, -0.2f);
    shapes_pool(scene->lights, &floor, 1.8f, 2.4f, paint(trim, 0.3f, 0));
    for (int side = -1; side <= 1; side += 2) {
        vec3s placed[POINT_COUNT];
        place_points(&ship, (float)side, placed);
        for (size_t i = 0; i < COUNT_OF(plates); i++) {
            const int *corners = plates[i].corners;
            scene_facet(scene, (vec3s[]){placed[corners[0]], placed[corners[1]], placed[corners[2]]}, 3,
                        finishes[plates[i].finish]);
        }
        add_outline(scene, placed, neon(trim, 1, 0.011f));
        add_engine(scene, &ship, (float)side, trim);
        if (scene->hologram == 0) add_trail(scene, placed[WINGLET_TOP], neon(trim, 1.2f, 0.018f));
    }
}

/* Good runs take the same line, so a ghost follows a little behind, where it hides no note and is not
 * hidden. */
void ship_add(const Scene *scene)
{
    Scene shown = *scene;
    if (scene->hologram > 0) {
        shown.distance -= GHOST_LAG_METRES;
        shown.now_ms = level_time_at(scene->level, shown.distance);
        shown.pose = sim_pose(scene->sim, shown.now_ms);
    }
    add_ship(&shown);
}
