/* list_query.h: reads the parameters of the catalogue's lists. The queries borrow the request's texts. */
#pragma once

#include "server/routes/routes.h"

/* `near` is room for what `like` names. */
bool list_query_read_tracks(const Call *call, TrackQuery *out, TrackSummary *near, Error *err);
bool list_query_read_groups(const Call *call, GroupKind kind, GroupQuery *out, Error *err);
