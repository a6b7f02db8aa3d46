/* seek.h: moving a run to any moment at once. It gets there in just the state that playing would have left.
 */
#pragma once

#include "common/sim/sim.h"

/* For a run whose input is all known, as a replay's or the bot's is. */
typedef struct SimSeeker SimSeeker;

/* Borrows a run at its start, plays it through to take notes, and puts it back. It must get no more input. */
SimSeeker *sim_seeker_new(Sim *sim);
void sim_seeker_free(SimSeeker *seeker); /* accepts NULL */
/* Forward or back. The events on the way are dropped. */
void sim_seek(SimSeeker *seeker, int64_t song_us);

/* When the run will end, and for each object whether it will be missed. */
int32_t sim_seeker_end_ms(const SimSeeker *seeker);
const bool *sim_seeker_missed(const SimSeeker *seeker);

/* Restarts a run at a moment of the song. The objects before `first` are gone, and count for nothing. */
void sim_start_at(Sim *sim, int64_t song_us, size_t first);
