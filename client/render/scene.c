#include "client/render/scene.h"

#include "client/render/mode.h"
#include "client/render/tint.h"
#include "client/render/world_art.h"
#include "common/level/road_frame.h"

static Scene scene_of_look(const Look *look, const VideoSettings *video, Tint cover)
{
    WorldId world = look_world(look, video->world);
    return (Scene){.video = video,
                   .world = world,
                   .art = world_arts[world],
                   .seed = look->seed,
                   .colours = song_colours(world_arts[world]->schemes, tint_of_song(look, cover), video),
                   .exposure = (float)video->exposure};
}

/* Averaged over half a second, so that what it lights swells and does not flicker. */
static float smooth_bass(const Level *level, double song_ms)
{
    float sum = 0;
    for (int i = -3; i <= 2; i++) sum += level_mood_at(level, song_ms + i * LEVEL_SAMPLE_MS).low;
    return sum / 6;
}

static void hear_song(Scene *scene)
{
    const Level *level = scene->level;
    float share = (float)scene->video->pulse;
    scene->air = scene_air_at(scene, scene->now_ms);
    scene->mood = level_mood_at(level, scene->now_ms);
    scene->pulse = atmosphere_pulse(level, scene->now_ms) * share;
    scene->impact = atmosphere_impact(level, scene->now_ms);
    scene->drop_age_s = atmosphere_drop_age_s(level, scene->now_ms);
    scene->bass = mix(0.5f, smooth_bass(level, scene->now_ms), share);
    for (DrumKind drum = 0; drum < DRUM_COUNT; drum++) {
        scene->drums[drum] = cue_of_drum(level, drum, scene->now_ms);
        scene->drums[drum].level *= share;
        scene->drums[drum].strength *= share;
    }
}

Scene scene_of_play(const RenderPlay *play, const VideoSettings *video, Tint cover)
{
    const Level *level = play->level;
    Scene scene = scene_of_look(&level->look, video, cover);
    scene.level = level;
    scene.mode = mode_renderers[level->mode];
    scene.enclosed = scene.mode->encloses;
    scene.sim = play->sim;
    scene.ghost = play->ghost && sim_status(play->ghost).state != SIM_FAILED ? play->ghost : NULL;
    scene.now_ms = play->song_ms;
    scene.distance = level_distance_at(level, play->song_ms);
    scene.pose = sim_pose(play->sim, play->song_ms);
    hear_song(&scene);
    RoadFrame here = road_frame_at(level, scene.distance);
    road_frame_point(&here, 0, 0, scene.origin);
    if (scene.mode->turns_with_player) scene.twist = -scene.pose.turn;
    return scene;
}

Scene scene_of_backdrop(const Look *look, double clock_s, const VideoSettings *video, Tint cover)
{
    Scene scene = scene_of_look(look, video, cover);
    float heat = 0.88f + 0.12f * wave(clock_s, 70);
    scene.now_ms = clock_s * 1000;
    scene.distance = clock_s * 7;
    scene.air = (Atmosphere){.palette = palette_make(&scene.colours, heat, 0), .heat = heat};
    scene.bass = 0.4f + 0.3f * wave(clock_s, 6);
    scene.mood = (LevelMood){.low = scene.bass, .intensity = 0.6f};
    scene.drop_age_s = DROP_FORGOTTEN_S;
    for (DrumKind drum = 0; drum < DRUM_COUNT; drum++) scene.drums[drum].age_s = CUE_NEVER_S;
    return scene;
}

Scene scene_of_ghost(const Scene *scene)
{
    Scene haunted = *scene;
    haunted.sim = scene->ghost;
    haunted.pose = sim_pose(scene->ghost, scene->now_ms);
    haunted.pose.x += scene->mode->ghost_offset_metres * cosf(haunted.pose.angle);
    haunted.pose.y += scene->mode->ghost_offset_metres * sinf(haunted.pose.angle);
    haunted.hologram =
        mix(0.4f, 0.7f, ease(0, 1, hypotf(haunted.pose.x - scene->pose.x, haunted.pose.y - scene->pose.y)));
    return haunted;
}

static vec3s vec_of(const float components[3])
{
    return vec(components[0], components[1], components[2]);
}

static Basis upright_at(vec3s origin)
{
    return (Basis){origin, vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, -1)};
}

