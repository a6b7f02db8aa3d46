#include "common/audio/file_names.h"

#include "common/base/text.h"

bool audio_name_is_song(const char *name)
{
    static const char extensions[] = "mp3|m4a|m4b|mp4|aac|opus|ogg|oga|webm|weba|mka|flac|wav|aif|aiff|aifc";
    const char *dot = strrchr(name, '.');
    /* macOS leaves "._name.mp3" beside each song on other file systems. */
    return dot && !text_starts_with(name, "._") && text_choice_index(extensions, dot + 1) >= 0;
}
