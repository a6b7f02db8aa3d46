/* The browser owns the loop, and page/window.js passes on each of its frames. */
#include "client/platform/window.h"

#include <emscripten/html5.h>

#include "client/platform/browser/input.h"
#include "client/platform/browser/page.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

#define SMOOTHING 0.05
#define LONGEST_FRAME_MS 100.0 /* a longer one is a hitch, and says nothing of the next */

PAGE_FUNCTION(void, window_begin, (void))
PAGE_FUNCTION(void, window_fail, (const char *message))
PAGE_FUNCTION(void, window_want_fullscreen, (bool on))
PAGE_FUNCTION(void, window_copy, (const char *text))
PAGE_FUNCTION(void, screen_delay_probe, (double frame_ms))
PAGE_FUNCTION(void, worker_prepare, (void))
PAGE_FUNCTION(bool, server_sign_in, (const char *address))

/* A page has one window. */
static struct {
    WindowOpts opts;
    GameView *view;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    bool has_graphics, has_shown;
    double drawn_ms, due_ms, period_ms;
} window = {.period_ms = 1000.0 / 60};

static void handle(void *context, const Event *event)
{
    (void)context;
    if (event->type == NEWS_SETTING_CHANGED) window_want_fullscreen(window.opts.settings->fullscreen);
    /* A pasted address becomes the sign-in. Left in the settings, it would outrank every later link. */
    if (event->type == NEWS_SETTING_CHANGED && server_sign_in(window.opts.settings->server))
        HUB_POST(window.opts.hub, REQUEST_SET_SETTING, .setting = {.key = "net.server"}, .text = "");
    if (event->type == REQUEST_COPY) window_copy(event->text);
}

CALLED_BY_PAGE void window_between_frames(void)
{
    window.opts.between(window.opts.context);
}

static bool is_frame_due(double time_ms)
{
    int limit = window.opts.settings->fps_limit;
    if (limit <= 0) return true;
    if (time_ms + 1 < window.due_ms) return false;
    window.due_ms = MAX(window.due_ms + 1000.0 / limit, time_ms);
    return true;
}

/* A frame is drawn for the middle of its stay on the screen, which it reaches `delay_ms` after its start. */
CALLED_BY_PAGE void window_frame(double time_ms, double delay_ms, int width_px, int height_px)
{
    const WindowOpts *opts = &window.opts;
    if (!window.has_graphics || !is_frame_due(time_ms)) {
        window_between_frames();
        return;
    }
    double period_ms = time_ms - window.drawn_ms;
    if (period_ms < LONGEST_FRAME_MS) window.period_ms += SMOOTHING * (period_ms - window.period_ms);
    window.drawn_ms = time_ms;
    window.view->width_px = width_px;
    window.view->height_px = height_px;
    int64_t seen_us =
        (int64_t)((time_ms + (delay_ms ? delay_ms : window.period_ms) + window.period_ms / 2) * US_PER_MS);
    int64_t lead_us = seen_us - clock_now_us();
    opts->frame(opts->context, (int64_t)(time_ms * US_PER_MS), MAX(lead_us, 0));
    opts->shown(opts->context);
    if (window.view->run.phase != PHASE_NONE || window.view->calibration.kind) screen_delay_probe(time_ms);
    if (!window.has_shown) worker_prepare();
    window.has_shown = true;
}

CALLED_BY_PAGE void window_focus_changed(bool focused)
{
    if (window.view->in_background == !focused) return;
    window.view->in_background = !focused;
    HUB_POST(window.opts.hub, NEWS_FOCUS, .on = focused);
}

/* With no picture, nobody can play on. */
CALLED_BY_PAGE void window_hidden(void)
{
    HUB_POST(window.opts.hub, REQUEST_PAUSE);
}

/* The Esc that leaves fullscreen never reaches the page, but the player meant it to pause. */
CALLED_BY_PAGE void window_fullscreen_changed(bool on)
{
    if (on == window.opts.settings->fullscreen) return;
    HUB_POST(window.opts.hub, REQUEST_SET_SETTING, .setting = {.key = "video.fullscreen"},
             .text = on ? "true" : "false");
    if (!on) HUB_POST(window.opts.hub, REQUEST_PAUSE);
}

CALLED_BY_PAGE void window_warn(const char *message)
{
    Event notice = {.type = NEWS_NOTICE};
    error_fill(&notice.error, ERROR_IO, "%s", message);
    hub_post(window.opts.hub, &notice);
}

/* Either lets the scene be drawn in floating point. */
static bool enable_extensions(Error *err)
{
    bool full = emscripten_webgl_enable_extension(window.context, "EXT_color_buffer_float");
    return emscripten_webgl_enable_extension(window.context, "EXT_color_buffer_half_float") || full ||
           error_set(err, ERROR_DEVICE,
                     "this browser's WebGL cannot draw in floating point (EXT_color_buffer_float)");
}

CALLED_BY_PAGE void window_graphics_changed(bool usable)
{
    const WindowOpts *opts = &window.opts;
    Error error;
    if (!usable) {
        window.has_graphics = false;
        window_hidden();
    } else if (enable_extensions(&error) && opts->renew_graphics(opts->context, &error)) {
        window.has_graphics = true;
    } else {
        window_fail(error.msg);
    }
}

bool window_run(const WindowOpts *opts, Error *err)
{
    window.opts = *opts;
    window.view = hub_view(opts->hub);
    window.view->in_browser = true;
    EmscriptenWebGLContextAttributes attributes = {
        .majorVersion = 2, .powerPreference = EM_WEBGL_POWER_PREFERENCE_HIGH_PERFORMANCE};
    window.context = emscripten_webgl_create_context("#canvas", &attributes);
    if (window.context <= 0)
        return error_set(
            err, ERROR_DEVICE,
            "this browser gives it no WebGL 2. Turn on graphics acceleration in the browser's settings");
    emscripten_webgl_make_context_current(window.context);
    input_start(opts->hub);
    if (!enable_extensions(err) || !opts->start(opts->context, err)) return false;
    window.has_graphics = true;
    hub_subscribe(opts->hub, handle, NULL);
    window_want_fullscreen(opts->settings->fullscreen);
    window_begin();
    /* Returns to the browser without unwinding C's stack, so the variables of our callers live on. */
    emscripten_unwind_to_js_event_loop();
}
