#include "SCHEDULER-1/clock.h"

static const struct lateness {
    CaseInfo info;
    bool restarts;
} outages[] = {{CASE("main"), false}, {CASE("after-downtime", .seconds = 2), true}};

SUITE("SCHEDULER-1/4.3/grace", ON_SETTABLE_CLOCK, CASES(outages))
{
    const struct lateness *lateness = case_row(t);
    Scope *all = watch(t);
    double wakes = core_time(t) + HOUR;
    double asked = now(); /* a slow restart could use up the 20 s of grace that are left */
    let(t, "within", instant(t, wakes - 40));
    let(t, "beyond", instant(t, wakes - 65));
    schedule(t, "default-within", J({"at": "$within", "misfire": "skip"}));
    schedule(t, "default-beyond", J({"at": "$beyond", "misfire": "skip"}));
    schedule(t, "long-within", J({"at": "$beyond", "misfire": "skip", "grace_s": 600}));
    schedule(t, "short-beyond", J({"at": "$within", "misfire": "skip", "grace_s": 5}));
    if (lateness->restarts)
        restart_core(t, wakes);
    else
        set_core_time(t, wakes);
    guard_timing(t, asked, 18);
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
    double asked = now(), due = unix_time() + 0.75;
    let(t, "due", instant(t, due));
    schedule(t, "skip", J({"at": "$due", "grace_s": 0, "misfire": "skip"}));
    schedule(t, "late", J({"at": "$due", "grace_s": 0, "misfire": "late"}));
    schedule(t, "default", J({"at": "$due", "grace_s": 0}));
    guard_timing(t, asked, 0.75);
    expect_time(t, "a late fire keeps its due instant",
                due_of(expect_one(t, "late fires once", all, "$skill.late")), due);
    expect_one(t, "late is the default", all, "$skill.default");
    expect_none(t, "skip never fires", all, "$skill.skip");

    let(t, "past", instant(t, due - HOUR));
    schedule(t, "past-skip", J({"at": "$past", "misfire": "skip"}));
    schedule(t, "past-late", J({"at": "$past"}));
    expect_time(t, "so does one that was past when it was asked for",
                due_of(expect_one(t, "a past instant fires late once", all, "$skill.past-late")), due - HOUR);
    expect_none(t, "a past instant can be skipped", all, "$skill.past-skip");
}

/* The occurrences at 100, 700, 1300 and 1900 were missed; the one at 2500 is on time. */
SUITE("SCHEDULER-1/4.3/series-policy", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    const char *series =
        fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100));
    schedule(t, "late", series);
    schedule(t, "skip", merged(t, series, J({"misfire": "skip"})));
    schedule(t, "graced", merged(t, series, J({"misfire": "skip", "grace_s": 400})));
    Scope *restarted = restart_core(t, base + 2000);
    set_core_time(t, base + 2500);
    await_frame(t, restarted, "$skill.skip");
    let_stack_finish(t);
    expect_instants(t, "late fires the newest missed one, and goes on", dues_of(t, restarted, "$skill.late"),
                    base + 1900, 600, 2);
    expect_instants(t, "skip fires none of them, and goes on", dues_of(t, restarted, "$skill.skip"),
                    base + 2500, 600, 1);
    expect_instants(t, "skip still fires one that is within its grace",
                    dues_of(t, restarted, "$skill.graced"), base + 1900, 600, 2);
}

SUITE("SCHEDULER-1/4.3/dropped-are-consumed", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    const char *series =
        fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100));
    schedule(t, "late", series);
    schedule(t, "skip", merged(t, series, J({"misfire": "skip"})));
    schedule(t, "spent", merged(t, series, J({"misfire": "skip", "count": 3})));
    Scope *restarted = restart_core(t, base + 2000);
    const char *four_used = J({"data": {"state": {"remaining": 6}}});
    expect_match(t, "under late", get_schedule(t, "late"), four_used);
    expect_match(t, "under skip", get_schedule(t, "skip"), four_used);
    set_core_time(t, base + 2500);
    expect_match(t, "the next fire counts them too", await_frame(t, restarted, "$skill.skip"),
                 J({"context": {"scheduler": {"remaining": 5}}}));
    expect_none(t, "a series whose count they used up never fires", restarted, "$skill.spent");
}

typedef struct {
    size_t missed;                  /* how many, 600 s apart */
    double first, fired_late, next; /* seconds after `base`; 0 for none */
} Report;

