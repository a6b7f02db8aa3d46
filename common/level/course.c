/* The hash is taken over lines of text, so it does not depend on byte order or on the numbers of enums. */
#include "common/level/course.h"

#include <stdio.h>

#include "common/level/mode.h"

static void describe_rules(FILE *out, const Level *level)
{
    unsigned topics = mode_levels[level->mode]->rule_topics;
    for (const RuleInfo *rule = rule_table; rule < rule_table + RULE_COUNT; rule++) {
        int32_t value = rules_get(&level->rules, rule);
        if (rule->topic & topics && value != rule->before) fprintf(out, "%s %d\n", rule->name, value);
    }
}

void course_identify(const Level *level, char id[COURSE_ID_SIZE])
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_require(open_memstream(&text, &size));
    fprintf(out, "%s %d\n", level_mode_names[level->mode], level->duration_ms);
    describe_rules(out, level);
    LIST_EACH(object, &level->objects)
        fprintf(out, "%s %d %d %d %d %d %d %d\n", object_kind_names[object->kind],
                object->time_ms - level->nudge_ms, object->end_ms - level->nudge_ms, object->move,
                object->lane, object->end_lane, object->period_ms, object->height_mm);
    memory_require(fclose(out) == 0 ? text : NULL);
    hash_bytes(text, size, id);
    free(text);
}

bool rules_check_default(const Level *level, Error *err)
{
    Rules usual = rules_at_difficulty(rules_default(), level->difficulty);
    for (const RuleInfo *rule = rule_table; rule < rule_table + RULE_COUNT; rule++) {
        int32_t value = rules_get(&level->rules, rule), wanted = rules_get(&usual, rule);
        if (rule->topic & mode_levels[level->mode]->rule_topics && value != wanted)
            return error_set(err, ERROR_REFUSED,
                             "this run does not count: the rules were changed, and %s is %d instead of %d",
                             rule->name, value, wanted);
    }
    return true;
}
