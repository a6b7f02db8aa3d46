#include "server/http/tls.h"

#include <stdatomic.h>

#include "common/base/files.h"
#include "common/base/memory.h"

enum { LONGEST_CHAIN = 16, LARGEST_PEM_BYTES = 1 << 20 };

/* A handshake may still be using an earlier one, so all are kept until the end. */
typedef struct Credentials {
    gnutls_pcert_st chain[LONGEST_CHAIN];
    unsigned chain_length;
    gnutls_privkey_t key;
    struct Credentials *earlier;
} Credentials;

static _Atomic(Credentials *) current;

static void free_credentials(Credentials *credentials)
{
    for (unsigned i = 0; i < credentials->chain_length; i++) gnutls_pcert_deinit(&credentials->chain[i]);
    gnutls_privkey_deinit(credentials->key);
    free(credentials);
}

static bool read_pem(const char *path, gnutls_datum_t *out, Error *err)
{
    size_t size = 0;
    out->data = (unsigned char *)files_read(path, LARGEST_PEM_BYTES, &size, err);
    out->size = (unsigned)size;
    return out->data != NULL;
}

/* GnuTLS checks that a key belongs to a certificate only when it is given the two together. */
static int check_pair(const gnutls_datum_t *cert, const gnutls_datum_t *key)
{
    gnutls_certificate_credentials_t pair;
    int status = gnutls_certificate_allocate_credentials(&pair);
    if (status < 0) return status;
    status = gnutls_certificate_set_x509_key_mem(pair, cert, key, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(pair);
    return status;
}

static int import(Credentials *credentials, const gnutls_datum_t *cert, const gnutls_datum_t *key)
{
    unsigned length = LONGEST_CHAIN;
    int status = check_pair(cert, key);
    if (status >= 0) status = gnutls_privkey_init(&credentials->key);
    if (status >= 0)
        status = gnutls_privkey_import_x509_raw(credentials->key, key, GNUTLS_X509_FMT_PEM, NULL, 0);
    if (status >= 0)
        status = gnutls_pcert_list_import_x509_raw(credentials->chain, &length, cert, GNUTLS_X509_FMT_PEM, 0);
    if (status >= 0) credentials->chain_length = length;
    return status;
}

bool tls_load(const char *cert_path, const char *key_path, Error *err)
{
    Credentials *credentials = NEW(Credentials);
    gnutls_datum_t cert = {0}, key = {0};
    bool ok = read_pem(cert_path, &cert, err) && read_pem(key_path, &key, err);
    int status = ok ? import(credentials, &cert, &key) : 0;
    if (status < 0)
        ok = error_set(err, ERROR_INVALID, "cannot use the certificate %s with the key %s: %s", cert_path,
                       key_path, gnutls_strerror(status));
    free(cert.data);
    free(key.data);
    if (ok) {
        credentials->earlier = current;
        current = credentials;
    } else {
        free_credentials(credentials);
    }
    return ok;
}

void tls_release(void)
{
    while (current) {
        Credentials *last = current;
        current = last->earlier;
        free_credentials(last);
    }
}

int tls_give_certificate(gnutls_session_t session, const gnutls_datum_t *authorities, int authority_count,
                         const gnutls_pk_algorithm_t *algorithms, int algorithm_count,
                         gnutls_pcert_st **chain, unsigned *chain_length, gnutls_privkey_t *key)
{
    (void)session, (void)authorities, (void)authority_count, (void)algorithms, (void)algorithm_count;
    Credentials *credentials = current;
    *chain = credentials->chain;
    *chain_length = credentials->chain_length;
    *key = credentials->key;
    return 0;
}
