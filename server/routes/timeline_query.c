/* Reads the parameters that the timeline and events calls share. */
#include "server/routes/routes.h"

#include "common/base/text.h"
#include "common/pipeline/identity.h"

static bool assign(Settings *settings, const char *assignment, Error *err)
{
    char *key = text_format("%.*s", (int)strcspn(assignment, "="), assignment);
    const SettingRow *row = setting_find(key, err);
    free(key);
    if (row && !analysis_is_shaped_by(row))
        return error_set(err, ERROR_INVALID, "a request cannot set %s; /v1/settings lists what it can",
                         row->key);
    return row && settings_assign(settings, assignment, err);
}

static bool choose_variant(const Call *call, const TimelineFormat *format, Variant *out, Error *err)
{
    const char *detector = request_parameter(call->request, "detector");
    const char *preset = request_parameter(call->request, "preset");
    ArgumentList assignments = request_parameters(call->request, "set");
    *out = call->api->default_variant;
    if (!detector && !preset && !assignments.count && !format->needs_detail) return true;
    AnalysisConfig chosen;
    Settings *settings = analysis_config_init(&chosen);
    settings_copy_group(settings, &call->api->settings->table, SETTINGS_ANALYSIS);
    bool ok = (!detector || settings_set(settings, "detector", detector, err)) &&
              (!preset || settings_set(settings, "preset", preset, err));
    LIST_EACH(assignment, &assignments) ok = ok && assign(settings, *assignment, err);
    if (ok) *out = variant_make(settings, format);
    LIST_RELEASE(&assignments);
    return ok;
}

bool timeline_query_read(const Call *call, TimelineQuery *out, Error *err)
{
    const char *format = request_parameter(call->request, "format");
    out->format = timeline_format_find(format ? format : "json", err);
    out->wait_s = ANALYSIS_WAIT_S;
    return out->format && choose_variant(call, out->format, &out->variant, err) &&
           call_requester(call, &out->requester, err) &&
           request_number(call->request, "wait", 0, LONGEST_WAIT_S, &out->wait_s, err);
}
