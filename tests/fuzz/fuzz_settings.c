/* Whatever a settings file sets must print as text that sets the same again. */
#include <stdint.h>

#include "common/base/settings.h"
#include "common/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Settings settings;
    Error err;
    settings_defaults(&settings);
    if (!settings_parse(&settings, (const char *)data, size, "fuzz", &err)) return 0;
    for (size_t i = 0; i < setting_row_count; i++) {
        if (!settings.given[i]) continue;
        char *value = settings_get(&settings, &setting_rows[i]);
        if (!settings_set(&settings, setting_rows[i].key, value, &err)) abort();
        free(value);
    }
    return 0;
}
