/* settings.h: every setting of both programs, as one table over one plain struct that may be copied.
 * The rows are in settings/GROUP.def. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/base/error.h"
#include "common/base/settings/analysis.h"
#include "common/base/settings/game.h"
#include "common/base/settings/level.h"
#include "common/base/settings/log.h"
#include "common/base/settings/server.h"
#include "common/base/settings/sources.h"
#include "common/base/settings/tracker.h"
#include "common/base/settings/video.h"
#include "common/base/settings_table.h"

#define SETTINGS_LARGEST_FILE (1 << 20)

typedef struct Settings {
    AnalysisSettings analysis;
    TrackerSettings tracker;
    LevelSettings level;
    ServerSettings server;
    SourcesSettings sources;
    VideoSettings video;
    GameSettings game;
    LogSettings log;
    bool given[SETTINGS_MAX_ROWS]; /* by row: chosen by the user, so presets leave it alone */
    char path[4096];               /* the settings file, whether or not it exists yet */
} Settings;

void settings_defaults(Settings *settings);
/* The defaults, then the file, then TACTUS_* variables. The file is `path`, which must exist, or if
 * that is NULL, `name` in the user's settings folder, which need not. */
bool settings_load(Settings *settings, const char *path, const char *name, Error *err);
void settings_configure_log(const Settings *settings);

/* Every way of changing a setting ends here, so all get the same checks. Keys ignore letter case. An
 * unknown key or a bad value is ERROR_INVALID and changes nothing. */
bool settings_set(Settings *settings, const char *key, const char *value, Error *err);
/* From "key=value". */
bool settings_assign(Settings *settings, const char *assignment, Error *err);
/* As settings_set, unless the user has chosen a value. */
bool settings_suggest(Settings *settings, const char *key, const char *value, Error *err);

/* The struct of the row's group, for the functions of settings_table.h. */
void *settings_group(const Settings *settings, SettingGroup group);
/* The value as settings_set takes it. The caller frees it. */
char *settings_get(const Settings *settings, const SettingRow *row);

/* Reads the text of a settings file; messages start with `name` and the line. */
bool settings_parse(Settings *settings, const char *text, size_t size, const char *name, Error *err);
/* Writes one setting's present value to settings->path, keeping the file's other lines and comments. */
bool settings_save(const Settings *settings, const char *key, Error *err);
