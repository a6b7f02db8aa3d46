/* launch.h: does what the command line asked, by posting the same requests as the screens: find the song,
 * load it, start the run and record it. */
#pragma once

#include "client/app/command.h"
#include "client/app/engine.h"

typedef struct {
    Hub *hub;
    const Command *command;
    enum { LAUNCH_ASKING, LAUNCH_SEARCHING, LAUNCH_LOADING, LAUNCH_STARTING, LAUNCH_DONE } step;
    Error error;     /* why the song could not be played, which a window also shows */
    bool unrecorded; /* a run has started, and --record has not yet been written for it */
    Error record_error;
    bool follows_queue; /* whichever song the queue loads is the one to run */
} LaunchRequest;

/* The launch must stay in place for as long as the hub delivers. */
void launch_start(LaunchRequest *launch, Hub *hub, const Command *command);
/* Runs the engine until the run has started and all of its song is in, or that has failed. */
bool launch_wait(LaunchRequest *launch, Engine *engine, Error *err);
/* Goes on to the next of several songs. False after the last. */
bool launch_next(LaunchRequest *launch);
/* Records a run that was left unfinished. False if a recording could not be written. */
bool launch_finish(LaunchRequest *launch, Error *err);
