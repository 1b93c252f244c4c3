#include "SCHEDULER-1/clock.h"

SUITE("SCHEDULER-1/6.1/event-namespace", .needs = CORE)
{
    static const char *const events[][2] = {
        {"another owner's event", "$skill2.ring"},
        {"a longer owner's event", "${skill}x.ring"},
        {"the owner in the middle", "x.$skill.ring"},
        {"the owner alone", "$skill"},
        {"an empty name", "$skill."},
        {"a dispatch topic", "$skill:ring"},
        {"a colon in the name", "$skill.ring:now"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        expect_refused(t, events[i][0],
                       fill(t, J({"event": $1, "in": {"seconds": 900}}), expand(t, events[i][1])),
                       "bad_event");
    expect_match(t, "what was refused is not kept", list_schedules(t), without_schedule(t, "refused"));
    const char *dotted = J({"event": "$skill.vendor.ring.loud", "in": {"seconds": 900}});
    expect_match(t, "owner and name may hold dots",
                 try_schedule(t, "ring", dotted, J({"skill_id": "$skill.vendor"})),
                 J({"data": {"ok": true}}));
    expect_match(t, "an owner with a dot is compared whole",
                 try_schedule(t, "ring", J({"in": {"seconds": 900}}), J({"skill_id": "$skill.vendor"})),
                 J({"data": {"ok": false, "error": "bad_event"}}));
}

/* By 3.3 and 4.1 another owner's id is simply unknown, and by 6.2 it is refused. Either answer will do. */
SUITE("SCHEDULER-1/6.2/own-schedules-only", .needs = CORE)
{
    schedule(t, "ring", J({"in": {"seconds": 900}, "data": {"mine": true}}));
    const char *named = J({"id": "$skill-ring", "skill_id": "$skill"}), *other = J({"skill_id": "$skill2"});
    expect_match(t, "another's get shows nothing", ask_scheduler(t, "get", named, other),
                 J({"data": {"record": "@empty", "state": "@empty"}}));
    expect_match(t, "another's list shows nothing",
                 ask_scheduler(t, "list", J({"skill_id": "$skill"}), other),
                 J({"data": {"schedules": "@empty"}}));
    expect_match(t, "another's cancel reaches nothing", ask_scheduler(t, "cancel", named, other),
                 J({"data": {"@either": [{"ok": true, "existed": false},
                                         {"ok": false, "error": "skill_id_mismatch"}]}}));
    const char *replacement = J({"in": {"seconds": 60}, "skill_id": "$skill"});
    expect_match(t, "another's replacement is refused", try_schedule(t, "ring", replacement, other),
                 J({"data": {"ok": false, "error": {"@either": ["skill_id_mismatch", "bad_event"]}}}));

    schedule_from(t, "bell", J({"in": {"seconds": 900}, "event": "$skill.vendor.bell"}),
                  J({"skill_id": "$skill.vendor"}));
    cancel_schedule(t, "bell");
    expect_match(t, "an owner whose id begins with the caller's is not listed", list_schedules(t),
                 J({"data": {"schedules": [{"record": {"id": "$skill-ring"}}]}}));
    expect_match(t, "that owner still has its own, and no more",
                 ask_scheduler(t, "list", NULL, J({"skill_id": "$skill.vendor"})),
                 J({"data": {"schedules": [{"record": {"id": "$skill-bell"}}]}}));

    const char *wildcard = J({"skill_id": "*"});
    const Frame *everything = ask_scheduler(t, "list", NULL, wildcard);
    /* A pattern would show the length of the list, which other cases change. */
    bool listed = matches(t, everything->json, with_schedule(t, "ring"));
    expect_text(t, "* shows nothing unless granted",
                everything->missing ? "missing"
                : listed            ? "listed"
                                    : "not listed",
                "not listed");
    ask_scheduler(t, "cancel", named, wildcard);
    expect_match(t, "the schedule is as it was", get_schedule(t, "ring"),
                 J({"data": {"record": {"data": {"mine": true}}}}));
}

SUITE("SCHEDULER-1/6.2/admin-grant", ON_SETTABLE_CLOCK)
{
    const char *admin = J({"skill_id": "scheduler-admin"});
    schedule(t, "ring", J({"in": {"seconds": 900}}));
    schedule_from(t, "bell", J({"in": {"seconds": 900}, "event": "$skill2.bell"}),
                  J({"skill_id": "$skill2"}));
    expect_match(t, "it lists every owner's", ask_scheduler(t, "list", NULL, admin),
                 fill(t, J({"@all": [$1, $2]}), parse(t, with_schedule(t, "ring")),
                      parse(t, with_schedule(t, "bell"))));
    expect_match(t, "the grant does not extend to get",
                 ask_scheduler(t, "get", J({"id": "$skill-ring"}), admin), J({"data": {"record": "@empty"}}));
    expect_match(t, "it cancels another's", ask_scheduler(t, "cancel", J({"id": "$skill-ring"}), admin),
                 J({"data": {"ok": true, "existed": true}}));
    expect_match(
        t, "only that one is gone", ask_scheduler(t, "list", NULL, admin),
        J({"data": {"schedules": {"@all": [{"@has": {"record": {"id": "$skill-bell"}}},
                                           {"@not": {"@has": {"record": {"id": "$skill-ring"}}}}]}}}));
}

/* No loaded skill is $skill. */
SUITE("SCHEDULER-1/6.3/absent-owner", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    schedule(t, "late",
             fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100)));
    restart_core(t, base + 2000);
    expect_match(t, "its series is restored", list_schedules(t), with_schedule(t, "late"));
    Scope *later = watch(t);
    set_core_time(t, base + 2500);
    expect(t, "it goes on firing once the skills have loaded", later, "$skill.late");
}
