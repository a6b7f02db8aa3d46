/* search_services.h: tells the player where an online search sends their words. */
#pragma once

#include "client/screens/screen.h"

bool search_services_exist(const Screens *screens);
/* *traced remembers what was last logged. */
void search_services_draw(Screens *screens, Box panel, UiId *traced);
