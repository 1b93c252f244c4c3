#include "SCHEDULER-1/scheduler.h"

SUITE("SCHEDULER-1/4.2/fired-event", .needs = CORE, .smoke = true, .seconds = 2)
{
    Scope *all = watch(t);
    double asked = now(), due = unix_time() + 0.75;
    let(t, "due", instant(t, due));
    schedule(t, "ring", J({"at": "$due", "data": {"tea": [1, "två", null]}}));
    schedule(t, "plain", J({"every": {"seconds": 900, "start": "$due"}}));
    guard_timing(t, asked, 0.75);
    const Frame *fire = expect_one(t, "one fire", all, "$skill.ring");
    expect_match(t, "its data and its scheduler block", fire,
                 J({"data": {"@exact": {"tea": [1, "två", null]}},
                    "context": {"scheduler": {"id": "$skill-ring", "skill_id": "$skill",
                                              "remaining": {"@either": [0, null]}}}}));
    expect_time(t, "due is the instant asked for", due_of(fire), due);
    expect_time_between(t, "fired is when it was emitted", time_at(fire, "context.scheduler.fired"), due,
                        unix_time());
    expect_match(t, "no data is an empty object, and an endless series has no remaining",
                 await_frame(t, all, "$skill.plain"),
                 J({"data": {"@exact": {}}, "context": {"scheduler": {"remaining": null}}}));
}

static const struct requester {
    CaseInfo info;
    const char *context;
} requesters[] = {
    {CASE("remote"), REMOTE_CONTEXT},
    {CASE("no-session"), J({"session": "@absent"})},
};

SUITE("SCHEDULER-1/4.2/context-unchanged", .needs = CORE, CASES(requesters))
{
    const struct requester *requester = case_row(t);
    Scope *all = watch(t);
    schedule_from(t, "ring", J({"every": {"seconds": 0.2}, "count": 2, "context": {"planted": true}}),
                  requester->context);
    const Frame *first = given(t, "it fires", all, "$skill.ring");
    const Frame *second = given(t, "it fires again", after(t, all, first), "$skill.ring");
    expect_request_context(t, "the first fire has the request's context", first->context, requester->context);
    expect_request_context(t, "so has the second", second->context, requester->context);
}

/* A scheduler that looks much less often than once a second is late for one of these, whatever its phase. */
static const char *fault_in_punctuality(Case *t)
{
    static const char *const names[] = {"first", "second", "third", "fourth"};
    const double spacing = 0.4;
    Scope *all = watch(t);
    double asked = now(), wall = unix_time();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        schedule(t, names[i], fill(t, J({"at": $1}), instant(t, wall + 0.75 + spacing * (double)i)));
    guard_timing(t, asked, 0.75);
    /* Lateness counts only if core was responsive while it built up. */
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        let_time_pass(t, asked + 0.75 + spacing * (double)i + 0.65 - now());
        if (first_frame(t, all, text(t, "$skill.%s", names[i]))->missing)
            guard_timing(t, now(), 0.2);
    }
    const char *fault = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        double due = asked + 0.75 + spacing * (double)i;
        const Frame *fire = given(t, "each one fires", all, text(t, "$skill.%s", names[i]));
        fault = fire->at > due + 1 ? "too late" : fire->at < due - 0.01 ? "too early" : fault;
    }
    return fault;
}

/* Such a scheduler is late in every round; one that waited for a busy disk is not. */
SUITE("SCHEDULER-1/4.2/within-a-second", .needs = CORE, .seconds = 3)
{
    const char *fault = fault_in_punctuality(t);
    for (int round = 1; round < 3 && g_strcmp0(fault, "too late") == 0; round++)
        fault = fault_in_punctuality(t);
    expect_text(t, "each fires in the second after it is due", fault ?: "on time", "on time");
}
