/* A replay is lines of text: its name and version, the level's JSON, the number of inputs, each input
 * as the ticks since the one before, a letter for its kind and its value, and last the run's origin. */
#include "common/sim/replay.h"

#include <stdio.h>

#include "common/base/text.h"
#include "common/level/level_json.h"
#include "common/sim/run.h"

static const char SIGNATURE[] = "tactus-replay ";
static const char KIND_LETTERS[INPUT_KIND_COUNT] = {'p', 'r', 's'};
enum { LONGEST_NUMBER = 9 };

/* A mouse gives tens of thousands of inputs, over which fprintf takes as long as playing them does. */
static void write_number(FILE *out, int32_t number)
{
    char digits[16];
    size_t count = 0;
    if (number < 0) putc_unlocked('-', out);
    for (int32_t rest = abs(number); rest || !count; rest /= 10) digits[count++] = (char)('0' + rest % 10);
    while (count) putc_unlocked(digits[--count], out);
}

char *replay_save_run(const Sim *sim)
{
    char *text = NULL, fix[BEAT_FIX_TEXT_SIZE];
    size_t size = 0;
    FILE *out = memory_require(open_memstream(&text, &size));
    fprintf(out, "%zu\n", sim->log.count);
    int32_t tick = FIRST_TICK;
    LIST_EACH(input, &sim->log) {
        write_number(out, input->tick - tick);
        putc_unlocked(KIND_LETTERS[input->kind], out);
        write_number(out, input->value);
        putc_unlocked('\n', out);
        tick = input->tick;
    }
    const RunOrigin *origin = &sim->origin;
    beat_fix_format(&origin->fix, fix);
    fprintf(out, "recording=%s\nfix=%s\nautoplay=%d\npractice=%d\n", origin->recording, fix, origin->autoplay,
            origin->practice);
    return memory_require(fclose(out) == 0 ? text : NULL);
}

char *replay_join(const char *level_json, const char *run)
{
    return text_format("%s%d\n%s\n%s", SIGNATURE, REPLAY_VERSION, level_json, run);
}

char *replay_save(const Level *level, const Sim *sim, size_t *size)
{
    char *json = level_to_json(level), *run = replay_save_run(sim), *text = replay_join(json, run);
    free(run);
    free(json);
    *size = strlen(text);
    return text;
}

typedef struct {
    const char *at, *end;
} Cursor;

static bool take(Cursor *cursor, char wanted)
{
    if (cursor->at == cursor->end || *cursor->at != wanted) return false;
    cursor->at++;
    return true;
}

static bool take_word(Cursor *cursor, const char *word)
{
    while (*word && take(cursor, *word)) word++;
    return !*word;
}

/* Mail and version control may have given it Windows line ends. */
static bool take_line_end(Cursor *cursor)
{
    take(cursor, '\r');
    return take(cursor, '\n');
}

/* The bytes need not end in a zero, which rules out strtol. */
static bool take_number(Cursor *cursor, int32_t low, int32_t high, int32_t *out)
{
    int32_t sign = take(cursor, '-') ? -1 : 1, number = 0, digits = 0;
    for (; cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9' && digits < LONGEST_NUMBER;
         digits++)
        number = number * 10 + (*cursor->at++ - '0');
    *out = sign * number;
    return digits && *out >= low && *out <= high;
}

static bool take_input(Cursor *cursor, Sim *sim, int32_t *tick)
{
    int32_t wait = 0, value = 0;
    if (!take_number(cursor, 0, sim->last_tick - *tick, &wait)) return false;
    *tick += wait;
    InputKind kind = INPUT_PRESS;
    while (kind < INPUT_KIND_COUNT && !take(cursor, KIND_LETTERS[kind])) kind++;
    bool steers = kind == INPUT_STEER;
    return kind < INPUT_KIND_COUNT &&
           take_number(cursor, steers ? -INPUT_STEER_LIMIT : 0,
                       steers ? INPUT_STEER_LIMIT : DIRECTION_COUNT - 1, &value) &&
           take_line_end(cursor) && run_log(sim, (LoggedInput){*tick, (int16_t)value, (uint8_t)kind});
}

static bool take_inputs(Cursor *cursor, Sim *sim, Error *err)
{
    int32_t count = 0, tick = FIRST_TICK;
    if (!take_number(cursor, 0, INT32_MAX, &count) || !take_line_end(cursor))
        return error_set(err, ERROR_DAMAGED, "the replay is damaged or cut short after its level");
    for (int32_t i = 0; i < count; i++)
        if (!take_input(cursor, sim, &tick))
            return error_set(err, ERROR_DAMAGED, "the replay is damaged or cut short at input %d of %d",
                             i + 1, count);
    return true;
}

