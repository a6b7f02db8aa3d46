#include "client/app/command.h"

#include "client/hub/event.h"
#include "client/input/bindings.h"
#include "client/play/records.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "common/settings/options.h"

enum { DEFAULT_FPS = 60, HIGHEST_FPS = 10000 };

typedef struct {
    bool headless, print_level;
    const char *fps, *screenshot;
} Unparsed;

static char *usual_settings_file(void)
{
    return files_user_path(FOLDER_CONFIG, "tactus.ini");
}

/* After this check, files_user_path never gives NULL. */
static bool check_home(Error *err)
{
    char *config = files_user_path(FOLDER_CONFIG, ""), *data = files_user_path(FOLDER_DATA, "");
    bool ok = (config && data) ||
              error_set(err, ERROR_USAGE, "this user has no home folder for scores and settings; set HOME");
    free(config);
    free(data);
    return ok;
}

static bool read_options(int argc, char **argv, Command *command, Unparsed *raw, GameConfig *settings,
                         Error *err)
{
    const Option options[] = {
        {"server", "ADDRESS", "Use this server, not a private one; also takes a file that holds the address",
         .setting = "net.server"},
        {"search", "WORDS", "Wait for the sources, and play the first hit", .text = &command->search},
        {"challenge", "LINK", "Open a friend's challenge", .text = &command->challenge},
        {"mode", "MODE", "tunnel or road", .setting = "game.mode"},
        {"difficulty", "NAME", "easy, normal, hard or expert", .setting = "game.difficulty"},
        {"autoplay", NULL, "Let the bot play", .flag = &command->autoplay},
        {"record", "FILE", "Write the run to a replay file", .text = &command->record},
        {"replay", "FILE", "Play a replay file; name its song too, to hear it", .text = &command->replay},
        {"sandbox", NULL, "Tune terrain, glow, road and camera with live sliders", .flag = &command->sandbox},
        {"headless", NULL, "Play at once, with no window or sound, and print the result as JSON",
         .flag = &raw->headless},
        {"fps", "N", "Frames to each second of the song in headless play (60)", .text = &raw->fps},
        {"print-level", NULL, "Print the level as JSON, and exit", .flag = &raw->print_level},
        {"screenshot", "SECONDS:FILE", "Draw that moment of the run as a PNG, and exit",
         .text = &raw->screenshot},
        {0},
    };
    CommandLine line = {
        .usage = "tactus [FILE | FOLDER | PLAYLIST.m3u]... [OPTION]...",
        .about = "A rhythm game in which any song becomes the level. Several songs are played in turn.\n"
                 "With none, it opens on your collection.",
        .options = options,
        .operands = &command->files,
        .settings = game_config_init(settings),
        .usual_file = usual_settings_file,
        .chosen_file = settings->path};
    return options_parse(argc, argv, &line, err) && check_home(err);
}

static bool read_screenshot(const char *text, Command *command, Error *err)
{
    size_t length = strcspn(text, ":");
    char *seconds = text_format("%.*s", (int)length, text);
    bool ok = text[length] && text[length + 1] && text_to_number(seconds, &command->screenshot_s) &&
              command->screenshot_s >= 0;
    free(seconds);
    if (!ok) return error_set(err, ERROR_USAGE, "--screenshot takes SECONDS:FILE.png, such as 42.5:drop.png");
    command->output = OUTPUT_SCREENSHOT;
    command->screenshot_path = text + length + 1;
    return true;
}

static bool read_output(const Unparsed *raw, Command *command, Error *err)
{
    double fps = DEFAULT_FPS;
    if (raw->fps && !raw->headless)
        return error_set(err, ERROR_USAGE,
                         "--fps goes with --headless; the window's limit is the setting video.fps_limit");
    if (raw->fps && !(text_to_number(raw->fps, &fps) && fps >= 1 && fps <= HIGHEST_FPS && fps == (int)fps))
        return error_set(err, ERROR_USAGE, "--fps takes a whole number from 1 to %d", HIGHEST_FPS);
    command->fps = (int)fps;
    if (raw->headless) command->output = OUTPUT_HEADLESS;
    if (raw->print_level) command->output = OUTPUT_LEVEL;
    if (!raw->screenshot) return true;
    if (command->output != OUTPUT_WINDOW)
        return error_set(err, ERROR_USAGE,
                         "--screenshot needs a window, so it cannot go with --headless or --print-level");
    return read_screenshot(raw->screenshot, command, err);
}

static bool check(const Command *command, Error *err)
{
    if ((command->files.count > 0) + (command->search != NULL) + (command->challenge != NULL) > 1)
        return error_set(err, ERROR_USAGE, "give one song with --search or --challenge, or else name files");
    if (command->challenge && command->output != OUTPUT_WINDOW)
        return error_set(err, ERROR_USAGE, "a challenge is played in the window");
    if (command->autoplay + command->sandbox + (command->replay != NULL) > 1)
        return error_set(err, ERROR_USAGE, "give only one of --autoplay, --replay and --sandbox");
    if (command->sandbox && (command->output == OUTPUT_HEADLESS || command->record))
        return error_set(err, ERROR_USAGE,
                         "the sandbox has no end, so it cannot go with --headless or --record");
    if (command->output != OUTPUT_WINDOW && !command->files.count && !command->search && !command->replay &&
        !command->sandbox)
        return error_set(err, ERROR_USAGE, "nothing to play: give a FILE, --search or --replay");
    return !command->record || records_check_target(command->record, err);
}

bool command_parse(int argc, char **argv, Command *command, GameConfig *settings, Error *err)
{
    Unparsed raw = {0};
    *command = (Command){0};
    bool ok = read_options(argc, argv, command, &raw, settings, err);
    if (command->files.count == 1 && !command->challenge && is_challenge_link(command->files.items[0]))
        command->challenge = command->files.items[--command->files.count];
    ok = ok && read_output(&raw, command, err) && check(command, err) && bindings_check(&settings->game, err);
    if (!ok) LIST_RELEASE(&command->files);
    return ok;
}
