#include "SCHEDULER-1/clock.h"

SUITE("SCHEDULER-1/3.5/context-stored-verbatim", .needs = CORE)
{
    const char *decoy = J({"in": {"seconds": 900}, "context": {"source": "decoy", "planted": true}});
    schedule_from(t, "remote", decoy, REMOTE_CONTEXT);
    expect_request_context(t, "a remote context is stored as it came",
                           json_at(get_schedule(t, "remote")->data, "record.context"), REMOTE_CONTEXT);

    const char *bare = J({"session": "@absent"});
    schedule_from(t, "bare", decoy, bare);
    expect_request_context(t, "a context with no session gains none",
                           json_at(get_schedule(t, "bare")->data, "record.context"), bare);

    schedule_from(t, "remote", decoy, bare);
    expect_request_context(t, "a replacement keeps nothing of the old context",
                           json_at(get_schedule(t, "remote")->data, "record.context"), bare);
}

SUITE("SCHEDULER-1/3.5/context-survives-restart", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    schedule_from(t, "once", fill(t, J({"at": $1}), instant(t, base + 400)), REMOTE_CONTEXT);
    schedule_from(t, "future", fill(t, J({"at": $1}), instant(t, base + 2500)), REMOTE_CONTEXT);
    Scope *restarted = restart_core(t, base + 2000);
    expect_request_context(t, "a late fire has its request's context",
                           given(t, "the missed one fires", restarted, "$skill.once")->context,
                           REMOTE_CONTEXT);
    set_core_time(t, base + 2500);
    expect_request_context(t, "a timely fire has its request's context",
                           given(t, "the later one fires", restarted, "$skill.future")->context,
                           REMOTE_CONTEXT);
}
