/* GET /metrics, in Prometheus's text format. */
#include "server/routes/routes.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/base/version.h"

static const double bucket_ends_s[] = {0.001, 0.005, 0.02, 0.1, 0.5, 2, 10, 60};

typedef struct {
    const char *route;
    int status;
    int64_t count;
} RequestCount;

struct Metrics {
    pthread_mutex_t lock;
    LIST(RequestCount) requests;
    int64_t buckets[COUNT_OF(bucket_ends_s)], count, total_us;
    int64_t started_us;
};

Metrics *metrics_new(void)
{
    Metrics *metrics = NEW(Metrics);
    metrics->started_us = clock_wall_us();
    pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void metrics_free(Metrics *metrics)
{
    LIST_RELEASE(&metrics->requests);
    free(metrics);
}

static RequestCount *counter_for(Metrics *metrics, const char *route, int status)
{
    LIST_EACH(counter, &metrics->requests)
        if (counter->status == status && text_equal(counter->route, route)) return counter;
    LIST_PUSH(&metrics->requests, (RequestCount){route, status, 0});
    return &LIST_LAST(&metrics->requests);
}

void metrics_count_request(Metrics *metrics, const char *route, int status, int64_t duration_us)
{
    pthread_mutex_lock(&metrics->lock);
    counter_for(metrics, route, status)->count++;
    for (size_t i = 0; i < COUNT_OF(bucket_ends_s); i++)
        metrics->buckets[i] += (double)duration_us <= bucket_ends_s[i] * US_PER_SECOND;
    metrics->count++;
    metrics->total_us += duration_us;
    pthread_mutex_unlock(&metrics->lock);
}

static void print_heading(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s.\n# TYPE %s %s\n", name, help, name, type);
}

static void print_value(FILE *out, const char *name, int64_t value, const char *help)
{
    print_heading(out, name, text_ends_with(name, "_total") ? "counter" : "gauge", help);
    fprintf(out, "%s %" PRId64 "\n", name, value);
}

static void print_requests(FILE *out, Metrics *metrics)
{
    pthread_mutex_lock(&metrics->lock);
    print_heading(out, "tactus_requests_total", "counter", "Requests answered");
    LIST_EACH(counter, &metrics->requests)
        fprintf(out, "tactus_requests_total{route=\"%s\",status=\"%d\"} %" PRId64 "\n", counter->route,
                counter->status, counter->count);
    print_heading(out, "tactus_request_seconds", "histogram", "Time until a reply began");
    for (size_t i = 0; i < COUNT_OF(bucket_ends_s); i++)
        fprintf(out, "tactus_request_seconds_bucket{le=\"%g\"} %" PRId64 "\n", bucket_ends_s[i],
                metrics->buckets[i]);
    fprintf(out, "tactus_request_seconds_bucket{le=\"+Inf\"} %" PRId64 "\n", metrics->count);
    fprintf(out, "tactus_request_seconds_sum %.6f\n", (double)metrics->total_us / US_PER_SECOND);
    fprintf(out, "tactus_request_seconds_count %" PRId64 "\n", metrics->count);
    pthread_mutex_unlock(&metrics->lock);
}

static void print_work(FILE *out, Api *api)
{
    JobCounts jobs = jobs_counts(api->jobs);
    print_value(out, "tactus_downloads_total", jobs.downloads, "Downloads started");
    print_value(out, "tactus_downloads_failed_total", jobs.failed_downloads, "Downloads that failed");
    print_value(out, "tactus_downloaded_bytes_total", jobs.downloaded_bytes, "Bytes fetched from sources");
    print_value(out, "tactus_analyses_total", jobs.analyses, "Analyses that ran to their end or failed");
    print_value(out, "tactus_analyses_reused_total", jobs.reused_analyses,
                "New files whose recording had its timeline already");
    print_value(out, "tactus_analyses_failed_total", jobs.failed_analyses, "Analyses that failed");
    print_value(out, "tactus_opus_encodings_total", jobs.encodings, "Opus copies that were begun");
    print_value(out, "tactus_jobs", jobs.jobs, "Songs waiting or in work");
    print_value(out, "tactus_jobs_waiting", jobs.waiting_jobs, "Songs waiting for their turn");
    print_value(out, "tactus_workers", jobs.workers, "Analyses in progress");
}

static void print_holdings(FILE *out, Api *api)
{
    StoreUsage usage;
    Error ignored;
    print_value(out, "tactus_store_healthy", !store_trouble(api->store), "1 while the health call says ok");
    if (store_usage(api->store, &usage, &ignored)) {
        print_value(out, "tactus_cached_tracks", usage.cached_tracks, "Fetched songs in the store");
        print_value(out, "tactus_cached_bytes", usage.cached_bytes, "Their size, with timelines and covers");
        print_value(out, "tactus_uploads", usage.uploads, "Uploads in the store");
        print_value(out, "tactus_upload_bytes", usage.upload_bytes, "Their size, with timelines and covers");
    }
    print_value(out, "tactus_memory_cache_bytes", reply_cache_bytes(api->replies),
                "Replies in memory, cached or being sent");
    print_value(out, "tactus_library_tracks", sources_library_state(api->sources).tracks,
                "Songs in the library");
}

static int64_t count_entries(const char *path)
{
    int64_t count = 0;
    DIR *folder = opendir(path);
    if (!folder) return 0;
    for (const struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static int64_t resident_bytes(void)
{
    char *sizes = files_read("/proc/self/statm", 4096, NULL, NULL);
    int64_t pages = sizes ? strtoll(sizes + strcspn(sizes, " "), NULL, 10) : 0;
    free(sizes);
    return pages * sysconf(_SC_PAGESIZE);
}

static void print_process(FILE *out, const Metrics *metrics)
{
    print_heading(out, "tactus_build_info", "gauge", "The version");
    fputs("tactus_build_info{version=\"" TACTUS_VERSION "\"} 1\n", out);
    print_value(out, "process_start_time_seconds", metrics->started_us / US_PER_SECOND,
                "Start time since 1970");
    print_value(out, "process_resident_memory_bytes", resident_bytes(), "Resident memory");
    print_value(out, "process_open_fds", count_entries("/proc/self/fd"), "Open descriptors");
    print_value(out, "process_threads", count_entries("/proc/self/job"), "Threads");
}

bool route_metrics(const Call *call, Error *err)
{
    (void)err;
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_require(open_memstream(&text, &size));
    print_requests(out, call->api->metrics);
    print_work(out, call->api);
    print_holdings(out, call->api);
    print_process(out, call->api->metrics);
    fclose(out);
    reply_string(call->request, 200, text, "text/plain; version=0.0.4; charset=utf-8");
    return true;
}
