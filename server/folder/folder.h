/* folder.h: the server's data folder: where it is, the small files in it, and who may use it. */
#pragma once

#include "common/base/error.h"
#include "common/settings/groups/server.h"

#define ADDRESS_FILE "address"
#define LOCAL_URL_FILE "local-url"
#define OWNER_TOKEN_FILE "token"
#define SERVER_ID_FILE "id"
#define TOKENS_FOLDER "tokens"
#define CERT_FILE "cert.pem"
#define KEY_FILE "key.pem"

/* The caller frees both. The first reads a folder as a person typed it, and ends without a slash. */
char *folder_absolute(const char *given);
char *folder_path(const ServerSettings *settings, Error *err); /* NULL with neither --data nor a home */

/* A file of one line, without the white space around it. The caller frees it. */
char *folder_read_line(const char *folder, const char *name, Error *err);
/* Atomically, and readable by the owner only. */
bool folder_write_line(const char *folder, const char *name, const char *line, Error *err);
bool folder_has(const char *folder, const char *name);
/* A file that is not there is ERROR_NOT_FOUND. */
bool folder_remove(const char *folder, const char *name, Error *err);
bool folder_rename(const char *folder, const char *from, const char *to, Error *err);
/* Waits until a file is on the disk itself. The name "." does that for the folder's list of files. */
bool folder_sync(const char *folder, const char *name, Error *err);

/* Takes a lock, with flock's operations, that ends with the descriptor or the process. Returns the
 * descriptor, or -1; ERROR_BUSY when LOCK_NB finds it taken. */
int folder_lock(const char *folder, const char *name, int operation, Error *err);

/* When run by root, becomes the folder's owner, so that the server can read what is written. */
bool folder_become_owner(const char *folder, Error *err);
