#include "client/app/frame_log.h"

#include "common/base/clock.h"

void frame_log_event(FILE *log, const Event *event)
{
    static const char *const steps[EVENT_TYPE_COUNT] = {
        [REQUEST_LOAD_SONG] = "load", [REQUEST_LOAD_FILE] = "load", [REQUEST_QUEUE_PLAY] = "next",
        [NEWS_SONG_READY] = "ready",  [REQUEST_RUN] = "run",        [REQUEST_RESTART] = "restart"};
    if (log && steps[event->type]) fprintf(log, "%s %lld\n", steps[event->type], (long long)clock_now_us());
}

void frame_log_frame(FILE *log, const GameView *view, int64_t engine_cpu_us, int64_t draw_cpu_us)
{
    if (!log) return;
    const RunView *run = &view->run;
    if (view->music_zero_us) fprintf(log, "zero %lld\n", (long long)view->music_zero_us);
    fprintf(log, "frame %lld %d %.1f %lld %lld\n", (long long)clock_now_us(), run->phase, run->song_ms,
            (long long)engine_cpu_us, (long long)draw_cpu_us);
}