/* A line of `name` and then a value of printable ASCII. */
static bool take_text(Cursor *cursor, const char *name, char *value, size_t size)
{
    if (!take_word(cursor, name)) return false;
    size_t length = 0;
    while (length < size - 1 && cursor->at<cursor->end && * cursor->at> ' ' && *cursor->at <= '~')
        value[length++] = *cursor->at++;
    value[length] = '\0';
    return take_line_end(cursor);
}

static bool take_switch(Cursor *cursor, const char *name, bool *out)
{
    int32_t value = 0;
    bool ok = take_word(cursor, name) && take_number(cursor, 0, 1, &value) &&
              (take_line_end(cursor) || cursor->at == cursor->end);
    *out = value;
    return ok;
}

static bool take_origin(Cursor *cursor, RunOrigin *origin, Error *err)
{
    char fix[BEAT_FIX_TEXT_SIZE];
    return (take_text(cursor, "recording=", origin->recording, sizeof origin->recording) &&
            take_text(cursor, "fix=", fix, sizeof fix) && beat_fix_parse(fix, &origin->fix, NULL) &&
            take_switch(cursor, "autoplay=", &origin->autoplay) &&
            take_switch(cursor, "practice=", &origin->practice)) ||
           error_set(err, ERROR_DAMAGED, "the replay is damaged or cut short after its last input");
}

static Sim *take_run(Cursor *cursor, int32_t version, const Level *level, Error *err)
{
    Sim *sim = sim_new(level);
    if (take_inputs(cursor, sim, err) && (version == 1 || take_origin(cursor, &sim->origin, err))) return sim;
    sim_free(sim);
    return NULL;
}

static bool take_heading(Cursor *cursor, int32_t *version, Error *err)
{
    if (!take_word(cursor, SIGNATURE) || !take_number(cursor, 1, INT32_MAX, version) ||
        !take_line_end(cursor))
        return error_set(err, ERROR_INVALID, "this is not a Tactus replay");
    if (*version > REPLAY_VERSION)
        return error_set(err, ERROR_VERSION,
                         "the replay has version %d, and this Tactus reads version %d; update it", *version,
                         REPLAY_VERSION);
    return true;
}

typedef bool LevelReader(const char *text, size_t size, Level *out, Error *err);

static bool take_level(Cursor *cursor, LevelReader *read_level, Level *level, Error *err)
{
    const char *start = cursor->at, *line_end = memchr(start, '\n', (size_t)(cursor->end - start));
    if (!line_end) return error_set(err, ERROR_DAMAGED, "the replay is cut short inside its level");
    cursor->at = line_end + 1;
    if (read_level(start, (size_t)(line_end - start), level, err)) return true;
    error_prefix(err, "reading the replay");
    return false;
}

static Sim *load(const char *bytes, size_t size, LevelReader *read_level, Level *level, Error *err)
{
    Cursor cursor = {bytes, bytes + size};
    Level loaded = {0};
    int32_t version = 0;
    if (!take_heading(&cursor, &version, err) || !take_level(&cursor, read_level, &loaded, err)) return NULL;
    Sim *sim = take_run(&cursor, version, &loaded, err);
    if (sim)
        *level = loaded;
    else
        level_release(&loaded);
    return sim;
}

Sim *replay_load(const char *bytes, size_t size, Level *level, Error *err)
{
    return load(bytes, size, level_from_json, level, err);
}

Sim *replay_load_for_scoring(const char *bytes, size_t size, Level *level, Error *err)
{
    return load(bytes, size, level_scoring_from_json, level, err);
}

Sim *replay_on_level(const Sim *loaded, const Level *level)
{
    Sim *sim = sim_new(level);
    LIST_EACH(input, &loaded->log) run_log(sim, *input);
    return sim;
}

bool replay_counts(const Level *level, const Sim *sim, Error *err)
{
    const char *cause = sim->origin.autoplay                  ? "it was played by autoplay"
                        : sim->origin.practice                ? "it was practice"
                        : level->rules.no_fail                ? "No fail was on"
                        : sim->now.status.state == SIM_FAILED ? "the shield ran out before the song's end"
                                                              : NULL;
    return !cause || error_set(err, ERROR_REFUSED, "this run does not count: %s", cause);
}
