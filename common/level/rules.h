/* rules.h: the tuning that decides a score. Each level carries its own copy, so a replay plays by the rules
 * it was recorded under. All are integers, so every machine reaches the same score. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/settings/groups/level.h"

typedef struct {
#define RULE(name, ...) int32_t name;
#define RULE_SWITCH RULE
#define FIXED_RULE RULE
#include "common/settings/groups/rules.def"
} Rules;

/* What a rule is about. A course's id covers the topics that its mode reads, which never include the look. */
typedef enum { RULE_TOPIC_SCORING = 1, RULE_TOPIC_SHIP = 2, RULE_TOPIC_LOOK = 4 } RuleTopic;

enum { RULE_COUNT = sizeof(Rules) / sizeof(int32_t), RULE_IS_ORIGINAL = -1 };

typedef struct {
    const char *name;
    size_t offset;
    int32_t least, greatest;
    RuleTopic topic;
    int32_t before; /* its value in a level made before the rule existed, or RULE_IS_ORIGINAL */
} RuleInfo;

extern const RuleInfo rule_table[RULE_COUNT];

Rules rules_from_settings(const LevelSettings *settings);
Rules rules_default(void);
int32_t rules_get(const Rules *rules, const RuleInfo *rule);
void rules_set(Rules *rules, const RuleInfo *rule, int32_t value);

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
