/* rules.h: the tuning that decides a score. Each level carries its own copy, so a replay plays by the rules
 * it was recorded under. All are integers, so every machine reaches the same score. */
#pragma once

#include <stdint.h>

/* name, least, greatest: each is the setting of the same name. */
#define RULES(X)                    \
    X(perfect_ms, 5, 200)           \
    X(great_ms, 10, 250)            \
    X(good_ms, 20, 300)             \
    X(perfect_points, 0, 1000)      \
    X(great_points, 0, 1000)        \
    X(good_points, 0, 1000)         \
    X(hold_points_per_s, 0, 1000)   \
    X(recovery_percent, 0, 100)     \
    X(combo_step, 1, 100)           \
    X(multiplier_limit, 1, 32)      \
    X(miss_damage, 0, 1000)         \
    X(crash_damage, 0, 1000)        \
    X(hit_repair, 0, 1000)          \
    X(no_fail, 0, 1)                \
    X(tunnel_radius_mm, 1500, 9000) \
    X(half_width_mm, 2000, 9000)    \
    X(reach_mm, 1500, 9000)         \
    X(easing_per_s, 8, 60)          \
    X(launch_mm_s, 9000, 20000)     \
    X(gravity_mm_s2, 25000, 60000)  \
    X(coyote_ms, 0, 300)            \
    X(jump_buffer_ms, 0, 300)

typedef struct {
#define RULE_FIELD(name, least, greatest) int32_t name;
    RULES(RULE_FIELD)
#undef RULE_FIELD
} Rules;

/* From the centre of one lane to the next. */
static inline int32_t rules_lane_mm(const Rules *rules)
{
    return rules->reach_mm * 3 / 4;
}

/* From leaving the road to the top of a jump; the whole jump takes twice as long. */
static inline int32_t rules_apex_ms(const Rules *rules)
{
    return rules->launch_mm_s * 1000 / rules->gravity_mm_s2;
}

/* The height of a jump, airborne_ms after it left the road; negative once it would have landed. */
static inline int32_t rules_jump_height_mm(const Rules *rules, int64_t airborne_ms)
{
    return (int32_t)(airborne_ms * (2000LL * rules->launch_mm_s - rules->gravity_mm_s2 * airborne_ms) /
                     2000000);
}

/* How near a lane's centre the ship must be to be in that lane. */
static inline int32_t rules_catch_mm(const Rules *rules)
{
    return rules_lane_mm(rules) / 2;
}
