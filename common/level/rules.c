#include "common/level/rules.h"

const RuleInfo rule_table[RULE_COUNT] = {
#define RULE(name, key, preset, least, greatest, topic, before, help) \
    {#name, offsetof(Rules, name), least, greatest, RULE_TOPIC_##topic, before},
#define RULE_SWITCH(name, key, preset, topic, before, help) RULE(name, key, preset, 0, 1, topic, before, help)
#define FIXED_RULE(name, value, least, greatest, topic, before) \
    RULE(name, , , least, greatest, topic, before, )
#define ORIGINAL RULE_IS_ORIGINAL
#include "common/settings/groups/rules.def"
};

Rules rules_from_settings(const LevelSettings *settings)
{
    return (Rules){
#define RULE(name, ...) .name = settings->name,
#define RULE_SWITCH RULE
#define FIXED_RULE(name, value, ...) .name = (value),
#include "common/settings/groups/rules.def"
    };
}

Rules rules_default(void)
{
    return (Rules){
#define RULE(name, key, preset, ...) .name = (preset),
#define RULE_SWITCH RULE
#define FIXED_RULE(name, value, ...) .name = (value),
#include "common/settings/groups/rules.def"
    };
}

int32_t rules_get(const Rules *rules, const RuleInfo *rule)
{
    return *(const int32_t *)((const char *)rules + rule->offset);
}

void rules_set(Rules *rules, const RuleInfo *rule, int32_t value)
{
    *(int32_t *)((char *)rules + rule->offset) = value;
}
