/* The parts of the widgets that need no window: editing text, moving the focus, and writing figures. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "client/ui/format.h"
#include "client/ui/navigation.h"
#include "client/ui/text_edit.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define PRESS(edit, ...) text_edit_apply(edit, &(UiInput){.action = __VA_ARGS__})

static void a_selection_is_replaced_by_typing(void **state)
{
    (void)state;
    TextEdit edit = {0};
    char selection[UI_TEXT_SIZE];
    text_edit_set(&edit, "ace of spades");
    PRESS(&edit, UI_LEFT, .by_word = true, .shift = true);
    text_edit_copy_selection(&edit, selection);
    assert_string_equal(selection, "spades");
    PRESS(&edit, UI_TEXT, .text = "base");
    PRESS(&edit, UI_HOME);
    PRESS(&edit, UI_DELETE, .by_word = true);
    assert_string_equal(edit.text, " of base");
    assert_false(PRESS(&edit, UI_LEFT));
}

static void one_erase_takes_a_whole_character(void **state)
{
    (void)state;
    TextEdit edit = {0};
    text_edit_set(&edit, "夜o\xcc\x88");
    PRESS(&edit, UI_ERASE);
    assert_string_equal(edit.text, "夜");
    PRESS(&edit, UI_ERASE);
    assert_string_equal(edit.text, "");
    unsigned revision = edit.revision;
    PRESS(&edit, UI_ERASE);
    assert_int_equal(edit.revision, revision);
}

static void a_paste_becomes_one_valid_line_within_the_limit(void **state)
{
    (void)state;
    TextEdit edit = {0};
    text_edit_set(&edit, "\none\ttwo\nthree\xff\r\n");
    assert_string_equal(edit.text, "one two three\xef\xbf\xbd");
    edit = (TextEdit){.limit = 7};
    text_edit_set(&edit, "사이렌");
    assert_string_equal(edit.text, "사이");
}

static void random_editing_keeps_the_text_whole(void **state)
{
    (void)state;
    const UiAction actions[] = {UI_LEFT, UI_RIGHT, UI_LEFT,  UI_HOME,   UI_END,       UI_TEXT,
                                UI_TEXT, UI_TEXT,  UI_ERASE, UI_DELETE, UI_SELECT_ALL};
    const char *texts[] = {"a", " ", "夜 が", "\xcc\x88", "\xff\xfe", "حب", "👩‍🎤", "\r\n"};
    unsigned seed = 1;
    TextEdit edit = {.limit = 40};
    for (int i = 0; i < 20000; i++) {
        unsigned dice = (unsigned)rand_r(&seed);
        PRESS(&edit, actions[dice % COUNT_OF(actions)], .text = texts[dice / 64 % COUNT_OF(texts)],
              .shift = dice & 1 << 16, .by_word = dice & 1 << 17);
        char *valid = text_valid(edit.text);
        assert_string_equal(edit.text, valid);
        free(valid);
        assert_in_range(strlen(edit.text), MAX(edit.caret, edit.anchor), edit.limit);
    }
}

static const UiTarget SCREEN[] = {
    {.name = "field", .box = {0, 0, 700, 50}},
    {.name = "above", .box = {0, 20, 700, 50}, .scrolls = true, .hidden = true},
    {.name = "first", .box = {0, 80, 700, 50}, .scrolls = true},
    {.name = "star", .box = {650, 80, 50, 50}, .scrolls = true, .pointer_only = true},
    {.name = "second", .box = {0, 140, 700, 50}, .scrolls = true},
    {.name = "card", .box = {800, 140, 200, 40}},
    {.name = "quit", .box = {800, 0, 200, 40}},
};

static const char *after(int from, UiInput input)
{
    const UiTarget *to = navigation_next(SCREEN, COUNT_OF(SCREEN), &SCREEN[from], &input);
    return to ? to->name : "none";
}

static void the_focus_goes_where_the_arrow_points(void **state)
{
    (void)state;
    assert_string_equal(after(0, (UiInput){.action = UI_DOWN}), "first");
    assert_string_equal(after(2, (UiInput){.action = UI_UP}), "above");
    assert_string_equal(after(4, (UiInput){.action = UI_RIGHT}), "card");
    assert_string_equal(after(5, (UiInput){.action = UI_UP}), "quit");
    assert_string_equal(after(4, (UiInput){.action = UI_DOWN}), "none");
    assert_string_equal(after(1, (UiInput){.action = UI_END}), "second");
    assert_string_equal(after(2, (UiInput){.action = UI_NEXT}), "second");
    assert_string_equal(after(0, (UiInput){.action = UI_NEXT, .shift = true}), "quit");
}

static void figures_read_as_people_write_them(void **state)
{
    (void)state;
    assert_string_equal(format_score(1234560).text, "1,234,560");
    assert_string_equal(format_score(-123456).text, "-123,456");
    assert_string_equal(format_duration(187.9).text, "3:07");
    assert_string_equal(format_duration(3723).text, "1:02:03");
    assert_string_equal(format_bytes(999999).text, "1.0 MB");
    assert_string_equal(format_percent(0.9999F).text, "99.9%");
    assert_string_equal(format_offset(15).text, "+15 ms");
    assert_string_equal(format_age(200000).text, "2 days ago");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selection_is_replaced_by_typing),
        cmocka_unit_test(one_erase_takes_a_whole_character),
        cmocka_unit_test(a_paste_becomes_one_valid_line_within_the_limit),
        cmocka_unit_test(random_editing_keeps_the_text_whole),
        cmocka_unit_test(the_focus_goes_where_the_arrow_points),
        cmocka_unit_test(figures_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
