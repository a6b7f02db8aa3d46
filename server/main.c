/* tactusd: picks the subcommand. */
#include <malloc.h>
#include <signal.h>
#include <stdio.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "server/commands/commands.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help; /* NULL if only tactusd itself runs it */
} commands[] = {
    {"serve", command_serve, "Serve songs and their timelines over HTTPS"},
    {"analyze", command_analyze, "Print the beats of audio files"},
    {"address", command_address, "Print the address that players paste into the game"},
    {"token", command_token, "Make, list and revoke friends' tokens"},
    {"player", command_player, "List, rename and remove players"},
    {"score", command_score, "List and remove scores"},
    {"backup", command_backup, "Copy the data folder, safely while serving"},
    {"health", command_health, "Ask the running daemon whether it is well"},
    {"doctor", command_doctor, "Try each enabled source and say what is wrong"},
    {"ytdlp", command_ytdlp, "Install or update yt-dlp and its JavaScript runtime"},
    {"settings", command_settings, "List every setting of the daemon and the game"},
    {"_worker", command_worker, NULL},
    {"_catalogue", command_catalogue_child, NULL},
    {"_thumbnail", command_thumbnail_child, NULL},
    {"_probe", command_probe, NULL},
};

static void print_help(FILE *out)
{
    fputs("Usage: tactusd COMMAND [OPTION]...\n\n"
          "Finds, downloads and beat-analyses songs for the game and for programs.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].help) fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].help);
    fputs("\nOptions:\n  --help     Show this help; after a command, that command's\n  --version  Show the "
          "version\n",
          out);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN); /* a peer that leaves, or a file past its limit, is an error to report */
    signal(SIGXFSZ, SIG_IGN);
    mallopt(M_MXFAST, 0); /* FFmpeg's aligned allocations empty these bins again and again, which costs 3% */
    const char *word = argc > 1 ? argv[1] : NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(word, commands[i].name)) return commands[i].run(argc - 1, argv + 1);
    if (text_equal(word, "--version")) return puts("tactusd " TACTUS_VERSION) < 0;
    bool asked = text_equal(word, "--help") || text_equal(word, "-h") || text_equal(word, "help");
    if (word && !asked) fprintf(stderr, "tactusd: unknown command \"%s\"\n\n", word);
    print_help(asked ? stdout : stderr);
    return asked ? 0 : 2;
}
