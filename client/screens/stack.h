/* stack.h: the open screens, and the movement between them. A screen is open at most once. Changes take
 * effect at once, and the rest of the pass that made them gets no input. */
#pragma once

#include "client/screens/screen.h"

Stack *stack_new(void);
void stack_free(Stack *stack); /* accepts NULL */

/* If the screen is open already, closes those above it. Returns its state. */
void *stack_open(Screens *screens, const Screen *screen);
/* Closes the screen and those above it, if it is open. */
void stack_close(Screens *screens, const Screen *screen);

const Screen *stack_top(const Screens *screens);
bool stack_holds(const Screens *screens, const Screen *screen);
int stack_depth_of(const Screens *screens, const Screen *screen); /* from 0, or -1 */
double stack_age_s(const Screens *screens);                       /* since the top last changed */

void stack_hear(Screens *screens, const Event *event);
void stack_run_input(Screens *screens);
void stack_draw(Screens *screens);
