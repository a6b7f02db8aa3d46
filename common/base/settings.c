#include "common/base/settings.h"

#include <stdio.h>

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/text.h"

void *settings_group(const Settings *settings, SettingGroup group)
{
    const void *groups[] = {
        [SETTINGS_ANALYSIS] = &settings->analysis, [SETTINGS_TRACKER] = &settings->tracker,
        [SETTINGS_LEVEL] = &settings->level,       [SETTINGS_SERVER] = &settings->server,
        [SETTINGS_SOURCES] = &settings->sources,   [SETTINGS_VIDEO] = &settings->video,
        [SETTINGS_GAME] = &settings->game,         [SETTINGS_LOG] = &settings->log,
    };
    return (void *)groups[group];
}

void settings_defaults(Settings *settings)
{
    memset(settings, 0, sizeof *settings);
    for (SettingGroup group = 0; group <= SETTINGS_LOG; group++)
        setting_group_defaults(group, settings_group(settings, group));
}

bool settings_set(Settings *settings, const char *key, const char *value, Error *err)
{
    const SettingRow *row = setting_find(key, err);
    if (!row || !setting_parse(row, settings_group(settings, row->group), value, err)) return false;
    settings->given[row - setting_rows] = true;
    return true;
}

bool settings_suggest(Settings *settings, const char *key, const char *value, Error *err)
{
    const SettingRow *row = setting_find(key, err);
    if (!row) return false;
    return settings->given[row - setting_rows] ||
           setting_parse(row, settings_group(settings, row->group), value, err);
}

bool settings_assign(Settings *settings, const char *assignment, Error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) return error_set(err, ERROR_INVALID, "expected KEY=VALUE, with an equals sign");
    char *key = text_format("%.*s", (int)(equals - assignment), assignment);
    bool ok = settings_set(settings, key, equals + 1, err);
    free(key);
    return ok;
}

char *settings_get(const Settings *settings, const SettingRow *row)
{
    return setting_format(row, settings_group(settings, row->group));
}

static bool read_variables(Settings *settings, Error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < setting_row_count; i++) {
        char *name = setting_variable_name(&setting_rows[i]);
        /* Compose passes variables that the operator left unset as empty ones. */
        const char *value = getenv(name);
        ok = !value || !*value || settings_set(settings, setting_rows[i].key, value, err);
        if (!ok) error_prefix(err, "%s", name);
        free(name);
    }
    return ok;
}

static bool read_file(Settings *settings, Error *err)
{
    size_t size = 0;
    char *text = files_read(settings->path, SETTINGS_LARGEST_FILE, &size, err);
    bool ok = text && settings_parse(settings, text, size, settings->path, err);
    free(text);
    return ok;
}

bool settings_load(Settings *settings, const char *path, const char *name, Error *err)
{
    settings_defaults(settings);
    char *chosen = path ? text_duplicate(path) : files_user_path(FOLDER_CONFIG, name);
    snprintf(settings->path, sizeof settings->path, "%s", chosen);
    free(chosen);
    if ((path || files_exists(settings->path)) && !read_file(settings, err)) return false;
    return read_variables(settings, err);
}

void settings_configure_log(const Settings *settings)
{
    log_configure((LogLevel)settings->log.level, settings->log.format != 0);
}
