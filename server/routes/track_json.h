/* track_json.h: a track's JSON for long lists, where building jansson's tree would take most of the time. */
#pragma once

#include "common/base/json_writer.h"
#include "server/catalogue/query.h"

void json_write_track(JsonWriter *json, const ListedTrack *listed);
