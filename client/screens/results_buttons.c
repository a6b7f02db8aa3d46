#include "client/screens/results_buttons.h"

#include "client/screens/flow.h"
#include "client/screens/practice.h"
#include "client/screens/shelf.h"
#include "client/screens/stack.h"

enum { CHOICES_MAX = 6, GAP = 10, LABEL_MARGIN = 56 };

typedef struct {
    const char *label;
    Icon icon;
    void (*choose)(Screens *screens); /* NULL for practice, which has a button of its own */
} Choice;

static void restart(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_RESTART);
}

static void watch_replay(Screens *screens)
{
    HUB_POST(screens->hub, REQUEST_RUN,
             .run = {.kind = RUN_REPLAY, .replay_id = screens->view->run.replay_id});
}

/* Where the queue leads, or else to songs like this one. Its label is NULL if there is nowhere. */
static Choice onward(const Screens *screens)
{
    if (flow_has_next(screens)) return (Choice){"Next song", ICON_NEXT, flow_play_next};
    if (screens->view->queue.is_playing) return (Choice){"See the total", ICON_LIST, flow_show_queue};
    if (screens->view->server.is_absent) return (Choice){0};
    return (Choice){"More like this", ICON_SPARK, shelf_open_alike};
}

static int list_choices(const Screens *screens, Choice choices[static CHOICES_MAX])
{
    const GameView *view = screens->view;
    RunKind kind = view->run.kind;
    bool has_song = view->song.ready && stack_holds(screens, &screen_song);
    Choice next = has_song && kind != RUN_TUTORIAL ? onward(screens) : (Choice){0};
    bool is_next_first = next.label && (view->queue.is_playing || flow_has_next(screens)) &&
                         (kind == RUN_PLAYER || view->queue.plays_on) &&
                         view->run.results.status.state != SIM_FAILED;
    int count = 0;
    if (is_next_first) choices[count++] = next;
    if (kind != RUN_PLAYER && has_song) choices[count++] = (Choice){"Play the song", ICON_PLAY, flow_play};
    const char *again = kind == RUN_PLAYER     ? "Play again"
                        : kind == RUN_TUTORIAL ? "Practise again"
                                               : "Watch again";
    choices[count++] = (Choice){again, ICON_RESTART, restart};
    if (practice_is_offered(screens)) choices[count++] = (Choice){"Practise", ICON_NONE, NULL};
    if (kind == RUN_PLAYER && view->run.replay_id != 0)
        choices[count++] = (Choice){"Watch the replay", ICON_EYE, watch_replay};
    if (has_song) choices[count++] = (Choice){"Mode and difficulty", ICON_SLIDERS, flow_end_run};
    if (next.label && !is_next_first) choices[count++] = next;
    choices[count++] = (Choice){"Another song", ICON_SEARCH, flow_leave_song};
    return count;
}

static float least_width(Ui *ui, const Choice *choice)
{
    return text_width(ui->writer, choice->label, STYLE_SMALL(THEME_TEXT, .face = FACE_BOLD)) + LABEL_MARGIN;
}

void results_buttons(Screens *screens, Box row)
{
    Ui *ui = screens->ui;
    Choice choices[CHOICES_MAX];
    int count = list_choices(screens, choices);
    float spare = row.w + GAP, x = row.x;
    for (int i = 0; i < count; i++) spare -= least_width(ui, &choices[i]) + GAP;
    for (int i = 0; i < count; i++) {
        /* The first has larger letters, and so two shares of the spare room. */
        Box box = {x, row.y, least_width(ui, &choices[i]) + spare * (i == 0 ? 2.0F : 1) / (float)(count + 1),
                   row.h};
        x = box_right(box) + GAP;
        if (ui->upright) {
            int line = i / 2;
            box = box_column(row, i % 2, i + 1 == count && i % 2 == 0 ? 1 : 2, GAP);
            box.y += (float)(line * WIDGET_STEP);
        }
        if (!choices[i].choose)
            practice_results_button(screens, box);
        else if ((i == 0 ? widget_main_button : widget_button)(ui, box, choices[i].icon, choices[i].label))
            choices[i].choose(screens);
    }
}
