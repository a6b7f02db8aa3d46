/* text_edit.h: one line of text being edited. It is always valid UTF-8 with no control characters. No GL. */
#pragma once

#include "client/ui/ui.h"

typedef struct {
    char text[UI_TEXT_SIZE];
    size_t limit;         /* in bytes; 0 means all that fits */
    size_t caret, anchor; /* the selection lies between them */
    unsigned revision;    /* rises whenever the text changes */
    float scroll;         /* of the field that shows it */
    double touched_s;     /* the caret stays lit for a while after this */
} TextEdit;               /* zeroed, it is empty */

void text_edit_set(TextEdit *edit, const char *text);
/* Replaces the selection. Line ends at the ends of a paste are dropped; other controls become spaces. */
void text_edit_insert(TextEdit *edit, const char *text);
/* Handles typing, moving, selecting and erasing. False for any other input, and for an arrow that has nowhere
 * to go, so that it can move the focus instead. */
bool text_edit_apply(TextEdit *edit, const UiInput *input);

/* The start of the character that holds this byte, or the end of the text. */
size_t text_edit_boundary(const TextEdit *edit, size_t byte);
void text_edit_select_word(TextEdit *edit, size_t byte);
void text_edit_copy_selection(const TextEdit *edit, char to[UI_TEXT_SIZE]);
