#include "client/platform/native/glfw_window.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <ctype.h>
#include <stdatomic.h>

#include "client/input/bindings.h"
#include "client/platform/native/gamepad.h"
#include "client/platform/native/wayland.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define ALERT_POLL_S 0.001
#define LAZY_POLL_S 0.008

enum { SMALLEST_WIDTH = 320, SMALLEST_HEIGHT = 200 };

struct Window {
    Hub *hub;
    const GameSettings *settings; /* the frame thread's, once that has started */
    GLFWwindow *glfw;
    Gamepad *gamepad;
    Wayland *wayland; /* NULL on X11 */
    bool was_hidden;  /* the frame thread's */
    atomic_bool lost_focus;
    Size size, framebuffer;
    int windowed_x, windowed_y;
    Size windowed;
    KeyLayout layout;
    int swap_interval; /* the frame thread's; -1 until it is set */
    _Atomic Size shared_framebuffer;
    atomic_int refresh_hz;
    atomic_bool alert, stopping;
    /* What the frame thread has asked for, since GLFW does these on the main thread only. */
    atomic_bool wants_fullscreen, wants_paste;
    _Atomic(char *) text_to_copy;
};

DeviceInput window_pointer_px(double x, double y, Size window, Size framebuffer)
{
    return (DeviceInput){.kind = DEVICE_MOUSE_MOVE,
                         .x = (float)(x * framebuffer.width / MAX(window.width, 1)),
                         .y = (float)(y * framebuffer.height / MAX(window.height, 1))};
}

static Window *owner(GLFWwindow *glfw)
{
    return glfwGetWindowUserPointer(glfw);
}

static void post_input(GLFWwindow *glfw, DeviceInput input)
{
    input.clock_us = clock_now_us();
    HUB_POST(owner(glfw)->hub, NEWS_INPUT, .input = input);
}

/* GLFW has no event for a change of layout. On Wayland it crashes if asked before there is a keyboard. */
static void read_layout(Window *window)
{
    KeyLayout layout = {0};
    for (int key = GLFW_KEY_SPACE; key < LAYOUT_KEYS; key++) {
        bool exists = binding_name_of(&(DeviceInput){.kind = DEVICE_KEY, .code = key}) != NULL;
        const char *name = exists ? glfwGetKeyName(key, 0) : NULL;
        if (name && strlen(name) == 1) layout.printed[key] = (char)toupper(name[0]);
    }
    if (memcmp(&layout, &window->layout, sizeof layout) == 0) return;
    window->layout = layout;
    HUB_POST(window->hub, NEWS_LAYOUT, .layout = layout);
}

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int mods)
{
    (void)scancode;
    if (action == GLFW_PRESS && !owner(glfw)->alert) read_layout(owner(glfw));
    if (key != GLFW_KEY_F11 && !(key == GLFW_KEY_ENTER && mods & GLFW_MOD_ALT))
        post_input(glfw, (DeviceInput){.kind = DEVICE_KEY,
                                       .code = key,
                                       .mods = mods,
                                       .down = action != GLFW_RELEASE,
                                       .repeat = action == GLFW_REPEAT});
    else if (action == GLFW_PRESS)
        HUB_POST(owner(glfw)->hub, REQUEST_SET_SETTING, .setting = {.key = "video.fullscreen"},
                 .text = glfwGetWindowMonitor(glfw) ? "false" : "true");
}

static void on_character(GLFWwindow *glfw, unsigned code_point)
{
    post_input(glfw, (DeviceInput){.kind = DEVICE_CHARACTER, .code = (int)code_point, .down = true});
}

static void on_pointer(GLFWwindow *glfw, double x, double y)
{
    post_input(glfw, window_pointer_px(x, y, owner(glfw)->size, owner(glfw)->framebuffer));
}

static void on_button(GLFWwindow *glfw, int button, int action, int mods)
{
    int64_t clock_us = clock_now_us(); /* first, as asking for the pointer waits for the display server */
    double x = 0, y = 0;
    glfwGetCursorPos(glfw, &x, &y);
    DeviceInput pointer = window_pointer_px(x, y, owner(glfw)->size, owner(glfw)->framebuffer);
    HUB_POST(owner(glfw)->hub, NEWS_INPUT,
             .input = {DEVICE_MOUSE_BUTTON, clock_us, button, mods, .down = action == GLFW_PRESS,
                       .x = pointer.x, .y = pointer.y});
}

