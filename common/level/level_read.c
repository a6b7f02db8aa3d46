/* Reads a level, which arrives inside a replay that anyone may have made. */
#include <jansson.h>
#include <math.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/level/level_json.h"
#include "common/level/look_json.h"
#include "common/level/mode.h"

enum { HIGHEST_MM = 20000, LONGEST_PERIOD_MS = 200000, FASTEST_MM_S = 1000000, FASTEST_BPM = 20000 };

/* Keeps the first fault, so that fields are read one after another and checked once. */
typedef struct {
    Level level;
    const json_t *item; /* whose fields are being read */
    Error fault;
} Reader;

static void require(Reader *reader, bool holds, const char *key)
{
    if (!holds && !reader->fault.code)
        error_fill(&reader->fault, ERROR_DAMAGED,
                   "the level's \"%s\" is missing, out of order or out of range", key);
}

static int32_t scaled(Reader *reader, const json_t *value, const char *key, double scale, int32_t low,
                      int32_t high)
{
    double number = round(json_number_value(value) * scale);
    bool valid = json_is_number(value) && number >= low && number <= high;
    require(reader, valid, key);
    return valid ? (int32_t)number : low;
}

static int32_t whole(Reader *reader, const char *key, int32_t low, int32_t high)
{
    return scaled(reader, json_object_get(reader->item, key), key, 1, low, high);
}

static int32_t thousandths(Reader *reader, const char *key, int32_t low, int32_t high)
{
    return scaled(reader, json_object_get(reader->item, key), key, 1000, low, high);
}

/* A field that is left out has its least value. */
static int32_t optional_thousandths(Reader *reader, const char *key, int32_t low, int32_t high)
{
    return json_object_get(reader->item, key) ? thousandths(reader, key, low, high) : low;
}

static uint8_t percent(Reader *reader, const char *key)
{
    return (uint8_t)scaled(reader, json_object_get(reader->item, key), key, 100, 0, 100);
}

static int32_t moment(Reader *reader, const char *key, int32_t earliest_ms)
{
    return thousandths(reader, key, earliest_ms, reader->level.nudge_ms + MAX(reader->level.duration_ms, 1));
}

static const char *text_of(Reader *reader, const char *key)
{
    const char *text = json_string_value(json_object_get(reader->item, key));
    require(reader, text != NULL, key);
    return text;
}

static int one_of(Reader *reader, const char *key, const char *const *names, int count)
{
    const char *name = text_of(reader, key);
    for (int i = 0; i < count; i++)
        if (text_equal(name, names[i])) return i;
    require(reader, false, key);
    return 0;
}

static void read_platform(Reader *reader, LevelObject *platform, const LevelObject *before)
{
    platform->face = (int8_t)whole(reader, "face", 0, TUNNEL_FACES - 1);
    platform->move = (int8_t)whole(reader, "move", 1 - TUNNEL_ACROSS, TUNNEL_ACROSS);
    platform->land_ms =
        thousandths(reader, "land", platform->end_ms + 1, platform->time_ms + OBJECT_SPAN_LIMIT_MS);
    require(reader, platform->face == (before ? tunnel_face_after(before->face, before->move) : 0), "face");
    require(reader, !before || before->land_ms <= platform->time_ms, "land");
}

static void read_road_object(Reader *reader, LevelObject *object)
{
    ObjectKind kind = object->kind;
    object->land_ms = object->time_ms;
    object->lane = (int8_t)whole(reader, "lane", -1, 1);
    object->height_mm = optional_thousandths(reader, "height", 0, HIGHEST_MM);
    if (kind == OBJECT_MAGNET_PATH || kind == OBJECT_WHEEL)
        object->end_lane = (int8_t)whole(reader, "end_lane", -1, 1);
    if (kind == OBJECT_MAGNET_PATH || kind == OBJECT_WHEEL || kind == OBJECT_ROTOR)
        object->period_ms = thousandths(reader, "period", 1, LONGEST_PERIOD_MS);
    bool lasts = kind != OBJECT_BLOCK && kind != OBJECT_ROTOR && kind != OBJECT_WHEEL;
    require(reader, lasts == (object->end_ms > object->time_ms), "end");
}

