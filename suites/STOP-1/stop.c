#include "STOP-1/stop.h"

const char *through_all_tiers(Case *t, const char *session)
{
    let(t, "plugin", STOP_PLUGIN);
    return merged(t, session, J({"pipeline": ["$plugin-high", "$plugin-medium", "$plugin-low"]}));
}

Turn *say_stop_everything(Case *t, const char *session)
{
    return say(t, "stop everything", merged(t, "{\"pipeline\": [\"" STOP_PLUGIN "-high\"]}", session));
}
