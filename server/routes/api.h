/* api.h: the REST API, and the sources, store and jobs behind it. */
#pragma once

#include "server/http/certificate.h"
#include "server/http/server.h"
#include "server/routes/callers.h"
#include "server/track/source.h"

typedef struct Api Api;

/* Borrows its arguments. */
Api *api_open(const DaemonConfig *settings, const char *folder, const char *public_url,
              const ArgumentList *libraries, Callers *callers, Error *err);
/* About once a second, from one thread. */
void api_upkeep(Api *api);
/* The pin that the address has, or "". */
void api_set_pin(Api *api, const char *pin);
/* Ends the work that only a revoked token wanted. */
void api_revoke(Api *api, int64_t token_id);
/* Makes every request that is waiting give up. Accepts NULL. */
void api_interrupt(Api *api);
/* Once no request is left. Accepts NULL. */
void api_close(Api *api);

/* For HttpOpts, with the Api as context. */
void api_handle(void *context, Request *request);
void api_ended(void *context, const RequestSummary *summary);