static void read_object(Reader *reader)
{
    Level *level = &reader->level;
    if (text_equal(text_of(reader, "kind"), "marker")) return;
    const LevelObject *before = level->objects.count ? &LIST_LAST(&level->objects) : NULL;
    LevelObject object = {.kind = one_of(reader, "kind", object_kind_names, OBJECT_KIND_COUNT)};
    object.time_ms = moment(reader, "time", before ? before->time_ms + 1 : level->nudge_ms);
    object.end_ms =
        optional_thousandths(reader, "end", object.time_ms, object.time_ms + OBJECT_SPAN_LIMIT_MS);
    object.band = (uint8_t)one_of(reader, "band", band_names, BAND_COUNT);
    object.strength = percent(reader, "strength");
    require(reader, mode_levels[level->mode]->object_kinds & 1U << object.kind, "kind");
    if (object.kind == OBJECT_PLATFORM)
        read_platform(reader, &object, before);
    else
        read_road_object(reader, &object);
    LIST_PUSH(&level->objects, object);
}

static void read_beat(Reader *reader)
{
    Level *level = &reader->level;
    LevelBeat beat = {.strength = percent(reader, "strength")};
    beat.time_ms =
        moment(reader, "time", level->beats.count ? LIST_LAST(&level->beats).time_ms + 1 : level->nudge_ms);
    beat.bar_position = (uint8_t)whole(reader, "bar_position", 1, TIMELINE_LARGEST_METER);
    LIST_PUSH(&level->beats, beat);
}

static void read_section(Reader *reader)
{
    Level *level = &reader->level;
    LevelSection section = {.energy = percent(reader, "energy")};
    section.start_ms =
        moment(reader, "start", level->sections.count ? LIST_LAST(&level->sections).end_ms : level->nudge_ms);
    section.end_ms = moment(reader, "end", section.start_ms + 1);
    section.label = whole(reader, "label", 0, (int32_t)level->sections.count);
    section.role = one_of(reader, "role", section_role_names, ROLE_COUNT);
    LIST_PUSH(&level->sections, section);
}

static void read_phrase(Reader *reader)
{
    LevelPhrase phrase = {.start_ms = moment(reader, "start", reader->level.nudge_ms)};
    if (json_object_get(reader->item, "lead")) phrase.lead = one_of(reader, "lead", lead_names, LEAD_COUNT);
    text_copy(phrase.pattern, sizeof phrase.pattern, text_of(reader, "pattern"));
    LIST_PUSH(&reader->level.phrases, phrase);
}

static void read_prompt(Reader *reader)
{
    LevelPrompt prompt = {.start_ms = moment(reader, "start", reader->level.nudge_ms)};
    prompt.end_ms = moment(reader, "end", prompt.start_ms);
    prompt.directions = (unsigned)whole(reader, "directions", 0, (1 << DIRECTION_COUNT) - 1);
    text_copy(prompt.text, sizeof prompt.text, text_of(reader, "text"));
    LIST_PUSH(&reader->level.prompts, prompt);
}

static void read_each(Reader *reader, const json_t *root, const char *key, void (*read_item)(Reader *))
{
    const json_t *list = json_object_get(root, key);
    require(reader, json_is_array(list), key);
    for (size_t i = 0; i < json_array_size(list) && !reader->fault.code; i++) {
        reader->item = json_array_get(list, i);
        read_item(reader);
    }
}

static int32_t cell(Reader *reader, const char *column, size_t row, int32_t low, int32_t high)
{
    return scaled(reader, json_array_get(json_object_get(reader->item, column), row), column, 1, low, high);
}

