#include "SCHEDULER-1/restarts.h"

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
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        let(t, "event", expand(t, events[i][1]));
        expect_refused(t, events[i][0], J({"event": "$event", "in": {"seconds": 900}}), "bad_event");
    }
    expect_refused_not_kept(t);
    const char *dotted =
        schedule_record(t, "ring", J({"event": "$skill.vendor.ring.loud", "in": {"seconds": 900}}));
    expect_match(t, "owner and name may hold dots",
                 ask_scheduler(t, "schedule", dotted, J({"skill_id": "$skill.vendor"})),
                 J({"data": {"ok": true}}));
    expect_match(t, "an owner with a dot is compared whole",
                 ask_scheduler(t, "schedule", schedule_record(t, "ring", J({"in": {"seconds": 900}})),
                               J({"skill_id": "$skill.vendor"})),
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
    const char *replacement = schedule_record(t, "ring", J({"in": {"seconds": 60}, "skill_id": "$skill"}));
    expect_match(t, "another's replacement is refused", ask_scheduler(t, "schedule", replacement, other),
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
    expect_that(t, "* shows nothing unless granted",
                !everything->missing && !listed_schedule(t, everything, "ring"),
                everything->missing ? "missing" : "listed");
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
    const Frame *list = ask_scheduler(t, "list", NULL, admin);
    expect_that(t, "it lists every owner's",
                listed_schedule(t, list, "ring") && listed_schedule(t, list, "bell"), "missing");
    expect_match(t, "the grant does not extend to get",
                 ask_scheduler(t, "get", J({"id": "$skill-ring"}), admin), J({"data": {"record": "@empty"}}));
    expect_match(t, "it cancels another's", ask_scheduler(t, "cancel", J({"id": "$skill-ring"}), admin),
                 J({"data": {"ok": true, "existed": true}}));
    expect_match(
        t, "only that one is gone", ask_scheduler(t, "list", NULL, admin),
        J({"data": {"schedules": {"@all": [{"@has": {"record": {"id": "$skill-bell"}}},
                                           {"@not": {"@has": {"record": {"id": "$skill-ring"}}}}]}}}));
}

SUITE("SCHEDULER-1/6.3/absent-owner", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    expect_that(t, "its series is restored", listed_schedule(t, restart.list, "late"), "missing");
    expect(t, "it goes on firing once the skills have loaded", after(t, restart.restarted, restart.list),
           "$skill.late");
}
