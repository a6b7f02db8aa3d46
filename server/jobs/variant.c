#include "server/jobs/variant.h"

#include "common/analysis/analysis.h"
#include "common/analysis/presets.h"
#include "common/base/text.h"

bool variant_may_set(const SettingRow *row)
{
    bool shapes_analysis = row->group == SETTINGS_ANALYSIS || row->group == SETTINGS_TRACKER;
    return shapes_analysis && !text_starts_with(row->key, "analysis.");
}

static void add_word(Hash *hash, const char *word)
{
    hash_add(hash, word, strlen(word) + 1);
}

Variant variant_make(const Settings *chosen, const TimelineFormat *format)
{
    Settings *settings = memory_copy(chosen, sizeof *settings);
    presets_apply(settings, NULL);
    settings_set(settings, "preset", "default", NULL);
    Variant variant = {.analysis = settings->analysis, .tracker = settings->tracker};
    text_copy(variant.format, sizeof variant.format, format->needs_detail ? format->name : "json");
    Hash *hash = hash_new();
    add_word(hash, analysis_revision());
    add_word(hash, variant.format);
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        if (!variant_may_set(row)) continue;
        char *value = settings_get(settings, row);
        add_word(hash, value);
        free(value);
    }
    hash_finish(hash, variant.key);
    hash_free(hash);
    free(settings);
    return variant;
}

void variant_to_settings(const Variant *variant, Settings *out)
{
    settings_defaults(out);
    out->analysis = variant->analysis;
    out->tracker = variant->tracker;
}
