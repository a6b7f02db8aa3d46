/* tactusd settings: the settings table, for people and for docs/settings.md. */
#include <stdio.h>

#include "common/base/options.h"
#include "common/base/text.h"
#include "server/commands/commands.h"

static const char *const group_titles[] = {
    [SETTINGS_ANALYSIS] = "Analysis",
    [SETTINGS_TRACKER] = "Beat tracker",
    [SETTINGS_LEVEL] = "Levels and rules",
    [SETTINGS_SERVER] = "Daemon",
    [SETTINGS_SOURCES] = "Sources",
    [SETTINGS_VIDEO] = "Picture",
    [SETTINGS_GAME] = "Game",
    [SETTINGS_LOG] = "Logs",
};

static void print_allowed(const SettingRow *row)
{
    switch (row->kind) {
    case SETTING_KIND_INT:
    case SETTING_KIND_REAL: printf("%.10g to %.10g", row->min, row->max); break;
    case SETTING_KIND_BOOL: fputs("true, false", stdout); break;
    case SETTING_KIND_TEXT:
    case SETTING_KIND_SECRET: fputs("text", stdout); break;
    case SETTING_KIND_CHOICE:
        for (const char *c = row->text; *c; c++) printf(*c == '|' ? ", " : "%c", *c);
        break;
    }
}

static void print_as_file(const SettingRow *row, const char *value, bool first_of_group)
{
    if (first_of_group) printf("# ---- %s\n\n", group_titles[row->group]);
    printf("# %s (", row->help);
    print_allowed(row);
    if (row->kind == SETTING_KIND_SECRET && *value)
        printf(")\n# %s is set, and secret\n\n", row->key);
    else
        printf(")\n%s = %s\n\n", row->key, value);
}

static void print_cell(const char *text)
{
    for (const char *c = text; *c; c++) printf(*c == '|' ? "\\%c" : "%c", *c);
}

static void print_as_markdown(const SettingRow *row, const char *value, bool first_of_group)
{
    if (first_of_group)
        printf("\n## %s\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
               group_titles[row->group]);
    printf("| `%s` | %s", row->key, *value ? "`" : "");
    print_cell(value);
    printf("%s | ", *value ? "`" : "");
    print_allowed(row);
    fputs(" | ", stdout);
    print_cell(row->help);
    fputs(" |\n", stdout);
}

int command_settings(int argc, char **argv)
{
    static Settings settings;
    bool markdown = false;
    Error err = {0};
    CommandLine command = {
        .usage = "tactusd settings [OPTION]...",
        .about = "Prints every setting with its meaning and present value, as a settings file.",
        .options =
            (Option[]){{"markdown", NULL, "Print the defaults as Markdown tables", .flag = &markdown}, {0}},
        .settings = &settings,
        .settings_name = DAEMON_SETTINGS_NAME,
    };
    if (!options_parse(argc, argv, &command, &err)) return error_report(&err);
    if (markdown) settings_defaults(&settings);
    for (size_t i = 0; i < setting_row_count; i++) {
        const SettingRow *row = &setting_rows[i];
        char *value = settings_get(&settings, row);
        (markdown ? print_as_markdown : print_as_file)(row, value, i == 0 || row[-1].group != row->group);
        free(value);
    }
    return 0;
}
