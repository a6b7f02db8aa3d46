/* The bot sees only the level, presses only the four keys, and has a person's hands. */
#include "common/sim/bot.h"

#include "common/base/maths.h"
#include "common/level/scramble.h"
#include "common/sim/run.h"

enum { TAP_MS = 50, MASH_GAP_MS = 125 };

static void send(Sim *sim, int32_t song_ms, InputKind kind, Direction direction)
{
    sim_input(sim, (Input){(int64_t)song_ms * 1000, kind, (int)direction});
}

/* When it really moves, having aimed for a moment. */
static int32_t act(BotHands *hands, int32_t aim_ms)
{
    int32_t slop_ms =
        (int32_t)(scramble(0, (uint32_t)aim_ms) % (2 * BOT_TIMING_SLOP_MS + 1)) - BOT_TIMING_SLOP_MS;
    int32_t song_ms = MAX(aim_ms + slop_ms, hands->ready_ms);
    hands->ready_ms = song_ms + BOT_PRESS_GAP_MS;
    return song_ms;
}

void bot_tap(BotHands *hands, const LevelObject *object, Direction direction, int32_t until_ms)
{
    int32_t song_ms = act(hands, object->time_ms);
    send(hands->sim, song_ms, INPUT_PRESS, direction);
    send(hands->sim, MAX(song_ms + TAP_MS, until_ms), INPUT_RELEASE, direction);
}

static Direction key_for(int lane)
{
    return lane < 0 ? DIRECTION_LEFT : DIRECTION_RIGHT;
}

void bot_steer(BotHands *hands, int lane, int32_t aim_ms)
{
    if (lane == hands->lane) return;
    int32_t song_ms = act(hands, aim_ms);
    if (lane) send(hands->sim, song_ms, INPUT_PRESS, key_for(lane));
    if (hands->lane) send(hands->sim, song_ms, INPUT_RELEASE, key_for(hands->lane));
    hands->lane = lane;
}

void bot_play(Sim *sim, const Level *level)
{
    BotHands hands = {sim, level->nudge_ms + BOT_REACTION_MS, 0};
    sim->origin.autoplay = true;
    LIST_EACH(object, &level->objects) mode_rules[level->mode]->answer(&hands, object);
}

bool bot_made_input(const Sim *sim, const Level *level)
{
    Sim *bot = sim_new(level);
    bot_play(bot, level);
    bool is_same = bot->log.count == sim->log.count;
    for (size_t i = 0; is_same && i < bot->log.count; i++) {
        LoggedInput ours = bot->log.items[i], theirs = sim->log.items[i];
        is_same = ours.tick == theirs.tick && ours.kind == theirs.kind && ours.value == theirs.value;
    }
    sim_free(bot);
    return is_same;
}

void bot_mash(Sim *sim, const Level *level, uint32_t seed)
{
    for (int32_t song_ms = 0; song_ms < level->duration_ms; song_ms += MASH_GAP_MS) {
        uint32_t chance = scramble(seed, (uint32_t)song_ms);
        Direction direction = chance % DIRECTION_COUNT;
        int32_t pressed_ms = song_ms + (int32_t)(chance >> 8 & 31);
        send(sim, pressed_ms, INPUT_PRESS, direction);
        send(sim, pressed_ms + MASH_GAP_MS * 3 / 4, INPUT_RELEASE, direction);
    }
}
