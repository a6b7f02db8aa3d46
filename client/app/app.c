#include "client/app/app.h"

#include <signal.h>

#include "client/app/frames.h"
#include "client/app/headless.h"
#include "client/modes/mode.h"
#include "client/platform/sound_device.h"

/* These changes bypass the hub, so they are never saved. */
static void adjust_settings(const Command *command, GameConfig *settings)
{
    if (command->output != OUTPUT_WINDOW || command->autoplay || command->replay || command->sandbox) {
        settings->game.calibration_offered = true;
        for (LevelMode mode = 0; mode < MODE_COUNT; mode++)
            settings_set(&settings->table, game_mode(mode)->taught_setting, "true", NULL);
    }
    /* With nothing pressed, the run would be over before most moments. */
    if (command->output == OUTPUT_SCREENSHOT && !command->autoplay) settings->level.no_fail = true;
}

/* Prints something for each song. One that cannot be played is passed over, and fails the whole. */
static bool print_each(Engine *engine, LaunchRequest *launch, Error *err)
{
    const Command *command = launch->command;
    do {
        if (!launch_wait(launch, engine, err)) return false;
        if (!(command->output == OUTPUT_LEVEL ? headless_print_level(engine, err)
                                              : headless_play(engine, command->fps, err)))
            return false;
    } while (launch_next(launch));
    LIST_EACH(queued, &hub_view(launch->hub)->queue.songs)
        if (queued->state == QUEUED_UNPLAYABLE)
            return error_set(err, ERROR_INVALID, "not every song could be played");
    return true;
}

static bool carry_out(Engine *engine, LaunchRequest *launch, const GameConfig *settings, Error *err)
{
    Output output = launch->command->output;
    return output == OUTPUT_HEADLESS || output == OUTPUT_LEVEL ? print_each(engine, launch, err)
                                                               : frames_run(engine, launch, settings, err);
}

int app_main(int argc, char **argv)
{
    GameConfig settings;
    Command command;
    Error error = {0};
    if (!command_parse(argc, argv, &command, &settings, &error)) return error_report(&error);
    adjust_settings(&command, &settings);
    signal(SIGPIPE, SIG_IGN);
    bool interactive = command.output == OUTPUT_WINDOW;
    if (interactive) sound_device_configure();
    Engine *engine = engine_new(&(EngineOpts){.settings = &settings,
                                              .real_time = interactive,
                                              .uses_server = interactive || command.search,
                                              .autoplay = command.autoplay});
    LaunchRequest launch;
    launch_start(&launch, engine_hub(engine), &command);
    bool ok = carry_out(engine, &launch, &settings, &error) && launch_finish(&launch, &error);
    engine_free(engine);
    LIST_RELEASE(&command.files);
    return ok ? 0 : error_report(&error);
}
