/* The run itself: its input log, its clock and what can be read from it. The rules are in the other files. */
#include "common/base/maths.h"
#include "common/level/ordered.h"
#include "common/sim/run.h"

enum {
    STEER_TICKS = 10,   /* a mouse reports up to 8,000 times a second; the ship reads it 100 times */
    TICKS_AN_INPUT = 7, /* the log has room for that steering and 20 presses a second, all song long */
    STUMBLE_MS = 450,
    BOOST_FADE_MS = 400,
};

const ModeRules *const mode_rules[MODE_COUNT] = {
#define MODE(NAME, name) &name##_rules,
#include "common/level/modes.def"
#undef MODE
};

/* Windows never reach past half the gap to a neighbour, so a press can only mean one object. */
static void add_target(Sim *sim, const LevelObject *object, int32_t nudge_ms)
{
    Target target = {.object = *object};
    target.object.time_ms -= nudge_ms;
    target.object.end_ms -= nudge_ms;
    target.object.land_ms -= nudge_ms;
    target.opens = target.object.time_ms - sim->rules.good_ms;
    target.closes = target.object.time_ms + sim->rules.good_ms;
    if (sim->targets.count) {
        Target *before = &LIST_LAST(&sim->targets);
        int32_t middle = before->object.time_ms + (target.object.time_ms - before->object.time_ms - 1) / 2;
        before->closes = MIN(before->closes, middle);
        target.opens = MAX(target.opens, middle + 1);
        target.faces_turned = before->faces_turned + before->object.move;
    }
    sim->last_tick = MAX(sim->last_tick, target.closes);
    LIST_PUSH(&sim->targets, target);
}

Sim *sim_new(const Level *level)
{
    Sim *sim = NEW(Sim);
    sim->mode = level->mode;
    sim->rules = level->rules;
    sim->tunnel = level->tunnel;
    sim->nudge_ms = level->nudge_ms;
    sim->last_tick = level->duration_ms;
    LIST_RESERVE(&sim->targets, level->objects.count);
    LIST_EACH(object, &level->objects) add_target(sim, object, level->nudge_ms);
    LIST_RESERVE(&sim->log, (size_t)((sim->last_tick - FIRST_TICK) / TICKS_AN_INPUT));
    sim_restart(sim);
    return sim;
}

void sim_free(Sim *sim)
{
    if (!sim) return;
    LIST_RELEASE(&sim->targets);
    LIST_RELEASE(&sim->log);
    free(sim);
}

RunOrigin *sim_origin(Sim *sim)
{
    return &sim->origin;
}

void sim_restart(Sim *sim)
{
    LIST_EACH(target, &sim->targets) target->outcome = (Outcome){.grade = GRADE_PENDING};
    sim->log.count = 0;
    sim->now = (Progress){
        .tick = FIRST_TICK,
        .next = sim->targets.items,
        .steered = NEVER,
        .stumbled = NEVER,
        .boosted = NEVER,
        .boost_ends = NEVER,
        .status = {.multiplier = 1,
                   .shield = SIM_SHIELD_FULL,
                   .grades[GRADE_PENDING] = (int)sim->targets.count},
        .ship = {.left_road = NEVER, .jump_wanted = NEVER},
    };
}

void sim_set_nudge(Sim *sim, int nudge_ms)
{
    sim->nudge_ms = CLAMP(nudge_ms, -LEVEL_NUDGE_LIMIT_MS, LEVEL_NUDGE_LIMIT_MS);
}

static int32_t tick_at(const Sim *sim, int64_t song_us)
{
    int64_t tick = song_us / 1000 - (song_us % 1000 < 0) - sim->nudge_ms;
    return (int32_t)CLAMP(tick, FIRST_TICK, sim->last_tick + 1);
}

