#include "server/boards/referee.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/level/course.h"
#include "common/level/level_json.h"
#include "common/settings/configs.h"
#include "common/sim/bot.h"
#include "common/sim/replay.h"
#include "common/sim/results.h"

/* Two people never agree to the millisecond on this many hits. */
enum { TELLING_HITS = 12, FINGERPRINT_DIGITS = 32 };

bool referee_check_length(double duration_s, Error *err)
{
    return duration_s <= LONGEST_BOARD_MINUTES * 60 ||
           error_set(err, ERROR_TOO_LARGE, "a song longer than %d minutes has no board",
                     LONGEST_BOARD_MINUTES);
}

static void describe_claim(const Level *level, Sim *sim, Claim *claim)
{
    const RunOrigin *origin = sim_origin(sim);
    *claim = (Claim){.board = {.mode = level->mode, .difficulty = level->difficulty},
                     .duration_ms = level->duration_ms,
                     .inputs = sim};
    memcpy(claim->board.recording, origin->recording, sizeof origin->recording);
    beat_fix_format(&origin->fix, claim->board.fix);
    course_identify(level, claim->board.course);
    rules_check_default(level, &claim->changed_rule);
}

bool referee_read(const char *replay, size_t size, Claim *out, Error *err)
{
    *out = (Claim){0};
    Level level = {0};
    Sim *sim = replay_load_for_scoring(replay, size, &level, err);
    if (!sim) return error_set(err, ERROR_INVALID, "%s", err->msg);
    bool ok = referee_check_length(level.duration_ms / 1000.0, err) && replay_counts(&level, sim, err);
    describe_claim(&level, sim, out);
    level_release(&level);
    return ok;
}

void claim_release(Claim *claim)
{
    sim_free(claim->inputs);
}

char *referee_build(const Timeline *timeline, Board *board, Error *err)
{
    BeatFix fix;
    if (!referee_check_length(timeline->duration, err) || !beat_fix_parse(board->fix, &fix, err)) return NULL;
    LevelOpts opts = {.mode = board->mode,
                      .difficulty = board->difficulty,
                      .fixes = {.tempo = fix.tempo, .downbeat_shift = fix.downbeat_shift}};
    GameConfig *defaults = NEW(GameConfig);
    game_config_init(defaults);
    Level level;
    bool is_built = level_build(timeline, &opts, &defaults->level, &level, err);
    free(defaults);
    if (!is_built) return NULL;
    course_identify(&level, board->course);
    char *json = level_to_json(&level);
    level_release(&level);
    return json;
}

static void add_numbers(Hash *hash, int64_t first, int64_t second)
{
    char line[64];
    hash_add(hash, line,
             (size_t)snprintf(line, sizeof line, "%lld %lld\n", (long long)first, (long long)second));
}

/* A run is known by the timing of its hits, so presses that do nothing cannot disguise it. One with too few
 * hits to tell by is known by all its inputs. */
static void take_fingerprint(const Level *level, Sim *sim, const Board *board,
                             char fingerprint[HASH_HEX_SIZE])
{
    Hash *hash = hash_new();
    hash_add(hash, board->course, strlen(board->course));
    add_numbers(hash, sim_status(sim).score, sim_status(sim).max_combo);
    int timed_hits = 0;
    for (size_t i = 0; i < level->objects.count; i++) {
        Outcome outcome = sim_outcome(sim, i);
        timed_hits += outcome.timed;
        add_numbers(hash, outcome.grade, outcome.timed ? outcome.error_ms : 0);
    }
    char *inputs = timed_hits < TELLING_HITS ? replay_save_run(sim) : NULL;
    if (inputs) hash_add(hash, inputs, strlen(inputs));
    free(inputs);
    hash_finish(hash, fingerprint);
    hash_free(hash);
    fingerprint[FINGERPRINT_DIGITS] = '\0';
}

static bool judge(const Level *level, Sim *sim, const Board *board, Verdict *out, Error *err)
{
    if (!level->objects.count) return error_set(err, ERROR_REFUSED, "this song's level has nothing to play");
    sim_finish(sim);
    take_fingerprint(level, sim, board, out->fingerprint);
    Results results = results_of(level, sim);
    RunOrigin *origin = sim_origin(sim);
    origin->autoplay = bot_made_input(sim, level);
    if (!replay_counts(level, sim, err)) return false;
    memcpy(origin->recording, board->recording, sizeof origin->recording);
    beat_fix_parse(board->fix, &origin->fix, NULL);
    out->score = (Score){.time_s = clock_wall_us() / US_PER_SECOND,
                         .points = results.status.score,
                         .accuracy = round(results.status.accuracy * 1e4) / 1e4,
                         .max_combo = results.status.max_combo};
    text_copy(out->score.rank, sizeof out->score.rank, results.rank);
    out->run = replay_save_run(sim);
    return true;
}

bool referee_play(const Claim *claim, const Board *board, const char *level_json, Verdict *out, Error *err)
{
    Level level;
    if (!level_scoring_from_json(level_json, strlen(level_json), &level, err)) return false;
    Sim *sim = replay_on_level(claim->inputs, &level);
    bool ok = judge(&level, sim, board, out, err);
    sim_free(sim);
    level_release(&level);
    return ok;
}
