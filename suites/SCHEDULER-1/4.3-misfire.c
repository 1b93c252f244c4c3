#include "SCHEDULER-1/restarts.h"

SUITE("SCHEDULER-1/4.3/grace", ON_SETTABLE_CLOCK)
{
    Scope *all = watch(t);
    double wakes = core_time(t) + HOUR;
    let_instant(t, "within", wakes - 40);
    let_instant(t, "beyond", wakes - 65);
    schedule(t, "default-within", J({"at": "$within", "misfire": "skip"}));
    schedule(t, "default-beyond", J({"at": "$beyond", "misfire": "skip"}));
    schedule(t, "long-within", J({"at": "$beyond", "misfire": "skip", "grace_s": 600}));
    schedule(t, "short-beyond", J({"at": "$within", "misfire": "skip", "grace_s": 5}));
    set_core_time(t, wakes);
    expect_one(t, "40 s late is on time by default", all, "$skill.default-within");
    expect_one(t, "a longer grace is honoured", all, "$skill.long-within");
    expect(t, "65 s late is missed by default", all, missed_report(t, "default-beyond"));
    expect(t, "a shorter grace is honoured", all, missed_report(t, "short-beyond"));
    expect_none(t, "what is beyond its grace is skipped", all, "$skill.*-beyond");
    expect_none(t, "what is within it is not reported", all,
                SCHEDULER_MISSED J({"data": {"id": {"@contains": "-within"}}}));
}

/* With a grace of 0 every occurrence is a misfire. */
SUITE("SCHEDULER-1/4.3/one-shot-policy", .needs = CORE)
{
    Scope *all = watch(t);
    double asked = now(), due = let_instant(t, "due", unix_time() + 0.75);
    schedule(t, "skip", J({"at": "$due", "grace_s": 0, "misfire": "skip"}));
    schedule(t, "late", J({"at": "$due", "grace_s": 0, "misfire": "late"}));
    schedule(t, "default", J({"at": "$due", "grace_s": 0}));
    guard_timing(t, asked, 0.75);
    expect_time(t, "a late fire keeps its due instant",
                due_of(expect_one(t, "late fires once", all, "$skill.late")), due);
    expect_one(t, "late is the default", all, "$skill.default");
    expect_none(t, "skip never fires", all, "$skill.skip");
}

/* The occurrences at 100, 700, 1300 and 1900 were missed; the one at 2500 is on time. */
SUITE("SCHEDULER-1/4.3/series-policy", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    expect_instants(t, "late fires the newest missed one, and goes on",
                    dues_of(t, restart.restarted, "$skill.late"), restart.base + 1900, 600, 2);
    expect_instants(t, "skip fires none of them, and goes on", dues_of(t, restart.restarted, "$skill.skip"),
                    restart.base + 2500, 600, 1);
    expect_instants(t, "skip still fires one that is within its grace",
                    dues_of(t, restart.restarted, "$skill.graced"), restart.base + 1900, 600, 2);
}

SUITE("SCHEDULER-1/4.3/dropped-are-consumed", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    const char *four_used = J({"state": {"remaining": 6}});
    expect_value(t, "under late", listed_schedule(t, restart.list, "late"), four_used);
    expect_value(t, "under skip", listed_schedule(t, restart.list, "skip"), four_used);
    expect_match(t, "the next fire counts them too", first_frame(t, restart.restarted, "$skill.skip"),
                 J({"context": {"scheduler": {"remaining": 5}}}));
    expect_settled_count(t, "a series whose count they used up never fires", restart.restarted,
                         "$skill.spent", 0);
}

