/* challenge_link.h: the link that leads a friend to one score:
 * https://HOST/play/#challenge=17&course=1a2b3c4d
 *
 * It holds no token. Every server numbers its scores from 1, so the start of the course's id is there to
 * tell that a link belongs to another. */
#pragma once

#include "client/hub/friends_view.h"
#include "common/base/error.h"

enum { CHALLENGE_LINK_SIZE = SERVER_URL_SIZE + 64, CHALLENGE_COURSE_DIGITS = 8 };

typedef struct {
    int64_t score_id;
    char host[SONG_TEXT_SIZE];
    char course[CHALLENGE_COURSE_DIGITS + 1]; /* may be empty */
} ChallengeLink;

void challenge_link_format(const char *server_url, int64_t score_id, const char *course,
                           char link[CHALLENGE_LINK_SIZE]);
/* Finds the link among whatever was pasted with it. */
bool challenge_link_parse(const char *text, ChallengeLink *out, Error *err);
