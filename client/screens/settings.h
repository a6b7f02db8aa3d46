/* settings.h: the settings screen, and its two pages that are more than rows of the table. */
#pragma once

#include "client/screens/typing.h"

void settings_open_server_page(Screens *screens);

/* Each page returns help for the focused widget, or NULL. */
const char *settings_keys_page(Screens *screens, Box box);

typedef struct {
    bool filled;
    TypedText address;
} ServerPage;

const char *settings_server_page(Screens *screens, ServerPage *page, Box box);
