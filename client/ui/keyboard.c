#include "client/ui/keyboard.h"

#include "client/ui/widgets.h"
#include "common/base/maths.h"

enum { COLUMNS = 10, ROWS = 4, GAP = 6, COMMANDS = 5 };

/* Between them the pages hold every printable ASCII character. Search ignores accents. */
static const struct {
    const char *next, *keys;
} PAGES[] = {
    {"Capitals", "1234567890qwertyuiopasdfghjkl'zxcvbnm,.-"},
    {"Signs", "1234567890QWERTYUIOPASDFGHJKL\"ZXCVBNM;:_"},
    {"Letters", "1234567890!@#$%^&*()/\\|?+=~`<>[]{}:;.,-_"},
};

static bool letter_key(Ui *ui, Box box, int index, const char *letter)
{
    char key[16]; /* by place, so that the focus stays when the page turns */
    FORMAT(key, "key %d", index);
    UiState state = ui_target(ui, box, (UiTargetOpts){.name = letter, .key = key});
    decor_control(ui, box, state.light);
    text_draw(ui->writer, box_centre(box), letter, STYLE_STRONG(THEME_TEXT, .align = ALIGN_CENTRE));
    return ui_activated(ui, state);
}

bool keyboard_widget(Ui *ui, Box box, Keyboard *keyboard, TextEdit *edit)
{
    float step = (box.h + GAP) / (ROWS + 1);
    Box row = {box.x, box.y, box.w, step - GAP};
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        char letter[] = {PAGES[keyboard->page].keys[i], '\0'};
        if (letter_key(ui, box_column(row, i % COLUMNS, COLUMNS, GAP), i, letter))
            text_edit_insert(edit, letter);
        if (i % COLUMNS == COLUMNS - 1) row.y += step;
    }
    if (widget_button(ui, box_column(row, 0, COMMANDS, GAP), ICON_NONE, PAGES[keyboard->page].next)) {
        keyboard->page = (keyboard->page + 1) % (int)COUNT_OF(PAGES);
        ui_focus(ui, PAGES[keyboard->page].next);
    }
    if (widget_button(ui, box_column(row, 1, COMMANDS, GAP), ICON_PASTE, "Paste")) ui->requests.paste = true;
    if (widget_button(ui, box_column(row, 2, COMMANDS, GAP), ICON_NONE, "Space") || ui_take(ui, UI_MARK))
        text_edit_insert(edit, " ");
    if (widget_button(ui, box_column(row, 3, COMMANDS, GAP), ICON_ERASE, "Erase") || ui_take(ui, UI_EXTRA))
        text_edit_apply(edit, &(UiInput){.action = UI_ERASE});
    if (ui_take(ui, UI_TAB_BEFORE)) text_edit_apply(edit, &(UiInput){.action = UI_LEFT});
    if (ui_take(ui, UI_TAB_AFTER)) text_edit_apply(edit, &(UiInput){.action = UI_RIGHT});
    return widget_main_button(ui, box_column(row, 4, COMMANDS, GAP), ICON_CHECK, "Done") ||
           ui_take(ui, UI_MENU);
}

void keyboard_focus(Ui *ui)
{
    ui_focus(ui, "key 24");
}
