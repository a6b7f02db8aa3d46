#include "client/screens/typing.h"

#include "client/screens/page.h"
#include "client/screens/stack.h"
#include "client/ui/keyboard.h"

typedef struct {
    TypedText *entry; /* of the screen beneath */
    TextFieldOpts opts;
    Keyboard keyboard;
} Typing;

bool typing_field(Screens *screens, Box box, TypedText *entry, TextFieldOpts opts)
{
    bool accepted = text_field(screens->ui, box, &entry->edit, opts);
    if (accepted && screens->ui->device == UI_GAMEPAD) {
        *(Typing *)stack_open(screens, &screen_typing) = (Typing){.entry = entry, .opts = opts};
        return false;
    }
    accepted |= entry->entered;
    entry->entered = false;
    return accepted;
}

static void show(Screens *screens, void *state)
{
    (void)state;
    keyboard_focus(screens->ui);
}

static void run(Screens *screens, void *state)
{
    Typing *typing = state;
    Ui *ui = screens->ui;
    float width = MIN(640, ui->page.w);
    Box panel = {box_right(ui->page) - width, ui->page.h - 376, width,
                 376}; /* clear of the titles that are found */
    Box inside = box_inset(panel, 24, 24);
    TextFieldOpts opts = typing->opts;
    opts.greedy = true;
    decor_popup(ui, panel);
    bool done =
        text_field(ui, (Box){inside.x, inside.y, inside.w, WIDGET_HEIGHT}, &typing->entry->edit, opts);
    done |= keyboard_widget(ui, (Box){inside.x, inside.y + 62, inside.w, inside.h - 62}, &typing->keyboard,
                            &typing->entry->edit);
    Footer footer = page_footer(screens);
    footer_hint(&footer, UI_ACCEPT, "Type");
    footer_hint(&footer, UI_EXTRA, "Erase");
    footer_hint(&footer, UI_MARK, "Space");
    footer_hint(&footer, UI_MENU, "Done");
    typing->entry->entered = done;
    if (done || footer_action(&footer, UI_BACK, "Close")) stack_close(screens, &screen_typing);
}

const Screen screen_typing = {
    .name = "typing", .state_size = sizeof(Typing), .dims = 0.35F, .run = run, .show = show};