static void on_scroll(GLFWwindow *glfw, double x, double y)
{
    post_input(glfw, (DeviceInput){.kind = DEVICE_SCROLL, .x = (float)x, .y = (float)y});
}

static void on_focus(GLFWwindow *glfw, int focused)
{
    if (focused) read_layout(owner(glfw));
    owner(glfw)->lost_focus = !focused;
    HUB_POST(owner(glfw)->hub, NEWS_FOCUS, .on = focused);
}

static void on_drop(GLFWwindow *glfw, int count, const char **paths)
{
    char *lines = text_join(paths, (size_t)count, "\n");
    if (count > 0) HUB_POST(owner(glfw)->hub, REQUEST_OPEN_PATHS, .text = lines);
    free(lines);
}

static void on_close(GLFWwindow *glfw)
{
    HUB_POST(owner(glfw)->hub, REQUEST_QUIT);
}

/* The one under the middle of the window. Where windows have no position, that is the first. */
static GLFWmonitor *current_monitor(Window *window)
{
    int count = 0, x = 0, y = 0;
    glfwGetWindowPos(window->glfw, &x, &y);
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        int inside_x = x + window->size.width / 2 - left, inside_y = y + window->size.height / 2 - top;
        if (mode && inside_x >= 0 && inside_x < mode->width && inside_y >= 0 && inside_y < mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

/* Not that of the window's own display, which Wayland does not tell: too low a guess would cap the frames. */
static int fastest_refresh_hz(void)
{
    int count = 0, fastest_hz = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode) fastest_hz = MAX(fastest_hz, mode->refreshRate);
    }
    return fastest_hz;
}

static void measure(GLFWwindow *glfw, int changed_a, int changed_b)
{
    (void)changed_a, (void)changed_b;
    Window *window = owner(glfw);
    glfwGetWindowSize(glfw, &window->size.width, &window->size.height);
    glfwGetFramebufferSize(glfw, &window->framebuffer.width, &window->framebuffer.height);
    window->shared_framebuffer = window->framebuffer;
    window->refresh_hz = fastest_refresh_hz();
}

static void set_fullscreen(Window *window, bool on)
{
    GLFWmonitor *monitor = on ? current_monitor(window) : NULL;
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode) {
        glfwGetWindowPos(window->glfw, &window->windowed_x, &window->windowed_y);
        window->windowed = window->size;
        glfwSetWindowMonitor(window->glfw, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else if (!on) {
        glfwSetWindowMonitor(window->glfw, NULL, window->windowed_x, window->windowed_y,
                             window->windowed.width, window->windowed.height, GLFW_DONT_CARE);
    }
}

static void do_what_was_asked(Window *window)
{
    bool fullscreen = window->wants_fullscreen;
    if (fullscreen != (glfwGetWindowMonitor(window->glfw) != NULL)) set_fullscreen(window, fullscreen);
    char *text = atomic_exchange(&window->text_to_copy, NULL);
    if (text) glfwSetClipboardString(NULL, text);
    free(text);
    if (atomic_exchange(&window->wants_paste, false))
        HUB_POST(window->hub, NEWS_CLIPBOARD, .text = glfwGetClipboardString(NULL));
}

static void handle(void *context, const Event *event)
{
    Window *window = context;
    if (event->type == REQUEST_PASTE) window->wants_paste = true;
    if (event->type == REQUEST_COPY)
        free(atomic_exchange(&window->text_to_copy, text_duplicate(event->text)));
    if (event->type == NEWS_SETTING_CHANGED) window->wants_fullscreen = window->settings->fullscreen;
}

static void install_callbacks(Window *window)
{
    GLFWwindow *glfw = window->glfw;
    glfwSetWindowUserPointer(glfw, window);
    glfwSetKeyCallback(glfw, on_key);
    glfwSetCharCallback(glfw, on_character);
    glfwSetCursorPosCallback(glfw, on_pointer);
    glfwSetMouseButtonCallback(glfw, on_button);
    glfwSetScrollCallback(glfw, on_scroll);
    glfwSetWindowFocusCallback(glfw, on_focus);
    glfwSetDropCallback(glfw, on_drop);
    glfwSetWindowCloseCallback(glfw, on_close);
    glfwSetWindowPosCallback(glfw, measure);
    glfwSetWindowSizeCallback(glfw, measure);
    glfwSetFramebufferSizeCallback(glfw, measure);
    measure(glfw, 0, 0);
    if (!window->wayland) read_layout(window);
    hub_subscribe(window->hub, handle, window);
}

static GLFWwindow *create(const GameSettings *settings, bool exact)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0); /* or a compositor shows the desktop through the picture */
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !exact);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "tactus");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "tactus");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "tactus"); /* the dock finds tactus.desktop by it */
#endif
    return glfwCreateWindow(settings->window_width, settings->window_height, "Tactus", NULL, NULL);
}