static void expect_report(Case *t, const Scope *scope, const char *name, double base, Report wanted)
{
    const Frame *report = expect_one(t, text(t, "%s: one report", name), scope, missed_report(t, name));
    expect_match(t, text(t, "%s: its fields", name), report,
                 fill(t, J({"data": {"skill_id": "$skill", "next": $1, "fired_late": $2}}),
                      wanted.next ? "@text" : NULL, wanted.fired_late ? "@any" : "@empty"));
    expect_instants(t, text(t, "%s: missed, oldest first", name), json_at(report->data, "missed"),
                    base + wanted.first, 600, wanted.missed);
    if (wanted.next)
        expect_time(t, text(t, "%s: next", name), time_at(report, "data.next"), base + wanted.next);
    if (!wanted.fired_late)
        return;
    /* Its shape and its value are judged apart, so that a gap in one hides no fault in the other. */
    const json_t *fired = json_at(report->data, "fired_late");
    expect_text(t, text(t, "%s: fired_late is one instant", name),
                json_is_string(fired)  ? "a text"
                : json_is_array(fired) ? "an array"
                                       : "no instant",
                "a text");
    expect_time(t, text(t, "%s: fired_late is the one that fired", name),
                time_at(report, json_is_array(fired) ? "data.fired_late.0" : "data.fired_late"),
                base + wanted.fired_late);
}

SUITE("SCHEDULER-1/4.3/missed-report", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    const char *series =
        fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100));
    schedule_from(t, "once", fill(t, J({"at": $1}), instant(t, base + 400)), REMOTE_CONTEXT);
    schedule(t, "late", series);
    schedule(t, "skip", merged(t, series, J({"misfire": "skip"})));
    schedule(t, "spent", merged(t, series, J({"misfire": "skip", "count": 3})));
    schedule(t, "graced", merged(t, series, J({"misfire": "skip", "grace_s": 400})));
    schedule(t, "future", fill(t, J({"at": $1}), instant(t, base + 2500)));
    Scope *restarted = restart_core(t, base + 2000);
    expect_report(t, restarted, "once", base, (Report){.first = 400, .missed = 1, .fired_late = 400});
    expect_report(t, restarted, "late", base,
                  (Report){.first = 100, .missed = 4, .fired_late = 1900, .next = 2500});
    expect_report(t, restarted, "skip", base, (Report){.first = 100, .missed = 4, .next = 2500});
    expect_report(t, restarted, "spent", base, (Report){.first = 100, .missed = 3});
    expect_report(t, restarted, "graced", base, (Report){.first = 100, .missed = 3, .next = 2500});
    set_core_time(t, base + 2500);
    await_frame(t, restarted, "$skill.future");
    expect_none(t, "a schedule that missed nothing is not reported", restarted, missed_report(t, "future"));
}

static const struct lateness latenesses[] = {
    {CASE("main", .needs = CORE), false},
    {CASE("after-downtime", ON_SETTABLE_CLOCK, .seconds = 2), true},
};

SUITE("SCHEDULER-1/4.3/report-before-late-fire", CASES(latenesses))
{
    const struct lateness *lateness = case_row(t);
    Scope *all = watch(t);
    if (lateness->restarts) {
        double base = core_time(t);
        schedule(t, "once", fill(t, J({"at": $1}), instant(t, base + 400)));
        schedule(t, "late", J({"every": {"seconds": 600}}));
        restart_core(t, base + 2000);
    } else {
        double asked = now();
        schedule(t, "once", fill(t, J({"at": $1, "grace_s": 0}), instant(t, unix_time() + 0.75)));
        guard_timing(t, asked, 0.75);
        schedule(t, "late", J({"every": {"seconds": 0.3}, "count": 1, "grace_s": 0}));
    }
    const Frame *once = given(t, "the one-shot fires", all, "$skill.once");
    const Frame *series = given(t, "the series fires", all, "$skill.late");
    expect_order(t, "for a one-shot", await_frame(t, all, missed_report(t, "once")), once);
    expect_order(t, "for a series", await_frame(t, all, missed_report(t, "late")), series);
}

SUITE("SCHEDULER-1/4.3/one-shot-deleted", .needs = CORE)
{
    Scope *all = watch(t);
    double asked = now();
    let(t, "due", instant(t, unix_time() + 0.75));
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
    cancel_schedule(t, "witness"); /* or the length of the list would vary */
    const Frame *list = list_schedules(t);
    given_match(t, "a pending one is listed", list, with_schedule(t, "pending"));
    expect_match(t, "the fired one is gone", list, without_schedule(t, "fired"));
    expect_match(t, "the reported one is gone", list, without_schedule(t, "skipped"));
    expect_match(t, "the late one is gone", list, without_schedule(t, "late"));
    expect_match(t, "the delay is gone", list, without_schedule(t, "delay"));

    /* As an alarm that sets itself anew: the request comes while the old one is being retired. */
    schedule(t, "rearmed", J({"in": {"seconds": 0.01}}));
    back_to_back(t, true);
    given(t, "one more fires", all, "$skill.rearmed");
    schedule(t, "rearmed", J({"in": {"seconds": 900}}));
    back_to_back(t, false);
    let_stack_react(t); /* the retiring may trail the answer */
    expect_match(t, "a successor under the same id stays", get_schedule(t, "rearmed"),
                 J({"data": {"record": {"in": {"seconds": 900}}}}));
}
