/* menu_input.h: what each key, button and movement means in the menus. */
#pragma once

#include "client/hub/event.h"
#include "client/ui/ui.h"

typedef struct {
    UiInput ui; /* its text is `typed`, or borrowed from the event */
    char typed[8];
} MenuInput;

/* False for an event that means nothing to a menu. A paste keeps `last_device`. */
bool menu_input_from(const Event *event, const KeyLayout *layout, UiDevice last_device, MenuInput *out);

/* The key or button to show for an action, as decor_key takes it, or NULL when the device has none. */
const char *menu_input_key_name(UiAction action, UiDevice device);
