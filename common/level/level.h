/* level.h: a song as something to play. The level is all that the simulation and the renderer read.
 *
 * Everything is placed in song time. Stored times are whole milliseconds with the sync nudge already added;
 * the look-ups take fractions of one, accept any time (before the song and after it too) and never allocate.
 * A built level is never changed, so any number of threads may read it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/base/list.h"
#include "common/level/look.h"
#include "common/level/rules.h"
#include "common/level/tunnel.h"
#include "common/settings/groups/level.h"
#include "common/timeline/timeline.h"

enum {
    LEVEL_VERSION = 2, /* a reader of version 1 would ignore the newer rules, and get a wrong score */
    LEVEL_SAMPLE_MS = 100,
    LEVEL_NUDGE_LIMIT_MS = 1000,
    LEVEL_DURATION_LIMIT_MS = 48 * 3600 * 1000,
};

typedef enum {
#define MODE(NAME, name) MODE_##NAME,
#include "common/level/modes.def"
#undef MODE
    MODE_COUNT
} LevelMode;
typedef enum {
    DIFFICULTY_EASY,
    DIFFICULTY_NORMAL,
    DIFFICULTY_HARD,
    DIFFICULTY_EXPERT,
    DIFFICULTY_COUNT
} Difficulty;

/* The four controls of both modes. common/sim/input.h says how each device reaches them. */
typedef enum { DIRECTION_LEFT, DIRECTION_RIGHT, DIRECTION_UP, DIRECTION_DOWN, DIRECTION_COUNT } Direction;

typedef enum {
    OBJECT_PLATFORM,       /* tunnel: on its beat, press toward the next one */
    OBJECT_BLOCK,          /* be in its lane */
    OBJECT_EXTENDED_BLOCK, /* be in its lane, and stay until end_ms */
    OBJECT_RAMP,           /* spans the road; jump at its lip; the flight ends at end_ms */
    OBJECT_MAGNET_PATH,    /* be in its lane; a rail then carries the ship to end_lane at end_ms */
    OBJECT_BOOST,          /* be in its lane; points count double until end_ms */
    OBJECT_ROTOR,          /* be in its lane, where the gap is at time_ms */
    OBJECT_WALL,           /* spans the road; jump at time_ms; it stands at end_ms */
    OBJECT_WHEEL,          /* chases from time_ms - period_ms; be out of its lane at time_ms */
    OBJECT_KIND_COUNT
} ObjectKind;

typedef struct {
    ObjectKind kind;
    int32_t time_ms;   /* when the player acts */
    int32_t end_ms;    /* see the kind; a platform with end_ms > time_ms is a hold; otherwise time_ms */
    int32_t land_ms;   /* platform: its jump flies from end_ms to here, the next platform or, before a long
                          gap, a beat from which the player runs on */
    int32_t period_ms; /* rotor: one turn; wheel: the warning; magnet path: one swing of the rail */
    int32_t height_mm; /* wall: its top; block: above the road (on the arc of a jump); ramp: flight's apex */
    int8_t face;       /* platform: 0 to 7 */
    int8_t move;       /* platform: faces to the next one, -3 (left) to 3 (right), or 4 (across) */
    int8_t lane;       /* road: -1 (left), 0 or 1 */
    int8_t end_lane;   /* magnet path: where it ends; wheel: a lane that is safe */
    uint8_t band;      /* the sound it stands for: 0 low, 1 mid, 2 high */
    uint8_t strength;  /* of that sound, 0 to 100 */
    bool timed;        /* it asks for a press or a change of lane on its beat; see level_complete */
} LevelObject;

/* On the road each beat is a marker: a line across it, stronger where bar_position is 1. */
typedef struct {
    int32_t time_ms;
    uint8_t bar_position; /* 1 is the downbeat */
    uint8_t strength;     /* 0 to 100 */
} LevelBeat;

typedef enum { ROLE_CALM, ROLE_STEADY, ROLE_BUILD, ROLE_DROP, ROLE_BREAK, ROLE_COUNT } SectionRole;

/* Sections cover the song without gaps, and there is always at least one. */
typedef struct {
    int32_t start_ms, end_ms;
    int label;      /* 0, 1, ... by first appearance; the same label is the same music again */
    uint8_t energy; /* 0 to 100, relative to this song */
    SectionRole role;
} LevelSection;

/* The line of the music whose rhythm a phrase follows. */
typedef enum { LEAD_RIFF, LEAD_DRUMS, LEAD_TUNE, LEAD_COUNT } Lead;

typedef struct {
    int32_t start_ms;
    Lead lead;
    char pattern[16]; /* the composer's name for it */
} LevelPhrase;

/* A line of teaching, shown from start_ms to end_ms beside the player's own bindings for `directions`. */
typedef struct {
    int32_t start_ms, end_ms;
    unsigned directions; /* bit (1 << Direction) for each control it is about */
    char text[96];
} LevelPrompt;

