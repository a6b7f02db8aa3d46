/* widgets.h: controls that work alike by keyboard, mouse and gamepad. Each returns true when the player
 * used it, and is known by its label, which must be the only such one on its screen. */
#pragma once

#include "client/ui/decor.h"
#include "client/ui/format.h"

enum { WIDGET_HEIGHT = 46, WIDGET_GAP = 8, WIDGET_STEP = WIDGET_HEIGHT + WIDGET_GAP };

bool widget_button(Ui *ui, Box box, Icon icon, const char *label);
/* Is known by its name, so that it keeps the focus while its label changes. With no label it is its icon. */
bool widget_changing_button(Ui *ui, Box box, Icon icon, const char *label, const char *name);
/* Never takes the focus: for where keys and buttons mean something else. */
bool widget_pointer_button(Ui *ui, Box box, Icon icon, const char *label);
/* For the one thing most players want on a screen. */
bool widget_main_button(Ui *ui, Box box, Icon icon, const char *label);

/* The rest are rows: a label at the left and the control at the right. */
bool widget_toggle(Ui *ui, Box box, const char *label, bool *on);

/* Choices are written "a|b|c", and shown with a capital. */
bool widget_choice(Ui *ui, Box box, const char *label, const char *choices, int *index);

/* For more choices than fit side by side: shows one, between arrows. Returns the step asked for: -1, 0 or 1.
 */
int widget_stepper(Ui *ui, Box box, const char *label, const char *chosen);

typedef struct {
    double min, max, step;
    const char *reading; /* the value as the player should see it */
} SliderOpts;

bool widget_slider(Ui *ui, Box box, const char *label, double *value, SliderOpts opts);

/* Also changed, wherever the focus is, by the shoulder buttons and Ctrl+Tab. */
bool widget_tabs(Ui *ui, Box box, const char *choices, int *index);

/* The plate and label of a row, for controls made elsewhere. *control is the room at the right. */
UiState widget_row(Ui *ui, Box box, const char *label, Box *control);
