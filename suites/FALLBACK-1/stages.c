#include "FALLBACK-1/stages.h"

const char *stages_asking(Case *t, int priority)
{
    register_fallback(t, "$skill", priority, NULL, NULL);
    const char *stages = "";
    for (const char *const *tier = (const char *const[]){"high", "medium", "low", NULL}; *tier; tier++) {
        Turn *turn = run_or_skip_poll(t, &fallback_poll,
                                      with_stages(t, NULL, text(t, FALLBACK_PLUGIN "-%s", *tier)), "+$skill");
        if (g_str_equal(poll_winner(t, turn), expand(t, "$skill:fallback")))
            stages = text(t, "%s%s%s", stages, *stages ? " " : "", *tier);
        finish_poll(t, turn);
    }
    return *stages ? stages : NULL;
}

void given_medium_is_asked(Case *t)
{
    register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, NULL);
    given_winner(t, "a medium priority is reached", run_poll(t, &fallback_poll, NULL, "+$skill"),
                 "$skill:fallback");
}
