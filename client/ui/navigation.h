/* navigation.h: where a key or button takes the focus, from the widgets' places alone. */
#pragma once

#include "client/ui/ui.h"

/* `from` is one of the targets, or NULL to get the first. Returns NULL when the focus stays. */
const UiTarget *navigation_next(const UiTarget *targets, int count, const UiTarget *from,
                                const UiInput *input);
