#include "server/catalogue/findings.h"

#include "common/base/maths.h"
#include "common/settings/table.h"
#include "server/catalogue/pack.h"

void findings_take_timeline(Findings *findings, const Timeline *timeline)
{
    findings->summary.song = song_summary_of(timeline);
    findings->timeline = timeline_pack(timeline);
    LevelSettings settings;
    setting_group_defaults(SETTINGS_LEVEL, &settings);
    for (LevelMode mode = 0; mode < MODE_COUNT; mode++) {
        for (Difficulty difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++) {
            Level level = {0};
            level_build(timeline, &(LevelOpts){.mode = mode, .difficulty = difficulty}, &settings, &level,
                        NULL);
            findings->summary.stars_tenths[mode][difficulty] = (uint8_t)MIN(level.stars_tenths, UINT8_MAX);
            level_release(&level);
        }
    }
}
