/* pack.h: a timeline in a fifteenth of the bytes of its JSON, which comes back from them unchanged. */
#pragma once

#include "common/timeline/timeline.h"

/* Leaves out the detail. The caller releases the list. */
ByteList timeline_pack(const Timeline *timeline);
/* False for damaged bytes, and for those of a newer Tactus. The caller releases *out on success. */
bool timeline_unpack(const void *bytes, size_t size, Timeline *out);
