/* practice.h: the ways into practice, and the menu where its passage and speed are chosen. */
#pragma once

#include "client/screens/screen.h"

/* Whether the run that is on the screen can turn into practice. */
bool practice_is_offered(const Screens *screens);
/* From the song's screen, on the section that the preview is in. */
void practice_open(Screens *screens);
/* From a run, on the bars round that moment. */
void practice_open_at(Screens *screens, int32_t song_ms);
/* For the results: opens practice where most was missed. */
void practice_results_button(Screens *screens, Box box);

typedef struct {
    bool has_opened;
    int32_t anchor_ms; /* where a drag along the song began */
} PracticeMenu;

/* While this holds, the menu takes the place of the pause screen's. */
bool practice_is_choosing(const GameView *view);
void practice_menu(Screens *screens, PracticeMenu *menu);