bool run_log(Sim *sim, LoggedInput input)
{
    LoggedInput *log = sim->log.items;
    size_t at = sim->log.count;
    while (at > sim->now.next_input && log[at - 1].tick > input.tick) at--;
    if (input.kind == INPUT_STEER && at > sim->now.next_input && log[at - 1].kind == INPUT_STEER &&
        log[at - 1].tick == input.tick) {
        log[at - 1] = input;
        return true;
    }
    if (sim->log.count == sim->log.capacity) return false;
    memmove(&log[at + 1], &log[at], (sim->log.count++ - at) * sizeof *log);
    log[at] = input;
    return true;
}

void sim_input(Sim *sim, Input input)
{
    int32_t tick = MAX(tick_at(sim, input.song_us), sim->now.tick);
    if (input.kind == INPUT_STEER) {
        if (!mode_rules[sim->mode]->steers) return;
        tick += (STEER_TICKS - (tick - FIRST_TICK) % STEER_TICKS) % STEER_TICKS;
        input.value = CLAMP(input.value, -INPUT_STEER_LIMIT, INPUT_STEER_LIMIT);
    } else if (input.value < 0 || input.value >= DIRECTION_COUNT) {
        return;
    }
    if (sim->now.status.state == SIM_PLAYING && tick <= sim->last_tick)
        run_log(sim, (LoggedInput){tick, (int16_t)input.value, (uint8_t)input.kind});
}

static void play_until(Sim *sim, int32_t tick)
{
    const ModeRules *mode = mode_rules[sim->mode];
    Progress *now = &sim->now;
    for (; now->tick < tick && now->status.state == SIM_PLAYING; now->tick++) {
        while (now->next_input < sim->log.count && sim->log.items[now->next_input].tick <= now->tick)
            mode->input(sim, sim->log.items[now->next_input++]);
        mode->tick(sim);
        if (now->status.shield == 0 && !sim->rules.no_fail) {
            now->status.state = SIM_FAILED;
            score_event(sim, SIM_EVENT_FAILED);
        } else if (now->tick == sim->last_tick) {
            now->status.state = SIM_FINISHED;
            score_event(sim, SIM_EVENT_FINISHED);
        }
    }
}

void sim_advance(Sim *sim, int64_t song_us)
{
    play_until(sim, tick_at(sim, song_us));
}

void sim_rewind(Sim *sim, int64_t song_us)
{
    int32_t tick = tick_at(sim, song_us);
    size_t kept;
    ORDERED_FIND(kept, &sim->log, tick, tick);
    sim_restart(sim);
    sim->log.count = kept;
    play_until(sim, tick);
    sim->now.events_read = sim->now.events_written;
}

void sim_finish(Sim *sim)
{
    play_until(sim, sim->last_tick + 1);
}

bool sim_next_event(Sim *sim, SimEvent *event)
{
    Progress *now = &sim->now;
    if (now->events_written - now->events_read > EVENT_LIMIT)
        now->events_read = now->events_written - EVENT_LIMIT;
    if (now->events_read == now->events_written) return false;
    *event = sim->events[now->events_read++ % EVENT_LIMIT];
    event->song_ms += sim->nudge_ms;
    return true;
}

Outcome sim_outcome(const Sim *sim, size_t object)
{
    Outcome outcome = sim->targets.items[object].outcome;
    if (outcome.grade != GRADE_PENDING) outcome.judged_ms += sim->nudge_ms;
    return outcome;
}

SimPose sim_pose(const Sim *sim, double song_ms)
{
    const Progress *now = &sim->now;
    double tick = song_ms - sim->nudge_ms;
    SimPose pose = mode_rules[sim->mode]->pose(sim, tick);
    if (tick >= now->stumbled) pose.stumble = (float)MAX(0, 1 - (tick - now->stumbled) / STUMBLE_MS);
    double boost = MIN(4 * (tick - now->boosted), now->boost_ends - tick) / BOOST_FADE_MS;
    pose.boost = (float)CLAMP(boost, 0, 1);
    return pose;
}