SUITE("SCHEDULER-1/4.3/missed-report", ON_SETTABLE_CLOCK)
{
    static const struct {
        const char *name;
        double first;
        size_t missed;
        double fired_late, next; /* 0 for none */
    } reports[] = {{"once", 400, 1, 400, 0},
                   {"late", 100, 4, 1900, 2500},
                   {"skip", 100, 4, 0, 2500},
                   {"spent", 100, 3, 0, 0}};
    Restart restart = after_downtime(t);
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        const char *name = reports[i].name, *selector = missed_report(t, name);
        const Frame *report = first_frame(t, restart.restarted, selector);
        expect_settled_count(t, text(t, "%s: one report", name), restart.restarted, selector, 1);
        expect_match(t, text(t, "%s: its fields", name), report,
                     text(t, "{\"data\": {\"skill_id\": \"$skill\", \"next\": %s, \"fired_late\": %s}}",
                          reports[i].next ? J("@text") : "null",
                          reports[i].fired_late ? J("@any") : J("@empty")));
        expect_instants(t, text(t, "%s: missed, oldest first", name), json_at(report->data, "missed"),
                        restart.base + reports[i].first, 600, reports[i].missed);
        if (reports[i].next)
            expect_time(t, text(t, "%s: next", name), time_at(report, "data.next"),
                        restart.base + reports[i].next);
        if (!reports[i].fired_late)
            continue;
        /* Its shape and its value are judged apart, so that a gap in one hides no fault in the other. */
        const json_t *fired = json_at(report->data, "fired_late");
        expect_that(t, text(t, "%s: fired_late is one instant", name), json_is_string(fired),
                    json_is_array(fired) ? "an array" : "no instant");
        expect_time(t, text(t, "%s: fired_late is the one that fired", name),
                    time_of(json_array_get(fired, 0) ?: fired), restart.base + reports[i].fired_late);
    }
    expect_settled_count(t, "a schedule that missed nothing is not reported", restart.restarted,
                         missed_report(t, "future"), 0);
}

static const struct lateness {
    CaseInfo info;
    bool restarts;
} latenesses[] = {
    {CASE("main", .needs = CORE), false},
    {CASE("after-downtime", ON_SETTABLE_CLOCK), true},
};

static Scope *miss_while_running(Case *t)
{
    Scope *all = watch(t);
    double asked = now();
    let_instant(t, "due", unix_time() + 0.75);
    schedule(t, "once", J({"at": "$due", "grace_s": 0}));
    guard_timing(t, asked, 0.75);
    schedule(t, "late", J({"every": {"seconds": 0.3}, "count": 1, "grace_s": 0}));
    return all;
}

SUITE("SCHEDULER-1/4.3/report-before-late-fire", CASES(latenesses))
{
    const struct lateness *lateness = case_row(t);
    Scope *all = lateness->restarts ? after_downtime(t).restarted : miss_while_running(t);
    const Frame *once = given(t, "the one-shot fires", all, "$skill.once");
    const Frame *series = given(t, "the series fires", all, "$skill.late");
    expect_order(t, "for a one-shot", await_frame(t, all, missed_report(t, "once")), once);
    expect_order(t, "for a series", await_frame(t, all, missed_report(t, "late")), series);
}

SUITE("SCHEDULER-1/4.3/one-shot-deleted", .needs = CORE)
{
    Scope *all = watch(t);
    double asked = now();
    let_instant(t, "due", unix_time() + 0.75);
    schedule(t, "fired", J({"at": "$due"}));
    schedule(t, "late", J({"at": "$due", "grace_s": 0}));
    schedule(t, "skipped", J({"at": "$due", "grace_s": 0, "misfire": "skip"}));
    guard_timing(t, asked, 0.75);
    schedule(t, "delay", J({"in": {"seconds": 0.01}}));
    schedule(t, "pending", J({"in": {"seconds": 900}}));
    given(t, "one fires", all, "$skill.fired");
    given(t, "one fires late", all, "$skill.late");
    given(t, "a delay ends", all, "$skill.delay");
    given(t, "one is reported", all, missed_report(t, "skipped"));
    /* A later evaluation shows that the one which dealt with them is over. */
    schedule(t, "witness", J({"in": {"seconds": 0.01}}));
    given(t, "a later one fires", all, "$skill.witness");
    const Frame *list = list_schedules(t);
    given_that(t, "a pending one is listed", listed_schedule(t, list, "pending"), "missing");
    expect_that(t, "the fired one is gone", !listed_schedule(t, list, "fired"), "listed");
    expect_that(t, "the reported one is gone", !listed_schedule(t, list, "skipped"), "listed");
    expect_that(t, "the late one is gone", !listed_schedule(t, list, "late"), "listed");
    expect_that(t, "the delay is gone", !listed_schedule(t, list, "delay"), "listed");
}
