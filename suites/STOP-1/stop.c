#include "STOP-1/stop.h"

Turn *say_stop_everything(Case *t, const char *session)
{
    return say(t, "stop everything", merged(t, with_stages(t, NULL, stop_poll.stage), session));
}
