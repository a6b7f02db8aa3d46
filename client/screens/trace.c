#include "client/screens/trace.h"

#include "client/screens/stack.h"
#include "client/ui/fingerprint.h"
#include "common/base/log.h"

void trace_input(Screens *screens, const UiInput *input)
{
    if (input->action == UI_POINTER_MOVE) return;
    screens->traced_layout = 0;
    log_fields(LOG_LEVEL_DEBUG, "input", "screen", stack_top(screens)->name, NULL);
}

static void trace_target(const Ui *ui, const UiTarget *target)
{
    Point corner = canvas_to_pixels(ui->canvas, (Point){target->box.x, target->box.y});
    float scale = canvas_scale(ui->canvas);
    char pixels[64];
    FORMAT(pixels, "%.0f %.0f %.0f %.0f", corner.x, corner.y, target->box.w * scale, target->box.h * scale);
    const char *state = target->id == ui->focus ? "focused" : target->pointer_only ? "pointer" : "plain";
    log_fields(LOG_LEVEL_DEBUG, "widget", "name", target->name, "pixels", pixels, "state", state, "seen",
               target->hidden ? "no" : "yes", NULL);
}

void trace_layout(Screens *screens)
{
    const Ui *ui = screens->ui;
    if (!log_enabled(LOG_LEVEL_DEBUG) || ui->moving || stack_age_s(screens) == 0) return;
    const char *screen = stack_top(screens)->name;
    Box bounds = canvas_bounds(ui->canvas);
    char window[64];
    FORMAT(window, "%g %g %g %g", bounds.y, bounds.w, bounds.h, canvas_scale(ui->canvas));
    uint64_t layout = ui_id(window) + ui_id(screen) + ui->focus;
    for (int i = 0; i < ui->target_count; i++)
        layout = fingerprint(&ui->targets[i].box, sizeof(Box), layout + ui_id(ui->targets[i].name));
    if (layout == screens->traced_layout) return;
    screens->traced_layout = layout;
    for (int i = 0; i < ui->target_count; i++) trace_target(ui, &ui->targets[i]);
    log_fields(LOG_LEVEL_DEBUG, "layout", "screen", screen, NULL);
}

void trace_message(const char *text)
{
    log_fields(LOG_LEVEL_DEBUG, "shown", "text", text, NULL);
}
