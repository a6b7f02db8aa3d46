#include "client/friends/challenge_link.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_ID = 18 };

void challenge_link_format(const char *server_url, int64_t score_id, const char *course,
                           char link[CHALLENGE_LINK_SIZE])
{
    snprintf(link, CHALLENGE_LINK_SIZE, "%s/play/#challenge=%" PRId64 "&course=%.*s", server_url, score_id,
             CHALLENGE_COURSE_DIGITS, course);
}

static const char *after(const char *text, const char *mark)
{
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) : "";
}

bool challenge_link_parse(const char *text, ChallengeLink *out, Error *err)
{
    const char *host = after(text, "://"), *id = after(text, "challenge="), *course = after(id, "course=");
    size_t id_length = strspn(id, "0123456789");
    ChallengeLink link = {.score_id = id_length <= LONGEST_ID ? strtoll(id, NULL, 10) : 0};
    if (id_length == 0 || link.score_id == 0)
        return error_set(err, ERROR_INVALID, "that is not a whole challenge link; copy it again");
    snprintf(link.host, sizeof link.host, "%.*s", (int)strcspn(host, "/#? "), host);
    snprintf(link.course, sizeof link.course, "%.*s", (int)strspn(course, "0123456789abcdef"), course);
    *out = link;
    return true;
}
