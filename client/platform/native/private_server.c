#include "client/platform/private_server.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "client/platform/native/folders.h"
#include "common/base/files.h"
#include "common/base/lines.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "common/base/threads.h"

enum { LINE_SIZE = 2048 };

struct PrivateServer {
    Hub *hub;
    PrivateServerOpts opts;
    pthread_t watcher;
    bool is_left;
    TextList arguments, variables;
    int leave_fd;
    Lines output, errors;
    char address[LINE_SIZE], last_error[LINE_SIZE]; /* the latest line of each */
    bool announced;
    Error error;
};

static void add_library(TextList *arguments, char *folder)
{
    if (!folder) return;
    LIST_PUSH(arguments, text_duplicate("--library"));
    LIST_PUSH(arguments, folder);
}

static TextList make_arguments(const PrivateServerOpts *opts)
{
    TextList arguments = {0};
    LIST_PUSH(&arguments, folders_daemon_program());
    /* The player may also host a public server,
     * whose name and certificate are in the daemon's settings file. */
    const char *const fixed[] = {"serve",
                                 "--private",
                                 "--listen=127.0.0.1:0",
                                 "--set=public_url=",
                                 "--set=tls.enabled=true",
                                 "--set=tls.cert=",
                                 "--set=tls.key=",
                                 "--set=tls.pin=always",
                                 "--data"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) LIST_PUSH(&arguments, text_duplicate(fixed[i]));
    LIST_PUSH(&arguments, files_user_path(FOLDER_DATA, "private-server"));
    LIST_EACH(folder, opts->folders) add_library(&arguments, text_duplicate(*folder));
    if (opts->with_demo_songs) add_library(&arguments, folders_demo_songs());
    LIST_PUSH(&arguments, NULL);
    return arguments;
}

/* Settings travel as variables, since some are secrets and arguments show in the process list. */
static TextList make_variables(const GameConfig *settings)
{
    TextList variables = {0};
    for (size_t i = 0; i < setting_row_count; i++) {
        if (setting_rows[i].group != SETTINGS_SOURCES || !settings->table.given[i]) continue;
        char *name = setting_variable_name(&setting_rows[i]);
        char *value = settings_get(&settings->table, &setting_rows[i]);
        LIST_PUSH(&variables, text_format("%s=%s", name, value));
        free(value);
        free(name);
    }
    LIST_PUSH(&variables, NULL);
    return variables;
}

static bool keep_line(void *to, const char *line, Error *err)
{
    (void)err;
    text_copy(to, LINE_SIZE, line);
    return true;
}

/* False at the end of the stream. */
static bool read_lines(int fd, Lines *lines)
{
    char bytes[LINE_SIZE];
    ssize_t size = read(fd, bytes, sizeof bytes);
    return size > 0 && lines_add(lines, bytes, (size_t)size, NULL);
}

static void announce(void *context)
{
    PrivateServer *server = context;
    if (!server->is_left && server->address[0])
        server->opts.on_address(server->opts.context, server->address);
}

/* Returns when the daemon ends (true) or the game leaves it (false). */
static bool watch(PrivateServer *server, const Process *process)
{
    enum { LEAVE, OUTPUT, ERRORS };
    struct pollfd watched[] = {[LEAVE] = {.fd = server->leave_fd, .events = POLLIN},
                               [OUTPUT] = {.fd = process->output_fd, .events = POLLIN},
                               [ERRORS] = {.fd = process->errors_fd, .events = POLLIN}};
    for (;;) {
        if (poll(watched, COUNT_OF(watched), -1) <= 0) continue;
        if (watched[LEAVE].revents) return false;
        if (watched[OUTPUT].revents &&
            (!read_lines(process->output_fd, &server->output) || server->address[0])) {
            watched[OUTPUT].fd = -1;
            server->announced = true;
            hub_call(server->hub, announce, server);
        }
        if (!watched[ERRORS].revents) continue;
        if (!read_lines(process->errors_fd, &server->errors)) return true;
        log_debug("private server: %s", server->last_error);
    }
}

static void finish(void *context)
{
    PrivateServer *server = context;
    pthread_join(server->watcher, NULL);
    error_fill(&server->error, ERROR_UNAVAILABLE, "the game's own server is not running: %s",
               server->error.msg);
    if (!server->is_left) server->opts.on_ended(server->opts.context, &server->error);
    text_list_release(&server->arguments);
    text_list_release(&server->variables);
    LIST_RELEASE(&server->output.unfinished);
    LIST_RELEASE(&server->errors.unfinished);
    close(server->leave_fd);
    free(server);
}

static void *run(void *context)
{
    PrivateServer *server = context;
    Process process;
    ProcessOpts opts = {.argv = (const char *const *)server->arguments.items,
                        .variables = (const char *const *)server->variables.items,
                        .input = STREAM_PIPE,
                        .output = STREAM_PIPE,
                        .errors = STREAM_PIPE};
    if (process_start(&process, &opts, &server->error) && watch(server, &process)) {
        error_fill(&server->error, ERROR_UNAVAILABLE, "%s",
                   server->last_error[0] ? server->last_error : "it ended");
    } else {
        process.pid = 0; /* another game may still need it, so it is not waited for */
    }
    process_wait(&process);
    if (!server->announced) hub_call(server->hub, announce, server);
    hub_call(server->hub, finish, server);
    return NULL;
}

PrivateServer *private_server_start(Hub *hub, const PrivateServerOpts *opts)
{
    PrivateServer *server = NEW(PrivateServer);
    server->hub = hub;
    server->opts = *opts;
    server->output = (Lines){LINE_SIZE, keep_line, .context = server->address};
    server->errors = (Lines){LINE_SIZE, keep_line, .context = server->last_error};
    server->arguments = make_arguments(opts);
    server->variables = make_variables(opts->settings);
    server->leave_fd = eventfd(0, EFD_CLOEXEC);
    hub_expect_call(hub); /* announce */
    hub_expect_call(hub); /* finish */
    server->watcher = thread_start(run, server);
    return server;
}

void private_server_leave(PrivateServer **server)
{
    if (!*server) return;
    (*server)->is_left = true;
    eventfd_write((*server)->leave_fd, 1);
    *server = NULL;
}