/* The curves cover the song, so a level cannot claim more time to simulate than its size pays for. */
static void read_curves(Reader *reader, const json_t *root)
{
    reader->item = json_object_get(root, "curves");
    for (size_t i = 0; i <= (size_t)(reader->level.duration_ms / LEVEL_SAMPLE_MS) && !reader->fault.code; i++)
        LIST_PUSH(&reader->level.samples,
                  (LevelSample){.speed_mm_s = cell(reader, "speed_mm_s", i, 1000, FASTEST_MM_S),
                                .low = (uint8_t)cell(reader, "low", i, 0, 100),
                                .mid = (uint8_t)cell(reader, "mid", i, 0, 100),
                                .high = (uint8_t)cell(reader, "high", i, 0, 100),
                                .intensity = (uint8_t)cell(reader, "intensity", i, 0, 100)});
    reader->item = json_object_get(root, "line");
    size_t knots = json_array_size(json_object_get(reader->item, "x_mm"));
    for (size_t i = 0; i < MAX(knots, 1) && !reader->fault.code; i++)
        LIST_PUSH(&reader->level.knots, (RoadKnot){cell(reader, "x_mm", i, -INT32_MAX, INT32_MAX),
                                                   cell(reader, "y_mm", i, -INT32_MAX, INT32_MAX),
                                                   cell(reader, "roll_mrad", i, -INT16_MAX, INT16_MAX)});
}

static void read_summary(Reader *reader)
{
    Level *level = &reader->level;
    int version = whole(reader, "version", 1, INT32_MAX);
    if (version > LEVEL_VERSION)
        error_fill(&reader->fault, ERROR_VERSION,
                   "the level has version %d, and this Tactus reads version %d; update it", version,
                   LEVEL_VERSION);
    level->mode = one_of(reader, "mode", level_mode_names, MODE_COUNT);
    level->difficulty = one_of(reader, "difficulty", difficulty_names, DIFFICULTY_COUNT);
    level->duration_ms = thousandths(reader, "duration", 0, LEVEL_DURATION_LIMIT_MS);
    level->nudge_ms = thousandths(reader, "nudge", -LEVEL_NUDGE_LIMIT_MS, LEVEL_NUDGE_LIMIT_MS);
    level->tempo_bpm = thousandths(reader, "tempo", 0, FASTEST_BPM * 1000) / 1000.0;
    level->meter = whole(reader, "meter", 2, TIMELINE_LARGEST_METER);
    reader->item = json_object_get(reader->item, "rules");
    for (const RuleInfo *rule = rule_table; rule < rule_table + RULE_COUNT; rule++) {
        bool predates_it = rule->before != RULE_IS_ORIGINAL && !json_object_get(reader->item, rule->name);
        rules_set(&level->rules, rule,
                  predates_it ? rule->before : whole(reader, rule->name, rule->least, rule->greatest));
    }
}

bool level_from_json(const char *text, size_t size, Level *out, Error *err)
{
    json_error_t syntax;
    json_t *root = json_loadb(text, size, 0, &syntax);
    if (!root) return error_set(err, ERROR_DAMAGED, "the level is not JSON: %s", syntax.text);
    Reader reader = {.item = root};
    read_summary(&reader);
    read_each(&reader, root, "objects", read_object);
    read_each(&reader, root, "beats", read_beat);
    read_each(&reader, root, "sections", read_section);
    read_each(&reader, root, "phrases", read_phrase);
    read_each(&reader, root, "prompts", read_prompt);
    read_curves(&reader, root);
    require(&reader, look_read(root, &reader.level.look), "look");
    require(&reader, reader.level.sections.count > 0, "sections");
    json_decref(root);
    if (reader.fault.code) {
        level_release(&reader.level);
        return error_set(err, reader.fault.code, "%s", reader.fault.msg);
    }
    tunnel_shape_bake(&reader.level.tunnel, (float)reader.level.rules.tunnel_radius_mm / 1000);
    level_measure(&reader.level);
    level_complete(&reader.level);
    *out = reader.level;
    return true;
}

/* level_to_json writes the summary and the objects first. Any other layout, and any fault, is left to the
 * whole reading. */
bool level_scoring_from_json(const char *text, size_t size, Level *out, Error *err)
{
    static const char after_objects[] = "],\"beats\":";
    const char *end = memmem(text, size, after_objects, strlen(after_objects));
    if (!end) return level_from_json(text, size, out, err);
    char *start = text_format("%.*s]}", (int)(end - text), text);
    json_t *root = json_loads(start, 0, NULL);
    Reader reader = {.item = root};
    read_summary(&reader);
    read_each(&reader, root, "objects", read_object);
    json_decref(root);
    free(start);
    if (reader.fault.code) {
        level_release(&reader.level);
        return level_from_json(text, size, out, err);
    }
    level_complete(&reader.level);
    *out = reader.level;
    return true;
}
