/* body.h: requests whose whole body is read into memory before their handler runs. Any thread. */
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "common/base/list.h"

typedef struct Body Body;

/* Those that are arriving or being handled, of which each token has a share. */
typedef struct {
    pthread_mutex_t lock;
    LIST(const Body *) open;
} Bodies;
