#include "client/screens/stack.h"

#include <assert.h>

#include "common/base/log.h"

enum { SCREENS_MAX = 32, SLIDE = 36 };

static const double FADE_OUT_S = 0.09;
static const double FADE_IN_S = 0.24;

/* Kept until the stack is freed, so that a screen may close itself while it runs and then fade away. */
typedef struct {
    const Screen *screen;
    void *state;
    UiId focus;
} Slot;

struct Stack {
    Slot slots[SCREENS_MAX];
    Slot *open[SCREENS_MAX];
    int depth;
    bool shown;             /* a frame has been drawn since the top last changed */
    const Slot *shown_base; /* the highest screen of the last frame that dimmed nothing */
    const Slot *leaving;    /* the base before the last change */
    float direction;        /* 1 deeper, -1 back */
    float dim;
    double changed_s;
};

Stack *stack_new(void)
{
    return NEW(Stack);
}

void stack_free(Stack *stack)
{
    if (!stack) return;
    for (int i = 0; i < SCREENS_MAX; i++) free(stack->slots[i].state);
    free(stack);
}

static Slot *slot_of(Stack *stack, const Screen *screen)
{
    int index = 0;
    while (index < SCREENS_MAX && stack->slots[index].screen && stack->slots[index].screen != screen) index++;
    assert(index < SCREENS_MAX);
    Slot *slot = &stack->slots[index];
    if (!slot->screen) *slot = (Slot){screen, memory_alloc(1, MAX(screen->state_size, 1)), 0};
    return slot;
}

static Slot *top_slot(const Stack *stack)
{
    return stack->open[stack->depth - 1];
}

static int depth_of(const Stack *stack, const Screen *screen)
{
    for (int i = 0; i < stack->depth; i++)
        if (stack->open[i]->screen == screen) return i;
    return -1;
}

static void arrive(Screens *screens, float direction)
{
    Stack *stack = screens->stack;
    Slot *top = top_slot(stack);
    stack->direction = direction;
    stack->changed_s = screens->ui->clock_s;
    stack->shown = false;
    screens->ui->focus = top->focus;
    screens->ui->enabled = false;
    screens->traced_layout = 0;
    log_fields(LOG_LEVEL_DEBUG, "screen", "name", top->screen->name, NULL);
    if (top->screen->show) top->screen->show(screens, top->state);
}

static void close_down_to(Screens *screens, int depth)
{
    Stack *stack = screens->stack;
    if (stack->depth <= depth) return;
    while (stack->depth > depth) {
        const Slot *slot = stack->open[--stack->depth];
        if (slot->screen->close) slot->screen->close(screens, slot->state);
    }
    arrive(screens, -1);
}

void *stack_open(Screens *screens, const Screen *screen)
{
    Stack *stack = screens->stack;
    Slot *slot = slot_of(stack, screen);
    int depth = depth_of(stack, screen);
    if (depth >= 0) {
        close_down_to(screens, depth + 1);
        return slot->state;
    }
    if (stack->depth > 0) top_slot(stack)->focus = screens->ui->focus;
    memset(slot->state, 0, screen->state_size);
    slot->focus = 0;
    stack->open[stack->depth++] = slot;
    arrive(screens, 1);
    return slot->state;
}

void stack_close(Screens *screens, const Screen *screen)
{
    int depth = depth_of(screens->stack, screen);
    if (depth > 0) close_down_to(screens, depth);
}

const Screen *stack_top(const Screens *screens)
{
    return top_slot(screens->stack)->screen;
}

bool stack_holds(const Screens *screens, const Screen *screen)
{
    return depth_of(screens->stack, screen) >= 0;
}

int stack_depth_of(const Screens *screens, const Screen *screen)
{
    return depth_of(screens->stack, screen);
}

double stack_age_s(const Screens *screens)
{
    return screens->stack->shown ? screens->ui->clock_s - screens->stack->changed_s : 0;
}

void stack_hear(Screens *screens, const Event *event)
{
    const Slot *top = top_slot(screens->stack);
    if (top->screen->hear) top->screen->hear(screens, top->state, event);
}

void stack_run_input(Screens *screens)
{
    const Slot *top = top_slot(screens->stack);
    top->screen->run(screens, top->state);
}

static void draw_slot(Screens *screens, const Slot *slot, Point shift, float opacity)
{
    const Stack *stack = screens->stack;
    Ui *ui = screens->ui;
    ui->enabled = stack->shown && slot->screen == stack_top(screens);
    canvas_set_motion(ui->canvas, shift, opacity);
    slot->screen->run(screens, slot->state);
    canvas_set_motion(ui->canvas, (Point){0}, 1);
    canvas_flush(ui->canvas);
}

/* Starts the movement at the first frame after a change, however many changes came between frames. */
static void start_movement(Screens *screens, const Slot *base)
{
    Stack *stack = screens->stack;
    bool first_frame = !stack->shown_base;
    stack->leaving = stack->shown_base;
    stack->shown = true;
    stack->shown_base = base;
    /* The first frame may be the only one, for a screenshot. */
    stack->changed_s = screens->ui->clock_s - (first_frame ? FADE_IN_S : 0);
}

void stack_draw(Screens *screens)
{
    Stack *stack = screens->stack;
    const Slot *top = top_slot(stack);
    int base_depth = stack->depth - 1;
    while (stack->open[base_depth]->screen->dims > 0) base_depth--;
    const Slot *base = stack->open[base_depth];
    if (!stack->shown) start_movement(screens, base);
    const Slot *leaving = stack->leaving && stack->leaving->screen != base->screen ? stack->leaving : NULL;
    double age_s = stack_age_s(screens);
    float gone = unit_clamp((float)(age_s / FADE_OUT_S));
    float come = ease_out((float)(age_s / FADE_IN_S));
    float slide = SLIDE * stack->direction;

    if (leaving && gone < 1) draw_slot(screens, leaving, (Point){-slide * gone, 0}, 1 - gone);
    float base_come = leaving ? come : 1;
    draw_slot(screens, base, (Point){slide * (1 - base_come), 0}, base_come);
    ui_ease(screens->ui, &stack->dim, top->screen->dims, 0.03F);
    if (stack->dim > 0.01F) decor_dim(screens->ui, stack->dim);
    if (top != base) draw_slot(screens, top, (Point){0, SLIDE * (1 - come) / 2}, come);
}
