#include "client/screens/search_links.h"

#include "client/screens/setting_widget.h"
#include "client/screens/toast.h"

bool search_is_link(const char *text)
{
    return is_challenge_link(text) || (strstr(text, "://") && strstr(text, "token="));
}

void search_follow_link(Screens *screens, const char *text)
{
    if (is_challenge_link(text))
        HUB_POST(screens->hub, REQUEST_OPEN_CHALLENGE, .text = text);
    else if (screens->view->in_browser)
        toast_say(screens, "To use that address, open it in the browser.");
    else
        setting_change(screens, "net.server", text);
}
