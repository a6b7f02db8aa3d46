/* What each device tells the simulation, read back from the replay that it records. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "client/input/controls.h"
#include "client/platform/native/glfw_window.h"
#include "common/level/tutorial.h"
#include "common/settings/configs.h"
#include "common/sim/replay.h"
#include "tests/unit/support/scratch.h"

static GameConfig settings;
static Level level;
static Sim *sim;
static Controls controls;
static ControlsTarget target;

static void begin(LevelMode mode)
{
    game_config_init(&settings);
    Timeline timeline;
    tutorial_timeline(mode, &timeline);
    assert_true(level_build(&timeline, &(LevelOpts){.mode = mode}, &settings.level, &level, NULL));
    timeline_release(&timeline);
    sim = sim_new(&level);
    controls = (Controls){0};
    target = (ControlsTarget){&settings.game, mode, .width_px = 2000, .height_px = 1000, .sim = sim};
}

static void give(DeviceInput input)
{
    target.song_us += 100000;
    controls_input(&controls, &input, &target);
}

static void key(int code, bool down)
{
    give((DeviceInput){.kind = DEVICE_KEY, .code = code, .down = down});
}

static void stick(float x, float y)
{
    give((DeviceInput){.kind = DEVICE_PAD_STICK, .x = x, .y = y});
}

/* p, r or s for press, release or steer, then the value; directions are 0 left, 1 right, 2 up and 3 down. */
static void assert_told(const char *wanted)
{
    size_t size = 0;
    char *replay = replay_save(&level, sim, &size), *rest = NULL, told[256] = "";
    strtok_r(replay, "\n", &rest);
    strtok_r(NULL, "\n", &rest);
    strtok_r(NULL, "\n", &rest);
    size_t length = 0;
    for (const char *line; (line = strtok_r(NULL, "\n", &rest)) && !strchr(line, '=');)
        length += (size_t)snprintf(told + length, sizeof told - length, "%s%s", length ? " " : "",
                                   strpbrk(line, "prs"));
    assert_string_equal(told, wanted);
    free(replay);
    sim_free(sim);
    level_release(&level);
}

static void test_a_direction_is_held_while_any_of_its_keys_is(void **state)
{
    (void)state;
    begin(MODE_TUNNEL);
    key(GLFW_KEY_LEFT, true);
    give((DeviceInput){.kind = DEVICE_KEY, .code = GLFW_KEY_LEFT, .down = true, .repeat = true});
    key(GLFW_KEY_A, true);
    key(GLFW_KEY_LEFT, false);
    key(GLFW_KEY_SPACE, true);
    key(GLFW_KEY_A, false);
    key(GLFW_KEY_Q, true);
    key(GLFW_KEY_UNKNOWN, true);
    give((DeviceInput){.kind = DEVICE_PAD_BUTTON, .code = GLFW_GAMEPAD_BUTTON_Y, .down = true});
    assert_told("p0 p0 p3 r0 p2");
}

static void test_the_stick_flicks_in_the_tunnel_and_steers_on_the_road(void **state)
{
    (void)state;
    begin(MODE_TUNNEL);
    stick(0.5F, 0);
    stick(0.7F, 0);
    stick(0.5F, 0);
    stick(1, 0);
    stick(0, -1);
    stick(0, -0.3F);
    assert_told("p1 r1 p2 r2");
    begin(MODE_ROAD);
    stick(-0.5F, 0);
    stick(-0.5F, 0.5F);
    assert_told("s-500");
}

static void test_a_thumb_that_trembles_on_a_diagonal_presses_once(void **state)
{
    (void)state;
    begin(MODE_TUNNEL);
    for (int i = 0; i < 3; i++) {
        stick(0.73F, -0.68F);
        stick(0.68F, -0.73F);
    }
    stick(0.5F, -0.86F);
    assert_told("p1 r1 p2");
}

static void test_a_lane_key_takes_the_ship_back_from_a_knocked_mouse(void **state)
{
    (void)state;
    begin(MODE_ROAD);
    give((DeviceInput){.kind = DEVICE_MOUSE_MOVE, .x = 2000});
    key(GLFW_KEY_LEFT, true);
    key(GLFW_KEY_LEFT, false);
    assert_told("s1000 s0 p0 r0");
}

static void test_the_mouse_lines_up_when_the_framebuffer_is_twice_the_window(void **state)
{
    (void)state;
    Size window = {1000, 500}, framebuffer = {2000, 1000};
    begin(MODE_ROAD);
    give(window_pointer_px(625, 0, window, framebuffer));
    give(window_pointer_px(500, 0, window, framebuffer));
    give(window_pointer_px(0, 0, window, framebuffer));
    give((DeviceInput){.kind = DEVICE_MOUSE_BUTTON, .down = true});
    assert_told("s500 s0 s-1000 p3");
    begin(MODE_TUNNEL);
    DeviceInput click = window_pointer_px(500, 300, window, framebuffer);
    give((DeviceInput){.kind = DEVICE_MOUSE_BUTTON, .down = true, .x = click.x, .y = click.y});
    give((DeviceInput){.kind = DEVICE_MOUSE_BUTTON});
    assert_told("p3 r3");
}

static void test_a_pause_passes_on_what_is_held_and_not_what_was_pressed(void **state)
{
    (void)state;
    begin(MODE_ROAD);
    key(GLFW_KEY_LEFT, true);
    target.sim = NULL;
    key(GLFW_KEY_LEFT, false);
    key(GLFW_KEY_RIGHT, true);
    key(GLFW_KEY_SPACE, true);
    target.sim = sim;
    controls_catch_up(&controls, &target);
    key(GLFW_KEY_SPACE, false);
    assert_told("p0 r0 p1");
}

static void test_keys_are_rebound_by_name(void **state)
{
    (void)state;
    begin(MODE_TUNNEL);
    assert_true(settings_set(&settings.table, "keys.left", "left shift ,j,", NULL));
    assert_true(bindings_check(&settings.game, NULL));
    key(GLFW_KEY_LEFT, true);
    key(GLFW_KEY_J, true);
    key(GLFW_KEY_LEFT_SHIFT, true);
    assert_told("p0 p0");
    Error error;
    assert_true(settings_set(&settings.table, "keys.up", "W, Pad Start", NULL));
    assert_false(bindings_check(&settings.game, &error));
    assert_text_has(error.msg, "keys.up: \"Pad Start\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_direction_is_held_while_any_of_its_keys_is),
        cmocka_unit_test(test_the_stick_flicks_in_the_tunnel_and_steers_on_the_road),
        cmocka_unit_test(test_a_thumb_that_trembles_on_a_diagonal_presses_once),
        cmocka_unit_test(test_a_lane_key_takes_the_ship_back_from_a_knocked_mouse),
        cmocka_unit_test(test_the_mouse_lines_up_when_the_framebuffer_is_twice_the_window),
        cmocka_unit_test(test_a_pause_passes_on_what_is_held_and_not_what_was_pressed),
        cmocka_unit_test(test_keys_are_rebound_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
