#include "common/level/compose/vocabulary.h"

#include "common/base/maths.h"

enum {
    CALM = 1 << ROLE_CALM | 1 << ROLE_BREAK,
    STEADY = 1 << ROLE_STEADY,
    BUILD = 1 << ROLE_BUILD,
    DROP = 1 << ROLE_DROP,
    LOW = 1 << BAND_LOW,
    MID = 1 << BAND_MID,
    HIGH = 1 << BAND_HIGH,
};
#define FROM(easiest) DIFFICULTY_##easiest, DIFFICULTY_EXPERT
#define UP_TO(hardest) DIFFICULTY_EASY, DIFFICULTY_##hardest
#define EVERY(bars, first, second) .every_bars = (bars), .pieces = {OBJECT_##first, OBJECT_##second}

static const Pattern TUNNEL[] = {
    {"stroll", "..l...r.", UP_TO(NORMAL), CALM, LOW, .legato = true},
    {"stride", "l.r.", FROM(EASY), CALM | STEADY, LOW | MID, .answers = false},
    {"staircase", "r.", FROM(EASY), CALM | STEADY, MID | HIGH, .answers = true},
    {"sway", "llllrrrr", FROM(EASY), CALM | STEADY, MID, .legato = true},
    {"cradle", "lrrl", FROM(EASY), CALM | STEADY, MID | HIGH, .legato = true},
    {"zigzag", "lr", FROM(EASY), STEADY | DROP, LOW | HIGH, .answers = false},
    {"pairs", "llrr", FROM(EASY), STEADY | DROP, LOW | MID, .answers = false},
    {"gallop", "rr.", FROM(EASY), STEADY | BUILD, MID | HIGH, .answers = true},
    {"spiral", "r", FROM(EASY), BUILD, LOW | MID, .answers = false},
    {"ratchet", "rrrl", FROM(EASY), BUILD | DROP, MID | HIGH, .answers = false},
    {"tumble", "rrl", FROM(EASY), DROP, LOW | MID, .answers = true},
    {"drumroll", "l.r.lrlr", FROM(NORMAL), BUILD, LOW | HIGH, .answers = false},
    {"hook", "Rll.", FROM(NORMAL), STEADY | DROP, MID, .answers = true},
    {"pendulum", "LR", FROM(NORMAL), DROP, LOW, .answers = false},
    {"corkscrew", "RrRr", FROM(NORMAL), DROP, LOW | HIGH, .answers = true},
    {"paradiddle", "LrllRlrr", FROM(HARD), STEADY | DROP, MID | HIGH, .answers = false},
    {"flip", "Xlr.lr", FROM(HARD), STEADY | DROP, LOW | MID, .answers = true},
    {"slingshot", ")ll.(rr.", FROM(HARD), DROP, LOW | MID, .answers = false},
    {"lightning", "XlXr", FROM(HARD), DROP, LOW | HIGH, .answers = false},
    {"orbit", "R.X.", FROM(HARD), CALM, LOW | HIGH, .legato = true},
};

static const Pattern ROAD[] = {
    {"voices", "b", FROM(EASY), CALM | STEADY, LOW | MID | HIGH, .answers = false},
    {"ribbon", "ll.rr.", FROM(EASY), CALM, MID, .legato = true},
    {"glide", "l.r.", FROM(EASY), CALM, MID | HIGH, .legato = true, EVERY(4, MAGNET_PATH, MAGNET_PATH)},
    {"slalom", "l.r.", FROM(EASY), CALM | STEADY, LOW | HIGH, .answers = false},
    {"stairs", "l.r", FROM(EASY), STEADY, MID | HIGH, .answers = true},
    {"weave", "l.l.r.r.", FROM(NORMAL), STEADY, LOW | HIGH, .answers = false},
    {"zipline", "ll.rr.", FROM(EASY), STEADY, MID, .legato = true, EVERY(4, MAGNET_PATH, MAGNET_PATH)},
    {"hurdles", "ll.rr.", FROM(EASY), STEADY | DROP, LOW, EVERY(2, WALL, WALL)},
    {"windmill", "l.rr.l", FROM(EASY), STEADY | DROP, MID | HIGH, .answers = true, EVERY(2, ROTOR, ROTOR)},
    {"chase", "ll.rr.", FROM(EASY), BUILD, LOW | MID, EVERY(2, WHEEL, WHEEL)},
    {"stampede", "l.r.", FROM(NORMAL), BUILD, MID | HIGH, EVERY(1, WHEEL, WHEEL)},
    {"pairs", "llrr", FROM(EASY), DROP, LOW | MID, EVERY(4, WALL, ROTOR)},
    {"switchback", "lr", FROM(NORMAL), DROP, LOW | HIGH, .answers = false},
    {"gauntlet", "lr.rl.", FROM(NORMAL), DROP, LOW | MID, .answers = true, EVERY(1, WALL, ROTOR)},
    {"steeplechase", "l.r.", FROM(HARD), DROP, LOW, EVERY(1, WALL, WALL)},
    {"turbine", "lrl.rlr.", FROM(HARD), DROP, MID | HIGH, EVERY(1, ROTOR, ROTOR)},
};

_Static_assert(COUNT_OF(TUNNEL) <= VOCABULARY_LIMIT && COUNT_OF(ROAD) <= VOCABULARY_LIMIT, "raise the limit");

Vocabulary vocabulary_of(LevelMode mode)
{
    return mode == MODE_TUNNEL ? (Vocabulary){TUNNEL, COUNT_OF(TUNNEL)} : (Vocabulary){ROAD, COUNT_OF(ROAD)};
}

int vocabulary_step(char symbol, Band band)
{
    static const char BY_STEP[] = "(Ll.rR)X";
    if (symbol == 'b') return (int)band - BAND_MID;
    return (int)(strchr(BY_STEP, symbol) - strchr(BY_STEP, '.'));
}
