#include "SCHEDULER-1/clock.h"

/* A wall-clock series that occurs in the same second as `time`. */
static void schedule_daily(Case *t, double time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((gint64)time);
    g_autofree char *reading = g_date_time_format(moment, "%H:%M:%S");
    schedule(t, "daily", fill(t, J({"local": {"time": $1, "zone": "Etc/UTC"}}), reading));
}

SUITE("SCHEDULER-1/7.1/step-forward", ON_SETTABLE_CLOCK)
{
    Scope *all = watch(t);
    double start = core_time(t) + HOUR;
    schedule(t, "late", fill(t, J({"every": {"seconds": 600, "start": $1}}), instant(t, start)));
    schedule(t, "skip", fill(t, J({"at": $1, "misfire": "skip"}), instant(t, start)));
    schedule_daily(t, start);
    set_core_time(t, start + 1500);
    expect_instants(t, "what was jumped over is reported",
                    json_at(await_frame(t, all, missed_report(t, "late"))->data, "missed"), start, 600, 3);
    expect_time(t, "the late fire is the newest", due_of(expect_one(t, "one late fire", all, "$skill.late")),
                start + 1200);
    expect(t, "a one-shot is reported too", all, missed_report(t, "skip"));
    expect_none(t, "and skipped", all, "$skill.skip");
    expect(t, "a wall-clock series is reported too", all, missed_report(t, "daily"));
    expect_time_between(t, "its late fire says when it was emitted",
                        time_at(await_frame(t, all, "$skill.daily"), "context.scheduler.fired"), start + 1499,
                        core_time(t) + 1);
}

SUITE("SCHEDULER-1/7.1/step-back", ON_SETTABLE_CLOCK, .seconds = 3)
{
    Scope *all = watch(t);
    double start = core_time(t) + HOUR;
    schedule(t, "series", fill(t, J({"every": {"seconds": 600, "start": $1}}), instant(t, start)));
    schedule_daily(t, start);
    set_core_time(t, start);
    given(t, "the first occurrence fires", all, "$skill.series");
    given(t, "a wall-clock series fires", all, "$skill.daily");

    double asked = now(), soon = core_time(t) + 0.4;
    schedule(t, "soon", fill(t, J({"at": $1, "grace_s": 3600}), instant(t, soon)));
    set_core_time(t, start - 1000);
    guard_timing(t, asked, 0.4);
    let_time_pass(t, 1);
    expect_none_yet(t, "what moved into the future does not fire yet", all, "$skill.soon");

    set_core_time(t, start + 10);
    expect_time(t, "it fires when its instant comes", due_of(await_frame(t, all, "$skill.soon")), soon);
    expect_one(t, "the occurrence that is passed again does not fire again", all, "$skill.series");
    expect_one(t, "nor does that of a wall-clock series", all, "$skill.daily");
}

/* Two days on, nothing but the time of the last write shows that a day earlier is the past. */
SUITE("SCHEDULER-1/7.2/write-time-recorded", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t) + 2 * DAY;
    set_core_time(t, base);
    schedule(t, "kept", fill(t, J({"at": $1}), instant(t, base + DAY)));
    expect_match(t, "ready says that the clock is behind",
                 await_frame(t, restart_core(t, base - DAY), SCHEDULER_READY),
                 J({"data": {"clock": "unsynchronized"}}));
    /* The next case must not find the scheduler still waiting for its clock. */
    Scope *set = watch(t);
    set_core_time(t, base + 100);
    await_frame(t, set, SCHEDULER_READY);
}

SUITE("SCHEDULER-1/7.2/defer-while-unsynchronized", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t) + 2 * DAY;
    set_core_time(t, base);
    schedule(t, "kept", fill(t, J({"at": $1}), instant(t, base + DAY)));

    /* One is stored that the unset clock makes due at the start. A fire marks `base` as past, since this
     * write is made with the clock set back. */
    Scope *before = watch(t);
    schedule(t, "rung",
             fill(t, J({"every": {"seconds": 864000, "start": $1}}), instant(t, core_time(t) + 0.2)));
    given(t, "a series fires before the crash", before, "$skill.rung");
    let_stack_react(t); /* the write may follow the fire */
    set_core_time(t, base - DAY - 2 * HOUR);
    schedule(t, "stored", fill(t, J({"at": $1}), instant(t, base - DAY - HOUR)));

    Scope *restarted = restart_core(t, base - DAY);
    expect_match(t, "a request is accepted",
                 try_schedule(t, "early", fill(t, J({"at": $1}), instant(t, core_time(t) + 0.1)), NULL),
                 J({"data": {"ok": true}}));
    expect_value(t, "it is stored", file_holding(t, "$state", "$skill-early"), J("@text"));
    try_schedule(t, "anchored", fill(t, J({"every": {"seconds": 3600, "start": $1}}), instant(t, base + 900)),
                 NULL);
    let_time_pass(t, 1.1);
    expect_none_yet(t, "nothing is evaluated yet", restarted, "$skill.*|" SCHEDULER_MISSED);

    set_core_time(t, base + 100);
    expect_one(t, "it fires in the end", restarted, "$skill.early");
    expect_one(t, "so does the one that was stored", restarted, "$skill.stored");
    let_stack_react(t); /* the replay may go on after the fire */
    expect_time(t, "a series keeps the start that it was given",
                time_at(get_schedule(t, "anchored"), "data.state.next"), base + 900);
}

SUITE("SCHEDULER-1/7.2/replay-when-synchronized", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t) + 2 * DAY;
    set_core_time(t, base);
    schedule(t, "kept", fill(t, J({"at": $1}), instant(t, base + DAY)));
    restart_core(t, base - DAY);
    try_schedule(t, "early", fill(t, J({"at": $1}), instant(t, core_time(t) + 0.1)), NULL);
    try_schedule(t, "anchored", fill(t, J({"every": {"seconds": 3600, "start": $1}}), instant(t, base + 900)),
                 NULL);
    let_time_pass(t, 1.1); /* a replay that does not wait for the clock is then over */

    Scope *set = watch(t);
    set_core_time(t, base + 100);
    const Frame *ready = await_frame(t, set, SCHEDULER_READY);
    expect_match(t, "a second ready", ready,
                 J({"data": {"clock": "synchronized", "schedules": 3, "missed": 1}}));
    expect_order(t, "then the report", ready, await_frame(t, set, missed_report(t, "early")));
    expect_order(t, "then the late fire", ready, await_frame(t, set, "$skill.early"));
}
