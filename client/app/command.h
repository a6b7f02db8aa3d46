/* command.h: what the command line asks of the game. */
#pragma once

#include "common/settings/configs.h"
#include "common/settings/options.h"

typedef enum { OUTPUT_WINDOW, OUTPUT_HEADLESS, OUTPUT_LEVEL, OUTPUT_SCREENSHOT } Output;

typedef struct { /* the texts are borrowed from argv, and NULL when not given */
    Output output;
    ArgumentList files; /* and folders and playlists; the caller releases the list */
    const char *search, *challenge;
    const char *record, *replay;
    bool autoplay, sandbox;
    int fps; /* of headless play */
    double screenshot_s;
    const char *screenshot_path;
} Command;

/* Also loads the settings. Prints and exits on --help and --version. */
bool command_parse(int argc, char **argv, Command *command, GameConfig *settings, Error *err);
