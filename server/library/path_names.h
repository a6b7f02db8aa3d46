/* path_names.h: what a song's place in a music folder says about it, as in "Ada/Tides/CD2/03 Kelp.mp3". */
#pragma once

#include "server/track/track.h"

/* Fills what the tags left empty. A file with a title is left as it is, apart from the path
 * that searches look in. `relative_path` is the end of `path`, below the music folder. */
void path_names_complete(Track *track, const char *path, const char *relative_path);
