#include "client/app/preferences.h"

#include "client/input/bindings.h"
#include "client/platform/server_address.h"
#include "client/platform/storage.h"
#include "client/platform/work.h"
#include "common/base/clock.h"
#include "common/base/text.h"

#define SAVE_GAP_US (300 * US_PER_MS) /* a slider changes on every frame */

typedef enum { ROW_SAVED, ROW_ON_TRIAL, ROW_UNSAVED } RowState;

typedef struct {
    GameConfig settings;
    bool wanted[SETTINGS_MAX_ROWS];
} SaveRequest;

struct Preferences {
    Hub *hub;
    GameConfig *settings;
    RowState rows[SETTINGS_MAX_ROWS];
    bool has_unsaved;
    int64_t saved_us;
    Work *saving; /* or NULL */
};

static bool save(const WorkInput *input, ByteList *output, Error *err)
{
    (void)output;
    const SaveRequest *request = input->request;
    const GameConfig *settings = &request->settings;
    for (size_t i = 0; i < setting_row_count; i++)
        while (request->wanted[i] &&
               !settings_save(&settings->table, setting_rows[i].key, settings->path, err))
            if (err->code != ERROR_NO_SPACE || !storage_make_room(ROOM_FOR_SCORES)) return false;
    return true;
}

static void finish_saving(void *context, ByteList *output, Error *failure)
{
    (void)output;
    Preferences *preferences = context;
    preferences->saving = NULL;
    if (!failure) return;
    error_prefix(failure, "the setting holds until you quit, but was not saved");
    HUB_POST(preferences->hub, NEWS_NOTICE, .error = *failure);
}

/* One save runs at a time, since each rewrites the whole file. */
static void save_if_needed(Preferences *preferences)
{
    if (!preferences->has_unsaved || preferences->saving) return;
    SaveRequest request = {.settings = *preferences->settings};
    for (size_t i = 0; i < setting_row_count; i++) {
        request.wanted[i] = preferences->rows[i] == ROW_UNSAVED;
        if (request.wanted[i]) preferences->rows[i] = ROW_SAVED;
    }
    preferences->has_unsaved = false;
    preferences->saving =
        work_start(preferences->hub, &(WorkOpts){save, &request, sizeof request, .on_done = finish_saving,
                                                 .context = preferences});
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
    GameConfig changed = *preferences->settings;
    Error error;
    const SettingRow *row = setting_find(request->setting.key, &error);
    if (!row || !settings_set(&changed.table, row->key, request->text, &error) ||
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
    save_if_needed(preferences);
}

Preferences *preferences_new(Hub *hub, GameConfig *settings)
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
    hub_unsubscribe(preferences->hub, preferences);
    for (save_if_needed(preferences); preferences->saving; save_if_needed(preferences)) {
        hub_wait(preferences->hub, US_PER_SECOND);
        hub_dispatch(preferences->hub);
    }
    free(preferences);
}
