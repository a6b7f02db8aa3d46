/* task.h: slow work, kept off the frame thread. */
#pragma once

#include <pthread.h>

#include "client/hub/hub.h"
#include "common/base/cancel.h"

typedef struct Task Task;

typedef struct {
    void (*work)(void *context, const Cancel *cancel); /* on a thread of its own */
    /* Then on the frame thread, always, so it is the place to free the context. Once cancelled, whoever
     * started the task may be gone. The task is freed after it. */
    void (*finish)(void *context, bool cancelled);
    void *context;
} TaskOpts;

/* These two are for the frame thread. Cancelling does not wait; it accepts NULL and clears the pointer. */
Task *task_start(Hub *hub, const TaskOpts *opts);
void task_cancel(Task **task);

/* Ends the program when no thread can be had, as when memory is out. */
pthread_t thread_start(void *(*function)(void *), void *argument);
