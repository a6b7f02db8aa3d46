#include "common/sim/seek.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/sim/run.h"

enum { CHECKPOINT_TICKS = 10000 };

/* An outcome is settled once the run has passed its object, unless the checkpoint names it as being held or
 * as a wall still ahead. So the last outcomes serve every checkpoint. */
struct SimSeeker {
    Sim *sim;
    LIST(Progress) checkpoints; /* CHECKPOINT_TICKS apart, from FIRST_TICK */
    Outcome *outcomes;
    bool *missed;
    int32_t end_tick;
};

static int64_t time_of_tick_us(const Sim *sim, int64_t tick)
{
    return (tick + sim->nudge_ms) * US_PER_MS;
}

static void restore(SimSeeker *seeker, const Progress *checkpoint)
{
    Sim *sim = seeker->sim;
    sim->now = *checkpoint;
    LIST_EACH(target, &sim->targets) {
        bool is_judged = target < checkpoint->next && target != checkpoint->wall;
        target->outcome = is_judged ? seeker->outcomes[target - sim->targets.items] : (Outcome){0};
    }
    if (!checkpoint->holding) return;
    checkpoint->holding->outcome.holding = true;
    checkpoint->holding->outcome.dropped = false;
}

SimSeeker *sim_seeker_new(Sim *sim)
{
    SimSeeker *seeker = NEW(SimSeeker);
    seeker->sim = sim;
    do {
        LIST_PUSH(&seeker->checkpoints, sim->now);
        sim_advance(sim, time_of_tick_us(sim, (int64_t)sim->now.tick + CHECKPOINT_TICKS));
    } while (sim->now.status.state == SIM_PLAYING);
    seeker->end_tick = sim->now.tick;
    seeker->outcomes = NEW_ARRAY(Outcome, sim->targets.count + 1);
    seeker->missed = NEW_ARRAY(bool, sim->targets.count + 1);
    for (size_t i = 0; i < sim->targets.count; i++) {
        seeker->outcomes[i] = sim->targets.items[i].outcome;
        seeker->missed[i] = seeker->outcomes[i].grade == GRADE_MISS;
    }
    restore(seeker, seeker->checkpoints.items);
    return seeker;
}

void sim_seeker_free(SimSeeker *seeker)
{
    if (!seeker) return;
    LIST_RELEASE(&seeker->checkpoints);
    free(seeker->outcomes);
    free(seeker->missed);
    free(seeker);
}

void sim_seek(SimSeeker *seeker, int64_t song_us)
{
    Sim *sim = seeker->sim;
    /* From far enough back to fill the ship's trail. */
    int64_t tick = MIN(song_us / US_PER_MS - sim->nudge_ms, seeker->end_tick) - HISTORY_TICKS - 1;
    restore(seeker, &seeker->checkpoints.items[MAX(tick - FIRST_TICK, 0) / CHECKPOINT_TICKS]);
    sim_advance(sim, song_us);
    sim->now.events_read = sim->now.events_written;
}

int32_t sim_seeker_end_ms(const SimSeeker *seeker)
{
    return seeker->end_tick + seeker->sim->nudge_ms;
}

const bool *sim_seeker_missed(const SimSeeker *seeker)
{
    return seeker->missed;
}

void sim_start_at(Sim *sim, int64_t song_us, size_t first)
{
    sim_restart(sim);
    Progress *now = &sim->now;
    for (; now->next < sim->targets.items + MIN(first, sim->targets.count); now->next++) {
        now->next->outcome = (Outcome){.grade = GRADE_PERFECT, .judged_ms = NEVER / 2};
        now->status.grades[GRADE_PENDING]--;
    }
    now->tick =
        (int32_t)CLAMP(song_us / US_PER_MS - sim->nudge_ms - HISTORY_TICKS, FIRST_TICK, sim->last_tick);
    sim_advance(sim, song_us);
}