/* Sample i is at nudge_ms + i * LEVEL_SAMPLE_MS. Read them through level_mood_at and level_distance_at. */
typedef struct {
    double distance;
    int32_t speed_mm_s;
    uint8_t low, mid, high, intensity; /* 0 to 100 */
} LevelSample;

/* A control point of the centre line. Read them through road_frame_at. */
typedef struct {
    int32_t x_mm, y_mm, roll_mrad;
} RoadKnot;

typedef struct {
    LevelMode mode;
    Difficulty difficulty;
    int32_t duration_ms; /* of the song */
    int32_t nudge_ms;
    double tempo_bpm; /* after the player's fixes; 0 when the song has no steady beat */
    int meter;        /* the commonest number of beats in a bar */
    int stars_tenths; /* how hard it is: 43 is 4.3 stars */
    Rules rules;
    TunnelShape tunnel;
    LIST(LevelObject) objects; /* by time_ms, no two at once */
    LIST(LevelBeat) beats;
    LIST(LevelSection) sections;
    LIST(LevelPhrase) phrases;
    LIST(LevelPrompt) prompts; /* only a tutorial has any */
    LIST(LevelSample) samples;
    LIST(RoadKnot) knots;
    Look look;
} Level;

/* Stored by number. The last puts each beat half way to the next. */
typedef enum { TEMPO_AS_DETECTED, TEMPO_HALF, TEMPO_DOUBLE, TEMPO_BETWEEN } TempoFix;

/* The player's corrections to one song. All zero changes nothing. */
typedef struct {
    TempoFix tempo;
    int downbeat_shift; /* bars start this many detected beats later; any integer */
    int nudge_ms;       /* moves the whole level later, and changes nothing else about it */
} LevelFixes;

typedef struct {
    LevelMode mode;
    Difficulty difficulty;
    LevelFixes fixes;
    bool tutorial; /* the mode's lessons instead of a composition, on tutorial_timeline's timeline */
} LevelOpts;

/* The one way to make a level: the same inputs give the same bytes. Borrows its inputs for the call. The
 * caller releases *out on success. A song with nothing to play (silence) gives a level with no objects. */
bool level_build(const Timeline *timeline, const LevelOpts *opts, const LevelSettings *settings, Level *out,
                 Error *err);
void level_release(Level *level); /* accepts a zeroed level */

/* Easy does less damage. */
Rules rules_at_difficulty(Rules rules, Difficulty difficulty);

/* Moves a level to another sync nudge, while no other thread is reading it. */
void level_set_nudge(Level *level, int nudge_ms);

/* The song at one moment, each value from 0 to 1. */
typedef struct {
    float low, mid, high; /* band energy */
    float intensity;      /* smooth: cool and slow at 0, hot and fast at 1; climbs through a build */
} LevelMood;

LevelMood level_mood_at(const Level *level, double song_ms);
/* Distance along the road or tunnel, in metres. It always grows, and is 0 at nudge_ms. */
double level_distance_at(const Level *level, double song_ms);
double level_time_at(const Level *level, double distance); /* the inverse, in song milliseconds */
float level_speed_at(const Level *level, double song_ms);  /* metres a second */
const LevelSection *level_section_at(const Level *level, double song_ms);
const LevelPrompt *level_prompt_at(const Level *level, double song_ms); /* or NULL */
/* The index of the first at or after song_ms, or the count when there is none. No object lasts longer than
 * OBJECT_SPAN_LIMIT_MS, so looking that far back finds every one still in progress. */
size_t level_object_from(const Level *level, double song_ms);
size_t level_beat_from(const Level *level, double song_ms);
enum { OBJECT_SPAN_LIMIT_MS = 8000 };

/* Fills in the samples' distances from their speeds. */
void level_measure(Level *level);
/* Works out which objects are timed, and the stars. Both follow from the objects and the rules, so building a
 * level and reading one end with this. */
void level_complete(Level *level);

/* Missing it is a crash. */
static inline bool object_is_hazard(ObjectKind kind)
{
    return kind == OBJECT_WALL || kind == OBJECT_ROTOR || kind == OBJECT_WHEEL;
}

/* It spans the road, and takes a jump. */
static inline bool object_is_jumped(ObjectKind kind)
{
    return kind == OBJECT_WALL || kind == OBJECT_RAMP;
}

/* The control to press on a platform: where on screen the next one is. Draw this arrow on the platform. */
Direction platform_direction(const LevelObject *platform);

/* The names used on the command line and in JSON, indexed by the enums above. */
extern const char *const level_mode_names[MODE_COUNT];
extern const char *const difficulty_names[DIFFICULTY_COUNT];
extern const char *const object_kind_names[OBJECT_KIND_COUNT];
extern const char *const section_role_names[ROLE_COUNT];
extern const char *const lead_names[LEAD_COUNT];