Basis scene_frame(const Scene *scene, double distance)
{
    if (!scene->level) return upright_at(vec(0, 0, (float)(scene->distance - distance)));
    RoadFrame frame = road_frame_at(scene->level, distance);
    Basis basis = {vec((float)(frame.centre[0] - scene->origin[0]),
                       (float)(frame.centre[1] - scene->origin[1]),
                       (float)(frame.centre[2] - scene->origin[2])),
                   vec_of(frame.right), vec_of(frame.up), vec_of(frame.tangent)};
    /* An upright camera over a rolling road would swap left and right, so the road is drawn level instead. */
    return basis_rolled(basis, scene->video->spin ? scene->twist : -frame.roll);
}

Basis scene_frame_at(const Scene *scene, double song_ms)
{
    return scene_frame(scene, level_distance_at(scene->level, song_ms));
}

Basis scene_upright(const Scene *scene, double distance)
{
    return upright_at(scene_frame(scene, distance).origin);
}

vec3s scene_sky_point(const Scene *scene, float x, float y)
{
    return basis_point(&scene->sky, SCENE_SKY_METRES * x, SCENE_SKY_METRES * y, SCENE_SKY_METRES);
}

float scene_trait(const Scene *scene, int channel)
{
    return scatter(scene->seed, channel);
}

Atmosphere scene_air(const Scene *scene, double distance)
{
    if (!scene->level) return scene->air;
    return scene_air_at(scene, level_time_at(scene->level, distance));
}

Atmosphere scene_air_at(const Scene *scene, double song_ms)
{
    return atmosphere_at(scene->level, song_ms, &scene->colours);
}

float scene_presence(const Scene *scene, double distance)
{
    float ahead = (float)(distance - scene->distance);
    return ease(-3.5f, -0.3f, ahead) * ease(SCENE_SIGHT_METRES, SCENE_SIGHT_METRES - 30, ahead);
}

ObjectRange scene_objects(const Scene *scene)
{
    double furthest_ms = level_time_at(scene->level, scene->distance + SCENE_SIGHT_METRES);
    return (ObjectRange){level_object_from(scene->level, scene->now_ms - OBJECT_SPAN_LIMIT_MS),
                         level_object_from(scene->level, furthest_ms)};
}

bool scene_object_hit(const Scene *scene, size_t object)
{
    Outcome outcome = sim_outcome(scene->sim, object);
    return outcome.grade != GRADE_PENDING && outcome.grade != GRADE_MISS &&
           outcome.judged_ms <= scene->now_ms;
}

Rgb scene_player_colour(const Scene *scene)
{
    if (scene->hologram > 0) return rgb_scale(WHITE, scene->hologram);
    Rgb colour = rgb_mix((Rgb){0.25f, 0.7f, 1}, scene->air.palette.bonus, scene->pose.boost);
    return rgb_mix(colour, scene->air.palette.hazard, scene->pose.stumble);
}

void scene_facet(const Scene *scene, const vec3s *corners, int count, Rgb colour)
{
    const Basis *camera = &scene->camera.basis;
    vec3s normal = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(corners[2], corners[0]),
                                                       glms_vec3_sub(corners[count - 1], corners[1])));
    float facing = glms_vec3_dot(normal, glms_vec3_normalize(glms_vec3_sub(camera->origin, corners[0])));
    if (facing < 0) normal = glms_vec3_negate(normal);
    /* The key light rides with the camera, so that nothing goes dark when the road rolls over. */
    float side = glms_vec3_dot(normal, camera->right);
    float key = 0.62f * glms_vec3_dot(normal, camera->up) - 0.55f * side -
                0.56f * glms_vec3_dot(normal, camera->forward);
    float rim = (1 - fabsf(facing)) * (1 - fabsf(facing));
    if (scene->hologram > 0) {
        shapes_fill(scene->lights, corners, count,
                    paint((Rgb){0.7f, 0.8f, 1}, scene->hologram * (0.12f + 0.3f * rim), 0));
        return;
    }
    Rgb lit = rgb_scale(colour, 0.28f + 0.78f * MAX(key, 0));
    lit = rgb_add(lit, scene->air.palette.horizon, 0.2f * rim);
    lit = rgb_add(lit, scene->air.palette.primary, 0.12f * MAX(side, 0));
    shapes_fill(scene->solids, corners, count, (Paint){lit, 1});
}

void scene_prism(const Scene *scene, const vec3s *from, const vec3s *to, int count, Rgb colour)
{
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        scene_facet(scene, (vec3s[]){from[i], from[next], to[next], to[i]}, 4, colour);
    }
    scene_facet(scene, from, count, colour);
    scene_facet(scene, to, count, colour);
}
