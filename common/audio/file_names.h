/* file_names.h: which of a folder's files are songs. A file named outright is judged by its bytes. */
#pragma once

#include <stdbool.h>

bool audio_name_is_song(const char *name);
