/* dialog.h: a question with two answers, over the screen that asks it. Going back gives neither. */
#pragma once

#include "client/screens/screen.h"

typedef struct {
    const char *label;
    Icon icon;
    void (*choose)(Screens *screens); /* optional; called once the dialog has closed */
} DialogAnswer;

typedef struct {
    const char *title, *body; /* static, like the labels */
    DialogAnswer yes, no;
} Dialog;

void dialog_open(Screens *screens, const Dialog *dialog);
