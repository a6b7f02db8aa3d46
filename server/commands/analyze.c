/* tactusd analyze: timelines of files, with no server. */
#include <unistd.h>

#include "common/base/text.h"
#include "server/commands/analyze/batch.h"
#include "server/commands/analyze/csv.h"
#include "server/commands/commands.h"
#include "server/commands/settings_file.h"

static bool choose_format(BatchOpts *opts, const char *name, const Inputs *inputs, Error *err)
{
    opts->format = strcasecmp(name, csv_format.name) == 0 ? &csv_format : timeline_format_find(name, err);
    if (!opts->format) return error_set(err, ERROR_USAGE, "%s, or csv for a table of songs", err->msg);
    if (opts->format == &csv_format && opts->output_folder)
        return error_set(err, ERROR_USAGE,
                         "csv is one table for all songs; leave out --output, and add > songs.csv");
    bool binary_on_stdout = text_starts_with(opts->format->media_type, "audio/") && !opts->output_folder;
    if (binary_on_stdout && (inputs->several || isatty(STDOUT_FILENO)))
        return error_set(err, ERROR_USAGE,
                         "%s is not text; give --output FOLDER, or redirect one song's to a file", name);
    return true;
}

int command_analyze(int argc, char **argv)
{
    AnalysisConfig settings;
    BatchOpts opts = {.settings = &settings.table};
    const char *format = "json";
    ArgumentList operands = {0};
    const Option options[] = {
        {"format", "NAME", timeline_format_names, .text = &format},
        {"detector", "NAME", "net|flux|grid", .setting = "detector"},
        {"preset", "NAME", "Starting values for a genre", .setting = "preset"},
        {"output", "FOLDER", "Write a file for each song there, and nothing on stdout",
         .text = &opts.output_folder},
        {"overwrite", NULL, "Replace files that are already in that folder", .flag = &opts.overwrite},
        {0},
    };
    CommandLine command = {
        .usage = "tactusd analyze FILE|FOLDER|- ... [OPTION]...",
        .about = "Prints the beats, bars, onsets and sections of each song. - reads standard input.\n"
                 "--format csv prints a table instead, with the tempo, key and loudness of each.",
        .options = options,
        .operands = &operands,
        .settings = analysis_config_init(&settings),
        .usual_file = daemon_settings_file_if_readable,
    };
    Inputs inputs = {0};
    Error err = {0};
    bool ready = options_parse(argc, argv, &command, &err) && inputs_gather(&operands, &inputs, &err) &&
                 choose_format(&opts, format, &inputs, &err);
    int status = !ready ? error_report(&err) : !batch_run(&inputs, &opts) || inputs.unreadable;
    inputs_release(&inputs);
    LIST_RELEASE(&operands);
    return status;
}
