/* page.h: the parts that menus share: shade over the scenery, a heading, and the footer of key hints. */
#pragma once

#include "client/screens/screen.h"

/* For decor_dim, behind a list that reaches across the sun. */
#define PAGE_LIST_DIM 0.62F

/* Darkens the scenery toward the top and bottom, where text stands on no panel. */
void page_shade(Screens *screens);
void page_logo(Screens *screens);
void page_heading(Screens *screens, const char *title, Colour colour, const char *subtitle);
/* A box in the middle of the page, no wider than that. */
Box page_middle(const Ui *ui, float width, float height);

typedef struct {
    Ui *ui;
    float x, y;
    int buttons; /* for a finger, besides Back */
} Footer;

Footer page_footer(Screens *screens);
/* A tip at the right. */
void footer_remark(const Footer *footer, const char *text);
/* Says what a key does to the focused widget. */
void footer_hint(Footer *footer, UiAction action, const char *label);
/* A hint that can be clicked too. True when it was, or its key was pressed and no widget took it. */
bool footer_action(Footer *footer, UiAction action, const char *label);
