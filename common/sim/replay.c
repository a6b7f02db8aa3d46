/* A replay is lines of text: its name and version, the level's JSON, the number of inputs, and then each
 * input as the ticks since the one before, a letter for its kind, and its value. */
#include "common/sim/replay.h"

#include <stdio.h>

#include "common/level/level_json.h"
#include "common/sim/run.h"

static const char SIGNATURE[] = "tactus-replay ";
static const char KIND_LETTERS[INPUT_KIND_COUNT] = {'p', 'r', 's'};
enum { LONGEST_NUMBER = 9 };

char *replay_save(const Level *level, const Sim *sim, size_t *size)
{
    char *text = NULL, *json = level_to_json(level);
    FILE *out = memory_require(open_memstream(&text, size));
    fprintf(out, "%s%d\n%s\n%zu\n", SIGNATURE, REPLAY_VERSION, json, sim->log.count);
    free(json);
    int32_t tick = FIRST_TICK;
    LIST_EACH(input, &sim->log) {
        fprintf(out, "%d%c%d\n", input->tick - tick, KIND_LETTERS[input->kind], input->value);
        tick = input->tick;
    }
    return memory_require(fclose(out) == 0 ? text : NULL);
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

static bool take_heading(Cursor *cursor, Error *err)
{
    const char *letter = SIGNATURE;
    while (*letter && take(cursor, *letter)) letter++;
    int32_t version = 0;
    if (*letter || !take_number(cursor, 1, INT32_MAX, &version) || !take_line_end(cursor))
        return error_set(err, ERROR_INVALID, "this is not a Tactus replay");
    if (version > REPLAY_VERSION)
        return error_set(err, ERROR_VERSION,
                         "the replay has version %d, and this Tactus reads version %d; update it", version,
                         REPLAY_VERSION);
    return true;
}

static bool take_level(Cursor *cursor, Level *level, Error *err)
{
    const char *start = cursor->at, *line_end = memchr(start, '\n', (size_t)(cursor->end - start));
    if (!line_end) return error_set(err, ERROR_DAMAGED, "the replay is cut short inside its level");
    cursor->at = line_end + 1;
    if (level_from_json(start, (size_t)(line_end - start), level, err)) return true;
    error_prefix(err, "reading the replay");
    return false;
}

Sim *replay_load(const char *bytes, size_t size, Level *level, Error *err)
{
    Cursor cursor = {bytes, bytes + size};
    Level loaded = {0};
    if (!take_heading(&cursor, err) || !take_level(&cursor, &loaded, err)) return NULL;
    Sim *sim = sim_new(&loaded);
    if (!take_inputs(&cursor, sim, err)) {
        sim_free(sim);
        level_release(&loaded);
        return NULL;
    }
    *level = loaded;
    return sim;
}
