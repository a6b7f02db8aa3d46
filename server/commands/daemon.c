#include "server/commands/daemon.h"

#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "server/folder/folder.h"
#include "server/http/certificate.h"
#include "server/http/endpoint.h"
#include "server/http/tls.h"
#include "server/routes/api.h"

enum { TLS_PIN_AUTO, TLS_PIN_ALWAYS, TLS_PIN_NEVER }; /* the choices of tls.pin */

#define DATE_CHECK_US (5 * US_PER_SECOND)

struct Daemon {
    const ServerSettings *settings;
    const char *folder;
    char *cert_path, *key_path;
    Endpoint endpoint;
    BaseUrl public;
    CertificateFacts certificate;
    int listen_fd; /* until the HTTP server takes it */
    AddressRanges trusted_proxies;
    int64_t next_date_check_us;
    Callers *callers;
    Api *api;
    HttpServer *http;
};

static bool wants_pin(const Daemon *daemon)
{
    if (!text_starts_with(daemon->public.url, "https:")) return false;
    if (daemon->settings->tls_pin == TLS_PIN_AUTO)
        return daemon->settings->tls_enabled && daemon->certificate.is_self_signed;
    return daemon->settings->tls_pin == TLS_PIN_ALWAYS;
}

static bool load_certificate(Daemon *daemon, Error *err)
{
    const ServerSettings *settings = daemon->settings;
    /* Behind a proxy, a certificate is only looked at, for the pin. */
    if (!settings->tls_enabled)
        return settings->tls_pin != TLS_PIN_ALWAYS ||
               certificate_examine(daemon->cert_path, &daemon->certificate, err);
    if (!*settings->tls_cert != !*settings->tls_key)
        return error_set(err, ERROR_INVALID, "tls.cert and tls.key must be given together");
    CertificateFacts facts;
    if ((!*settings->tls_cert &&
         !certificate_ensure(daemon->cert_path, daemon->key_path, daemon->public.host, err)) ||
        !certificate_examine(daemon->cert_path, &facts, err) ||
        !tls_load(daemon->cert_path, daemon->key_path, err))
        return false;
    daemon->certificate = facts;
    return true;
}

static bool write_address(const Daemon *daemon, Error *err)
{
    char *token = callers_address_token(daemon->callers, err);
    if (!token) return false;
    const char *pin = wants_pin(daemon) ? daemon->certificate.pin : "";
    api_set_pin(daemon->api, pin);
    char *address = address_make(daemon->public.url, token, pin);
    BaseUrl local = endpoint_local_url(&daemon->endpoint, daemon->settings->tls_enabled);
    bool ok = folder_write_line(daemon->folder, LOCAL_URL_FILE, local.url, err) &&
              folder_write_line(daemon->folder, ADDRESS_FILE, address, err);
    free(address);
    free(token);
    return ok;
}

static bool open_socket(Daemon *daemon, Error *err)
{
    const ServerSettings *settings = daemon->settings;
    if (!endpoint_parse(settings->listen, &daemon->endpoint, err)) {
        error_fill(err, ERROR_USAGE, "listen: %s", err->msg);
        return false;
    }
    if (!address_ranges_parse(settings->trusted_proxies, &daemon->trusted_proxies, err))
        return error_set(err, ERROR_USAGE, "proxy.trusted: %s", err->msg);
    daemon->listen_fd = endpoint_listen(&daemon->endpoint, err);
    return daemon->listen_fd >= 0 && endpoint_public_url(&daemon->endpoint, settings->tls_enabled,
                                                         settings->public_url, &daemon->public, err);
}

static bool start_http(Daemon *daemon, Error *err)
{
    HttpOpts opts = {.listen_fd = daemon->listen_fd,
                     .use_tls = daemon->settings->tls_enabled,
                     .max_connections = daemon->settings->connections,
                     .timeout_s = daemon->settings->client_timeout_s,
                     .least_body_rate = daemon->settings->least_upload_rate,
                     .trusted_proxies = &daemon->trusted_proxies,
                     .context = daemon->api,
                     .handle = api_handle,
                     .ended = api_ended};
    daemon->listen_fd = -1;
    daemon->http = http_server_start(&opts, err);
    return daemon->http != NULL;
}

static void announce(const Daemon *daemon)
{
    log_fields(LOG_LEVEL_INFO, "listening", "url", daemon->public.url, "data", daemon->folder, "version",
               TACTUS_VERSION, NULL);
    log_info("the address for players is printed by: tactusd address --data %s", daemon->folder);
    if (endpoint_is_everywhere(&daemon->endpoint) && !*daemon->settings->public_url)
        log_warn(
            "that address works on this machine only; set public_url to the host that others reach it by");
    if (text_starts_with(daemon->public.url, "http:"))
        log_warn("serving plain HTTP: tokens cross the network readable unless a proxy adds TLS");
}

static char *path_or_default(const char *setting, const char *folder, const char *name)
{
    return *setting ? files_expand_home(setting) : text_format("%s/%s", folder, name);
}

Daemon *daemon_start(const DaemonConfig *settings, const char *folder, const ArgumentList *libraries,
                     Error *err)
{
    Daemon *daemon = NEW(Daemon);
    daemon->settings = &settings->server;
    daemon->folder = folder;
    daemon->listen_fd = -1;
    daemon->cert_path = path_or_default(settings->server.tls_cert, folder, CERT_FILE);
    daemon->key_path = path_or_default(settings->server.tls_key, folder, KEY_FILE);
    /* Whoever waits for the address must not be given that of an earlier run. */
    folder_remove(folder, ADDRESS_FILE, NULL);
    if (open_socket(daemon, err) && load_certificate(daemon, err))
        daemon->callers = callers_new(folder, daemon->settings, err);
    if (daemon->callers)
        daemon->api = api_open(settings, folder, daemon->public.url, libraries, daemon->callers, err);
    if (!daemon->api || !start_http(daemon, err) || !write_address(daemon, err)) {
        daemon_stop(daemon);
        return NULL;
    }
    announce(daemon);
    return daemon;
}

void daemon_reload(Daemon *daemon)
{
    Error err;
    if (load_certificate(daemon, &err) && write_address(daemon, &err))
        log_info("certificate reloaded");
    else
        log_error("certificate not reloaded: %s", err.msg);
}

void daemon_follow_tokens(Daemon *daemon)
{
    for (int64_t token_id; (token_id = callers_next_revoked(daemon->callers));) {
        http_server_end_connections(daemon->http, token_id);
        api_revoke(daemon->api, token_id);
    }
}

/* The clock may be set right while the daemon runs, as happens soon after many machines have started. */
static void check_certificate_date(Daemon *daemon)
{
    if (!daemon->settings->tls_enabled || *daemon->settings->tls_cert ||
        clock_now_us() < daemon->next_date_check_us)
        return;
    daemon->next_date_check_us = clock_now_us() + DATE_CHECK_US;
    if (certificate_is_out_of_date(daemon->cert_path)) daemon_reload(daemon);
}

void daemon_upkeep(Daemon *daemon)
{
    daemon_follow_tokens(daemon);
    check_certificate_date(daemon);
    api_upkeep(daemon->api);
}

void daemon_stop(Daemon *daemon)
{
    if (!daemon) return;
    api_interrupt(daemon->api);
    http_server_stop(daemon->http);
    api_close(daemon->api);
    callers_free(daemon->callers);
    tls_release();
    if (daemon->listen_fd >= 0) close(daemon->listen_fd);
    LIST_RELEASE(&daemon->trusted_proxies);
    free(daemon->cert_path);
    free(daemon->key_path);
    free(daemon);
}
