#include "client/hub/task.h"

struct Task {
    Hub *hub;
    TaskOpts opts;
    Cancel cancel;
    pthread_t thread;
};

static void finish(void *context)
{
    Task *task = context;
    pthread_join(task->thread, NULL);
    task->opts.finish(task->opts.context, cancel_requested(&task->cancel));
    free(task);
}

static void *work(void *context)
{
    Task *task = context;
    task->opts.work(task->opts.context, &task->cancel);
    hub_call(task->hub, finish, task);
    return NULL;
}

Task *task_start(Hub *hub, const TaskOpts *opts)
{
    Task *task = NEW(Task);
    task->hub = hub;
    task->opts = *opts;
    hub_expect_call(hub);
    task->thread = thread_start(work, task);
    return task;
}

void task_cancel(Task **task)
{
    if (*task) cancel_request(&(*task)->cancel);
    *task = NULL;
}

pthread_t thread_start(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    memory_require(pthread_create(&thread, NULL, function, argument) == 0 ? &thread : NULL);
    return thread;
}
