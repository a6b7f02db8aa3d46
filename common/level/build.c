/* The one function that makes a level. The work is in compose/; this is its order. */
#include <math.h>

#include "common/base/maths.h"
#include "common/level/mode.h"
#include "common/level/scramble.h"

static const int DAMAGE_PERCENT[DIFFICULTY_COUNT] = {70, 100, 100, 100};

Rules rules_at_difficulty(Rules rules, Difficulty difficulty)
{
    rules.miss_damage = rules.miss_damage * DAMAGE_PERCENT[difficulty] / 100;
    rules.crash_damage = rules.crash_damage * DAMAGE_PERCENT[difficulty] / 100;
    return rules;
}

static Rules rules_for(const LevelSettings *settings, const LevelOpts *opts)
{
    Rules rules = rules_at_difficulty(rules_from_settings(settings), opts->difficulty);
    rules.scroll_percent = (int32_t)lround(100 * settings->scroll_speed);
    rules.reach_mm = MIN(rules.reach_mm, rules.half_width_mm);
    rules.no_fail |= opts->tutorial;
    return rules;
}

void level_set_nudge(Level *level, int nudge_ms)
{
    int32_t by_ms = CLAMP(nudge_ms, -LEVEL_NUDGE_LIMIT_MS, LEVEL_NUDGE_LIMIT_MS) - level->nudge_ms;
    level->nudge_ms += by_ms;
    LIST_EACH(object, &level->objects) {
        object->time_ms += by_ms;
        object->end_ms += by_ms;
        object->land_ms += by_ms;
    }
    LIST_EACH(section, &level->sections) {
        section->start_ms += by_ms;
        section->end_ms += by_ms;
    }
    LIST_EACH(prompt, &level->prompts) {
        prompt->start_ms += by_ms;
        prompt->end_ms += by_ms;
    }
    LIST_EACH(beat, &level->beats) beat->time_ms += by_ms;
    LIST_EACH(phrase, &level->phrases) phrase->start_ms += by_ms;
}

bool level_build(const Timeline *timeline, const LevelOpts *opts, const LevelSettings *settings, Level *out,
                 Error *err)
{
    if (!(timeline->duration * 1000 <= LEVEL_DURATION_LIMIT_MS))
        return error_set(err, ERROR_TOO_LARGE, "a level cannot be longer than %d hours",
                         LEVEL_DURATION_LIMIT_MS / 3600000);
    Level level = {.mode = opts->mode,
                   .difficulty = opts->difficulty,
                   .duration_ms = whole_ms(timeline->duration),
                   .rules = rules_for(settings, opts)};
    tunnel_shape_bake(&level.tunnel, (float)level.rules.tunnel_radius_mm / 1000);

    /* So coarse that another encoding of the song, a few frames longer, gets the same patterns. */
    uint32_t seed = scramble((uint32_t)level.duration_ms / 7919, (uint32_t)lround(timeline->tempo / 7.3));
    Composer composer = {timeline, settings, mode_levels[level.mode], &level, seed, .drive = 1};
    compose_bars(&composer, &opts->fixes);
    compose_phrases(&composer);
    compose_roles(&composer);
    if (opts->tutorial) {
        compose_lessons(&composer);
    } else {
        compose_rhythm(&composer);
        compose_holds(&composer);
        compose_patterns(&composer);
    }
    composer.mode->place(&composer);
    level_complete(&level);
    compose_pace(&composer);
    compose_road_shape(&composer);
    if (!opts->tutorial) level.look = look_build(timeline);
    LIST_RELEASE(&composer.bars);
    LIST_RELEASE(&composer.phrases);
    LIST_RELEASE(&composer.notes);

    /* It comes last, so that a nudge can never change what was composed. */
    level_set_nudge(&level, opts->fixes.nudge_ms);
    *out = level;
    return true;
}
