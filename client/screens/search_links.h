/* search_links.h: a challenge or a server's address in the search field. These are followed, and never
 * searched for, since an address holds a token. */
#pragma once

#include "client/screens/screens.h"

bool search_is_link(const char *text);
void search_follow_link(Screens *screens, const char *text);
