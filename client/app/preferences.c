#include "client/app/preferences.h"

#include "client/net/address.h"
#include "client/platform/bindings.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#define SAVE_GAP_US                                                                        \
    (300 * US_PER_MS) /* a slider changes on every frame, and each save waits for the disk \
                       */

typedef enum { ROW_SAVED, ROW_ON_TRIAL, ROW_UNSAVED } RowState;

struct Preferences {
    Hub *hub;
    Settings *settings;
    RowState rows[SETTINGS_MAX_ROWS];
    bool has_unsaved;
    int64_t saved_us;
};

static void save(Preferences *preferences)
{
    bool ok = true;
    Error error;
    for (size_t i = 0; i < setting_row_count; i++) {
        if (preferences->rows[i] != ROW_UNSAVED) continue;
        ok = ok && settings_save(preferences->settings, setting_rows[i].key, &error);
        preferences->rows[i] = ROW_SAVED;
    }
    preferences->has_unsaved = false;
    if (ok) return;
    error_prefix(&error, "the setting holds until you quit, but was not saved");
    HUB_POST(preferences->hub, NEWS_NOTICE, .error = error);
}

static bool is_usable(const GameSettings *game, const SettingRow *changed, Error *err)
{
    ServerAddress address;
    if (text_equal(changed->key, "net.server") && game->server[0])
        return address_resolve(game->server, &address, err);
    return bindings_check(game, err);
}

static void change(Preferences *preferences, const Event *request)
{
    Settings changed = *preferences->settings;
    Error error;
    const SettingRow *row = setting_find(request->setting.key, &error);
    if (!row || !settings_set(&changed, row->key, request->text, &error) ||
        !is_usable(&changed.game, row, &error)) {
        HUB_POST(preferences->hub, NEWS_NOTICE, .error = error);
        return;
    }
    *preferences->settings = changed;
    preferences->rows[row - setting_rows] = request->setting.trial ? ROW_ON_TRIAL : ROW_UNSAVED;
    preferences->has_unsaved |= !request->setting.trial;
    HUB_POST(preferences->hub, NEWS_SETTING_CHANGED, .setting = request->setting);
}

static void handle(void *context, const Event *event)
{
    Preferences *preferences = context;
    if (event->type == REQUEST_SET_SETTING) change(preferences, event);
    if (event->type != REQUEST_SAVE_TRIALS) return;
    for (size_t i = 0; i < setting_row_count; i++)
        if (preferences->rows[i] == ROW_ON_TRIAL) preferences->rows[i] = ROW_UNSAVED;
    preferences->has_unsaved = true;
}

void preferences_update(Preferences *preferences, int64_t now_us)
{
    if (!preferences->has_unsaved || now_us - preferences->saved_us < SAVE_GAP_US) return;
    preferences->saved_us = now_us;
    save(preferences);
}

Preferences *preferences_new(Hub *hub, Settings *settings)
{
    Preferences *preferences = NEW(Preferences);
    preferences->hub = hub;
    preferences->settings = settings;
    hub_subscribe(hub, handle, preferences);
    return preferences;
}

void preferences_free(Preferences *preferences)
{
    if (!preferences) return;
    save(preferences);
    free(preferences);
}
