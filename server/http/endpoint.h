/* endpoint.h: where the server listens, and the URLs by which it is reached. */
#pragma once

#include "common/base/error.h"

typedef struct {
    char host[256]; /* without brackets */
    int port;       /* -1 if none was given */
} Endpoint;

/* "HOST", "HOST:PORT" or "[IPV6]:PORT". An empty host means every address. Fails with ERROR_INVALID. */
bool endpoint_parse(const char *text, Endpoint *out, Error *err);

/* Returns a listening socket, or -1, and fills in the port that it got. */
int endpoint_listen(Endpoint *endpoint, Error *err);
bool endpoint_is_everywhere(const Endpoint *endpoint);

typedef struct {
    char url[640]; /* with no slash at its end */
    char host[256];
} BaseUrl;

/* How a program on this machine reaches the endpoint. */
BaseUrl endpoint_local_url(const Endpoint *endpoint, bool use_tls);
/* From the setting public_url: a whole URL, or a host with or without a port, or nothing. What it leaves
 * out is as in the local URL. */
bool endpoint_public_url(const Endpoint *endpoint, bool use_tls, const char *setting, BaseUrl *out,
                         Error *err);
