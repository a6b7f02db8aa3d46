/* metrics.h: counts requests for GET /metrics. Any thread. */
#pragma once

#include <stdint.h>

typedef struct Metrics Metrics;

Metrics *metrics_new(void);
void metrics_free(Metrics *metrics);
/* `route` is static, and one of few. */
void metrics_count_request(Metrics *metrics, const char *route, int status, int64_t duration_us);
