#include "server/jobs/variant.h"

#include "common/analysis/analysis.h"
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

Variant variant_make(const Settings *settings, const TimelineFormat *format)
{
    Variant variant = {.analysis = settings->analysis, .tracker = settings->tracker};
    memcpy(variant.given, settings->given, sizeof variant.given);
    text_copy(variant.format, sizeof variant.format, format->needs_detail ? format->name : "json");
    Hash *hash = hash_new();
    add_word(hash, analysis_revision());
    add_word(hash, variant.format);
    for (size_t i = 0; i < setting_row_count; i++) {
        if (!variant_may_set(&setting_rows[i])) continue;
        char *value = settings_get(settings, &setting_rows[i]);
        add_word(hash, value);
        free(value);
        /* A preset changes only what was not given, so then it matters how a value came about. */
        if (settings->analysis.preset != 0 && settings->given[i]) add_word(hash, "given");
    }
    hash_finish(hash, variant.key);
    hash_free(hash);
    return variant;
}

void variant_to_settings(const Variant *variant, Settings *out)
{
    settings_defaults(out);
    out->analysis = variant->analysis;
    out->tracker = variant->tracker;
    memcpy(out->given, variant->given, sizeof out->given);
}
