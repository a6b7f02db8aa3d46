/* folders.h: where this system keeps what the game needs. The caller frees each result. */
#pragma once

/* NULL when there are none. */
char *folders_demo_songs(void);
/* Beside the game, or else a bare name to look up on PATH. */
char *folders_daemon_program(void);
