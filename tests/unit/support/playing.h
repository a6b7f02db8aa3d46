/* playing.h: short ways to build a level and play it in a test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/sim/bot.h"
#include "tests/unit/support/made_up_song.h"

LevelSettings default_level_settings(void);
/* With the default settings. The caller releases each level. */
Level level_of(const Timeline *song, LevelOpts opts);
Level pop_level(LevelMode mode, Difficulty difficulty);
Level tutorial_level(LevelMode mode);
const LevelObject *first_of_kind(const Level *level, ObjectKind kind);

SimStatus bot_result(const Level *level);
void send_input(Sim *sim, int32_t song_ms, InputKind kind, int value);
/* Through the end of that millisecond. */
void play_through(Sim *sim, int32_t song_ms);

#define assert_near(value, wanted, tolerance)                                  \
    do {                                                                       \
        double found = (value), sought = (wanted);                             \
        if (!(found - sought <= (tolerance) && sought - found <= (tolerance))) \
            fail_msg("%s is %g, and should be %g", #value, found, sought);     \
    } while (0)
