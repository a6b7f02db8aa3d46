/* app.h: the whole game, from its command line to its exit status. */
#pragma once

int app_main(int argc, char **argv);
