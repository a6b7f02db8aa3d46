#include "client/screens/key_caps.h"

#include <strings.h>

enum { GAP = 6 };

KeyNames key_names_of(const GameSettings *settings, Action action)
{
    KeyNames keys = {0};
    for (const char *text = binding_text(settings, action); keys.count < KEY_NAMES_MAX;) {
        text += strspn(text, ", ");
        int length = (int)strcspn(text, ",");
        if (length == 0) break;
        while (text[length - 1] == ' ') length--;
        FORMAT(keys.names[keys.count], "%.*s", length, text);
        keys.count++;
        text += length;
    }
    return keys;
}

bool key_name_is_on_pad(const char *name)
{
    return strncasecmp(name, "Pad ", 4) == 0;
}

static void relabel(char name[KEY_NAME_SIZE], const KeyLayout *layout)
{
    DeviceInput key;
    if (!binding_parse_name(name, &key) || key.kind != DEVICE_KEY) return;
    int printed = binding_printed_code(layout, key.code);
    if (printed != key.code) snprintf(name, KEY_NAME_SIZE, "%c", printed);
}

KeyNames key_names_on(const Screens *screens, Action action, bool pad, int limit)
{
    KeyNames all = key_names_of(&screens->settings->game, action);
    KeyNames keys = {0};
    for (int i = 0; i < all.count && keys.count < limit; i++) {
        if (key_name_is_on_pad(all.names[i]) != pad) continue;
        relabel(all.names[i], &screens->view->layout);
        memcpy(keys.names[keys.count++], all.names[i], KEY_NAME_SIZE);
    }
    return keys;
}

float key_caps_width(Ui *ui, const KeyNames *keys)
{
    float width = 0;
    for (int i = 0; i < keys->count; i++) width += decor_key_width(ui, keys->names[i]) + GAP;
    return width;
}

float key_caps_draw(Ui *ui, Point at, const KeyNames *keys)
{
    float width = 0;
    for (int i = 0; i < keys->count; i++)
        width += decor_key(ui, (Point){at.x + width, at.y}, keys->names[i]) + GAP;
    return width;
}
