/* flow.h: which screen comes next. That follows the game's news and not the player's presses, since the
 * command line and dropped files start songs too. */
#pragma once

#include "client/screens/screen.h"

void flow_follow(Screens *screens, const Event *event);

void flow_show_song(Screens *screens);
/* Plays the loaded song, first offering the mode's lesson to a newcomer. */
void flow_play(Screens *screens);
void flow_teach(Screens *screens, LevelMode mode);
/* Ends the run and returns to the screen that it was started from. */
void flow_end_run(Screens *screens);
/* Ends any run or load, and returns to the list that the song was chosen from. */
void flow_leave_song(Screens *screens);

/* Whether the queue has a song to come. */
bool flow_has_next(const Screens *screens);
void flow_play_next(Screens *screens);
void flow_show_queue(Screens *screens); /* leaves the song */
