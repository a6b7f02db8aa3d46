/* keyboard.h: keys on the screen, for typing with a gamepad. */
#pragma once

#include "client/ui/text_edit.h"

typedef struct {
    int page; /* small letters, capitals or signs */
} Keyboard;

/* Returns whether the player is done. */
bool keyboard_widget(Ui *ui, Box box, Keyboard *keyboard, TextEdit *edit);
/* Puts the focus in the middle of the letters, from where all are near. */
void keyboard_focus(Ui *ui);
