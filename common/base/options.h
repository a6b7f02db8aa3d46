/* options.h: a command's options, its --help, and the settings that they lead to. */
#pragma once

#include <stdbool.h>

#include "common/base/error.h"
#include "common/base/list.h"
#include "common/base/settings.h"

typedef LIST(const char *) ArgumentList; /* borrows from argv; release with LIST_RELEASE */

/* Give one of `flag`, `text`, `list` and `setting`. */
typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* as --help shows it; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    ArgumentList *list;  /* may be repeated */
    const char *setting; /* the key that this option is short for */
} Option;

typedef struct {
    const char *usage;         /* "tactusd analyze FILE [OPTION]..." */
    const char *about;         /* a sentence or two for --help */
    const Option *options;     /* ends with a zeroed one; may be NULL */
    ArgumentList *operands;    /* NULL if the command takes none */
    Settings *settings;        /* if given, is loaded, and the command takes --config and --set */
    const char *settings_name; /* the file in the user's folder: "tactusd.ini" */
} CommandLine;

/* argv[0] is skipped. Prints and exits on --help and --version. Settings come from the defaults, then
 * the file, TACTUS_* variables and the options. Wrong options are ERROR_USAGE. Secret settings are blotted
 * out of argv. */
bool options_parse(int argc, char **argv, const CommandLine *command, Error *err);
