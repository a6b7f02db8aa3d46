#include "client/ui/text_edit.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "common/base/maths.h"
#include "common/base/text.h"

/* A letter and its accents, or a joined emoji, are one step. */
static size_t step_forward(const char *text, size_t byte)
{
    utf8proc_int32_t state = 0;
    utf8proc_int32_t before = 0;
    while (text[byte]) {
        utf8proc_int32_t codepoint = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text + byte, -1, &codepoint);
        if (before && utf8proc_grapheme_break_stateful(before, codepoint, &state)) break;
        before = codepoint;
        byte += (size_t)MAX(length, 1);
    }
    return byte;
}

static size_t step_back(const char *text, size_t byte)
{
    size_t start = 0;
    for (size_t next = 0; next < byte; next = step_forward(text, next)) start = next;
    return start;
}

static bool is_in_word(char byte)
{
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte);
}

static size_t word_start(const char *text, size_t byte)
{
    while (byte > 0 && is_in_word(text[byte - 1])) byte--;
    return byte;
}

static size_t word_end(const char *text, size_t byte)
{
    while (is_in_word(text[byte])) byte++;
    return byte;
}

static size_t place_after_move(const TextEdit *edit, bool forward, bool by_word)
{
    const char *text = edit->text;
    size_t byte = edit->caret;
    if (!by_word) return forward ? step_forward(text, byte) : step_back(text, byte);
    while (forward && text[byte] && !is_in_word(text[byte])) byte++;
    while (!forward && byte > 0 && !is_in_word(text[byte - 1])) byte--;
    return forward ? word_end(text, byte) : word_start(text, byte);
}

void text_edit_set(TextEdit *edit, const char *text)
{
    edit->anchor = 0;
    edit->caret = strlen(edit->text);
    text_edit_insert(edit, text);
}

void text_edit_insert(TextEdit *edit, const char *text)
{
    size_t start = MIN(edit->caret, edit->anchor);
    size_t end = MAX(edit->caret, edit->anchor);
    size_t tail = strlen(edit->text + end);
    size_t limit = edit->limit > 0 ? MIN(edit->limit, UI_TEXT_SIZE - 1) : UI_TEXT_SIZE - 1;
    char added[UI_TEXT_SIZE];
    text_copy(added, limit - start - tail + 1, text + strspn(text, "\r\n"));
    size_t length = strlen(added);
    while (length > 0 && (added[length - 1] == '\n' || added[length - 1] == '\r')) length--;
    for (size_t i = 0; i < length; i++)
        if (iscntrl((unsigned char)added[i])) added[i] = ' ';
    memmove(edit->text + start + length, edit->text + end, tail + 1);
    memcpy(edit->text + start, added, length);
    edit->caret = edit->anchor = start + length;
    edit->revision += length > 0 || end > start;
}

static bool move_caret(TextEdit *edit, size_t byte, bool selecting)
{
    bool moved = byte != edit->caret || (!selecting && byte != edit->anchor);
    edit->caret = byte;
    if (!selecting) edit->anchor = byte;
    return moved || selecting;
}

static bool apply_arrow(TextEdit *edit, const UiInput *input)
{
    bool forward = input->action == UI_RIGHT;
    if (edit->caret != edit->anchor && !input->shift)
        return move_caret(edit, forward ? MAX(edit->caret, edit->anchor) : MIN(edit->caret, edit->anchor),
                          false);
    return move_caret(edit, place_after_move(edit, forward, input->by_word), input->shift);
}

bool text_edit_apply(TextEdit *edit, const UiInput *input)
{
    switch (input->action) {
    case UI_LEFT:
    case UI_RIGHT: return apply_arrow(edit, input);
    case UI_HOME: move_caret(edit, 0, input->shift); return true;
    case UI_END: move_caret(edit, strlen(edit->text), input->shift); return true;
    case UI_TEXT: text_edit_insert(edit, input->text); return true;
    case UI_SELECT_ALL:
        edit->anchor = 0;
        edit->caret = strlen(edit->text);
        return true;
    case UI_ERASE:
    case UI_DELETE:
        if (edit->caret == edit->anchor)
            edit->caret = place_after_move(edit, input->action == UI_DELETE, input->by_word);
        text_edit_insert(edit, "");
        return true;
    default: return false;
    }
}

void text_edit_select_word(TextEdit *edit, size_t byte)
{
    edit->anchor = word_start(edit->text, byte);
    edit->caret = word_end(edit->text, byte);
}

void text_edit_copy_selection(const TextEdit *edit, char to[UI_TEXT_SIZE])
{
    size_t start = MIN(edit->caret, edit->anchor);
    size_t length = MAX(edit->caret, edit->anchor) - start;
    memcpy(to, edit->text + start, length);
    to[length] = '\0';
}

size_t text_edit_boundary(const TextEdit *edit, size_t byte)
{
    size_t length = strlen(edit->text);
    return byte < length ? step_back(edit->text, byte + 1) : length;
}
