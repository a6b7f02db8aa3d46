/* text_field.h: a line of text that can be typed, selected, copied and pasted into. */
#pragma once

#include "client/ui/icons.h"
#include "client/ui/text_edit.h"

typedef struct {
    const char *name;
    const char *placeholder;
    Icon icon;
    bool greedy; /* typing anywhere on the screen comes here */
    bool masked; /* shows nothing after a '#', where an address keeps its token */
} TextFieldOpts;

/* Returns whether it was accepted. edit->revision tells whether it changed. */
bool text_field(Ui *ui, Box box, TextEdit *edit, TextFieldOpts opts);
