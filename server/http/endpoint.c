#include "server/http/endpoint.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "common/base/text.h"

#define ALPHANUMERICS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { DEFAULT_PORT = 8443, LARGEST_PORT = 65535, BACKLOG = 4096 };

bool endpoint_parse(const char *text, Endpoint *out, Error *err)
{
    bool is_bracketed = *text == '[';
    const char *host = text + is_bracketed;
    size_t length = strspn(host, is_bracketed ? "0123456789abcdefABCDEF:." : ALPHANUMERICS ".-_");
    const char *rest = host + length;
    bool ok = length < sizeof out->host && (!is_bracketed || (memchr(host, ':', length) && *rest++ == ']'));
    long port = -1;
    if (ok && *rest) {
        size_t digits = strspn(rest + 1, "0123456789");
        port = strtol(rest + 1, NULL, 10);
        ok = *rest == ':' && digits > 0 && !rest[1 + digits] && port <= LARGEST_PORT;
    }
    /* A number by itself is a port that lacks its host, however the resolver might read it. */
    if (!ok || strspn(text, "0123456789") == strlen(text))
        return error_set(err, ERROR_INVALID, "\"%s\" is not HOST:PORT, as in 127.0.0.1:8443 or [::]:8443",
                         text);
    *out = (Endpoint){.port = (int)port};
    memcpy(out->host, host, length);
    return true;
}

bool endpoint_is_everywhere(const Endpoint *endpoint)
{
    return !*endpoint->host || text_equal(endpoint->host, "0.0.0.0") || text_equal(endpoint->host, "::");
}

static int listen_at(const struct addrinfo *address, Endpoint *endpoint, Error *err)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV];
    /* Connections inherit TCP_NODELAY. Without it, each TLS handshake waits 40 ms for an acknowledgement. */
    if (fd >= 0 && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, BACKLOG) == 0 &&
        getsockname(fd, (struct sockaddr *)&bound, &size) == 0 &&
        getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV) == 0) {
        endpoint->port = (int)strtol(port, NULL, 10);
        return fd;
    }
    error_fill_errno(err, "cannot listen on %s port %d", endpoint->host, endpoint->port);
    if (fd >= 0) close(fd);
    return -1;
}

int endpoint_listen(Endpoint *endpoint, Error *err)
{
    if (endpoint->port < 0) endpoint->port = DEFAULT_PORT;
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", endpoint->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE | AI_NUMERICSERV},
                    *found = NULL;
    int status = getaddrinfo(*endpoint->host ? endpoint->host : NULL, port, &hints, &found);
    if (status != 0) {
        error_fill(err, ERROR_NETWORK, "cannot listen on %s: %s", endpoint->host, gai_strerror(status));
        return -1;
    }
    int fd = listen_at(found, endpoint, err);
    freeaddrinfo(found);
    return fd;
}

static BaseUrl make_url(bool use_tls, const char *host, int port, const char *path)
{
    BaseUrl base;
    text_copy(base.host, sizeof base.host, host);
    char port_text[16] = "";
    if (port >= 0) snprintf(port_text, sizeof port_text, ":%d", port);
    bool needs_brackets = strchr(host, ':') != NULL;
    snprintf(base.url, sizeof base.url, "%s://%s%s%s%s%.300s", use_tls ? "https" : "http",
             needs_brackets ? "[" : "", base.host, needs_brackets ? "]" : "", port_text, path);
    for (size_t length = strlen(base.url); base.url[length - 1] == '/';) base.url[--length] = '\0';
    return base;
}

BaseUrl endpoint_local_url(const Endpoint *endpoint, bool use_tls)
{
    const char *loopback = text_equal(endpoint->host, "::") ? "::1" : "127.0.0.1";
    return make_url(use_tls, endpoint_is_everywhere(endpoint) ? loopback : endpoint->host, endpoint->port,
                    "");
}

bool endpoint_public_url(const Endpoint *endpoint, bool use_tls, const char *setting, BaseUrl *out,
                         Error *err)
{
    *out = endpoint_local_url(endpoint, use_tls);
    if (!*setting) return true;
    bool says_https = strncasecmp(setting, "https://", strlen("https://")) == 0;
    bool has_scheme = says_https || strncasecmp(setting, "http://", strlen("http://")) == 0;
    const char *authority = has_scheme ? strstr(setting, "://") + strlen("://") : setting;
    const char *path = authority + strcspn(authority, "/");
    char *host_and_port = text_format("%.*s", (int)(path - authority), authority);
    Endpoint given;
    bool ok = endpoint_parse(host_and_port, &given, NULL) && *given.host &&
              !path[strspn(path, ALPHANUMERICS "/.-_~%")];
    free(host_and_port);
    if (!ok)
        return error_set(err, ERROR_INVALID,
                         "public_url must be a host or a URL, such as https://music.example.org");
    int port = given.port < 0 && !has_scheme ? endpoint->port : given.port;
    *out = make_url(has_scheme ? says_https : use_tls, given.host, port, path);
    return true;
}