Window *window_open(Hub *hub, const GameSettings *settings, bool exact, Error *err)
{
    bool has_display = glfwInit();
    GLFWwindow *glfw = has_display ? create(settings, exact) : NULL;
    if (!glfw) {
        const char *cause = NULL;
        glfwGetError(&cause);
        error_fill(err, ERROR_DEVICE,
                   "cannot open a window, which needs %s (%s); --headless plays without one",
                   has_display ? "OpenGL 3.3" : "a display", cause ? cause : "no cause given");
        glfwTerminate();
        return NULL;
    }
    Window *window = NEW(Window);
    window->hub = hub;
    window->settings = settings;
    window->glfw = glfw;
    window->swap_interval = -1;
    window->gamepad = gamepad_new(hub);
    window->wayland = wayland_new(glfw);
    window->wants_fullscreen = settings->fullscreen && !exact;
    glfwSetWindowSizeLimits(glfw, SMALLEST_WIDTH, SMALLEST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    install_callbacks(window);
    return window;
}

void window_close(Window *window)
{
    if (!window) return;
    hub_unsubscribe(window->hub, window);
    wayland_free(window->wayland);
    /* GLFW is not terminated: that unloads the graphics driver, whose own memory would then look leaked. */
    glfwDestroyWindow(window->glfw);
    gamepad_free(window->gamepad);
    free(window->text_to_copy);
    free(window);
}

/* Waiting alone would not do: a gamepad has to be polled, and the frame thread's calls can take an event off
 * the display's connection without waking this one. */
void window_pump(Window *window)
{
    while (!window->stopping) {
        do_what_was_asked(window);
        glfwWaitEventsTimeout(window->alert ? ALERT_POLL_S : LAZY_POLL_S);
        gamepad_poll(window->gamepad, clock_now_us());
    }
}

bool window_take_context(Window *window, Error *err)
{
    glfwMakeContextCurrent(window->glfw);
    return gladLoadGL(glfwGetProcAddress) || error_set(err, ERROR_DEVICE, "cannot load OpenGL");
}

/* Wayland has no event for a hidden window, and sends no focus events while there is no keyboard. */
static void present_on_wayland(Window *window, bool vsync)
{
    bool hidden = wayland_present(window->wayland, vsync);
    if (hidden != window->was_hidden && !window->lost_focus) HUB_POST(window->hub, NEWS_FOCUS, .on = !hidden);
    window->was_hidden = hidden;
}

void window_present(Window *window, bool vsync)
{
    int interval = vsync && !window->wayland;
    if (interval != window->swap_interval) glfwSwapInterval(window->swap_interval = interval);
    if (window->wayland)
        present_on_wayland(window, vsync);
    else
        glfwSwapBuffers(window->glfw);
    /* Else a driver queues frames, and each is seen that much later than the moment it was drawn for. */
    if (vsync) glFinish();
}

void window_stop(Window *window)
{
    glfwMakeContextCurrent(NULL);
    window->stopping = true;
}

Size window_size_px(const Window *window)
{
    return window->shared_framebuffer;
}

int window_refresh_hz(const Window *window)
{
    return window->refresh_hz;
}

void window_set_alert(Window *window, bool alert)
{
    window->alert = alert;
}
