/* friends.h: the screens about the server's other players, and their parts of other screens. */
#pragma once

#include "client/screens/screen.h"
#include "client/ui/scroll.h"

extern const Screen screen_friends, screen_join, screen_score;

/* Hears every event, whichever screen is on top. */
void friends_follow(Screens *screens, const Event *event);

/* For the first screen. Asks a newcomer's name, unless they have declined or are busy. */
void join_offer(Screens *screens);
/* Stacks a card at the column's foot, and leaves the column the room above it. */
void news_card(Screens *screens, Box *column);
/* The song of the day and the news, as rows of one height. */
enum { NEWS_ROW_HEIGHT = 52, NEWS_ROW_STEP = 58 };
size_t news_row_count(const Screens *screens);
void news_row(Screens *screens, Box row, size_t index);

/* The loaded song's board. */
void board_list(Screens *screens, Scroll *scroll, Box box);
/* Whose ghost the next run will race. */
void board_draw_rival(Screens *screens, Point right, float room);
/* Offers to race, watch or pass on a score of that board. */
void board_score_open(Screens *screens, const Score *score, bool is_challenge);
void board_copy_challenge(Screens *screens, int64_t score_id, const char *course);
/* On the results: where the run stands. */
void board_place(Screens *screens, Box box);

/* A name and the words after it. They are drawn apart, so that a long name cannot push the words out of
 * style.max_width, nor a right-to-left one turn them round. */
void friends_draw_named(Ui *ui, Point at, const char *name, const char *words, TextStyle style);
Figure board_ordinal(int place); /* 1st, 22nd */
Colour board_place_colour(int place);
