/* song_art.h: pictures of a song: its cover, and the shape of its level. */
#pragma once

#include "client/screens/screen.h"

/* A sunset in colours of the song's own, for a song that has no cover. */
void song_art_tile(Ui *ui, Box square, const SongRef *song);
/* The loaded song's cover, or else its tile. */
void song_art_cover(Screens *screens, Box square);

Colour song_art_role_colour(SectionRole role);
const char *song_art_role_title(SectionRole role);
/* A level's intensity, lit as far as it has been played, and the names of its sections. */
void song_art_bars(Ui *ui, Box plot, const Level *level, double played_ms);
void song_art_sections(Ui *ui, Box strip, const Level *level);
/* The loaded level's intensity by section, with the preview's place. Pointing and arrows move the preview. */
void song_art_profile(Screens *screens, Box box);
