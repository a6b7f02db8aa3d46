#include "client/play/hit_sounds.h"

/* SOUND_COUNT for none. */
static Sound sound_of(const SimEvent *event)
{
    switch (event->kind) {
    case SIM_EVENT_HIT: return event->grade == GRADE_PERFECT ? SOUND_PERFECT : SOUND_HIT;
    case SIM_EVENT_HOLD_DONE: return SOUND_HIT;
    case SIM_EVENT_MISS:
    case SIM_EVENT_STRAY: return SOUND_MISS;
    case SIM_EVENT_CRASH: return SOUND_CRASH;
    case SIM_EVENT_MULTIPLIER: return SOUND_MULTIPLIER;
    case SIM_EVENT_FAILED: return SOUND_FAILED;
    case SIM_EVENT_FINISHED: return SOUND_CLEARED;
    default: return SOUND_COUNT;
    }
}

static void handle(void *context, const Event *event)
{
    Hub *hub = context;
    if (event->type != NEWS_SIM || hub_view(hub)->run.kind == RUN_SANDBOX) return;
    Sound sound = sound_of(&event->sim);
    if (sound != SOUND_COUNT) HUB_POST(hub, REQUEST_SOUND, .sound = sound);
}

void hit_sounds_subscribe(Hub *hub)
{
    hub_subscribe(hub, handle, hub);
}
