/* A real daemon is sent each input as a replay, or if it starts like JSON, as a name and as a beat fix. It
 * has a board for each seed's level. It must answer every time, never with a failure of its own, and serve
 * each replay that it took in a form that plays to the same score. */
#include <curl/curl.h>
#include <jansson.h>

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/level/course.h"
#include "common/level/level_json.h"
#include "common/sim/replay.h"
#include "server/commands/daemon.h"
#include "server/folder/folder.h"
#include "server/store/boards.h"

#define TRACK "/v1/tracks/audius-fuzz"

static char folder[] = "/tmp/tactus-fuzz-XXXXXX";
static Daemon *server;
static CURL *client;
static char *base_url;

static void require(bool holds)
{
    if (!holds) abort();
}

static void add_board(Store *store, const char *seed_path)
{
    size_t size = 0;
    char *seed = files_read(seed_path, MEGABYTE, &size, NULL);
    Level level;
    Sim *sim = seed ? replay_load(seed, size, &level, NULL) : NULL;
    require(sim);
    BoardSong song = {.recording = "0"};
    Board board = {.recording = "0", .mode = level.mode, .difficulty = level.difficulty};
    course_identify(&level, board.course);
    char *json = level_to_json(&level);
    require(track_init(&song.track, SOURCE_AUDIUS, "fuzz") &&
            store_add_board(store, &song, &board, json, &(Error){0}));
    free(json);
    sim_free(sim);
    level_release(&level);
    free(seed);
}

static void stop(void)
{
    daemon_stop(server);
    files_remove_tree(folder, NULL);
}

static void start(void)
{
    static DaemonConfig settings;
    static const char *const assignments[] = {"listen=127.0.0.1:0", "tls.enabled=false", "sources=upload"};
    static ArgumentList libraries;
    Error err;
    daemon_config_init(&settings);
    for (size_t i = 0; i < COUNT_OF(assignments); i++)
        require(settings_assign(&settings.table, assignments[i], &err));
    log_configure(LOG_LEVEL_ERROR, false);
    server = mkdtemp(folder) ? daemon_start(&settings, folder, &libraries, &err) : NULL;
    Store *store = server ? store_attach(folder, &err) : NULL;
    require(store);
    atexit(stop);
    add_board(store, "tests/fuzz/seeds/score_route/tunnel.replay");
    add_board(store, "tests/fuzz/seeds/score_route/road.replay");
    store_close(store);
    base_url = folder_read_line(folder, LOCAL_URL_FILE, &err);
    char *token = token_ensure_owner(folder, &err);
    client = curl_easy_init();
    curl_easy_setopt(client, CURLOPT_PROXY, "");
    curl_easy_setopt(client, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(client, CURLOPT_XOAUTH2_BEARER, token);
    free(token);
}

/* A GET if the body is NULL. Takes over the path; the caller frees the reply. */
static char *call(char *path, const uint8_t *body, size_t size, long *status)
{
    char *url = text_format("%s%s", base_url, path), *reply = NULL;
    size_t reply_size = 0;
    FILE *out = memory_require(open_memstream(&reply, &reply_size));
    curl_easy_setopt(client, CURLOPT_URL, url);
    curl_easy_setopt(client, CURLOPT_WRITEDATA, out);
    curl_easy_setopt(client, CURLOPT_POSTFIELDSIZE, (long)size);
    curl_easy_setopt(client, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(client, CURLOPT_HTTPGET, (long)!body);
    require(curl_easy_perform(client) == CURLE_OK);
    curl_easy_getinfo(client, CURLINFO_RESPONSE_CODE, status);
    require(*status < 500 && fclose(out) == 0);
    free(url);
    free(path);
    return reply;
}

static void check_stored_replay(const char *answer)
{
    json_int_t id = 0, score = 0;
    json_t *root = json_loads(answer, 0, NULL);
    require(json_unpack(root, "{sI, sI}", "id", &id, "score", &score) == 0);
    json_decref(root);
    long status = 0;
    char *replay = call(text_format("/v1/scores/%lld/replay", id), NULL, 0, &status);
    Level level;
    Sim *sim = replay_load(replay, strlen(replay), &level, NULL);
    require(sim);
    sim_finish(sim);
    require(sim_status(sim).score == score);
    sim_free(sim);
    level_release(&level);
    free(replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!server) start();
    long status = 0;
    if (size && data[0] == '{') {
        free(call(text_duplicate("/v1/players"), data, size, &status));
        free(call(text_duplicate(TRACK "/fixes"), data, size, &status));
    } else if (size) {
        char *answer = call(text_duplicate(TRACK "/scores"), data, size, &status);
        if (status < 300) check_stored_replay(answer);
        free(answer);
    }
    return 0;
}
