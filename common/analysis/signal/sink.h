/* sink.h: where a stage of the analysis sends what it makes. */
#pragma once

#include <stddef.h>

/* Borrows the values for the call. */
typedef void SampleSink(void *context, const float *samples, size_t count);
