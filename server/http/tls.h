/* tls.h: the certificate that handshakes use. GnuTLS asks for it with no context, so a process has one. */
#pragma once

#include <gnutls/abstract.h>

#include "common/base/error.h"

#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

/* From one thread. New connections get the new certificate; after a failure they get the one before. */
bool tls_load(const char *cert_path, const char *key_path, Error *err);
/* Once no connection is left. */
void tls_release(void);

gnutls_certificate_retrieve_function2 tls_give_certificate;
