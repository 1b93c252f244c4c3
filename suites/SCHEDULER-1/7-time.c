#include "SCHEDULER-1/restarts.h"

/* A wall-clock series that occurs in the same second as `time`. */
static void schedule_daily(Case *t, double time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((gint64)time);
    g_autofree char *reading = g_date_time_format(moment, "%H:%M:%S");
    let(t, "reading", reading);
    schedule(t, "daily", J({"local": {"time": "$reading", "zone": "Etc/UTC"}}));
}

SUITE("SCHEDULER-1/7.1/step-forward", ON_SETTABLE_CLOCK)
{
    Scope *all = watch(t);
    double start = let_instant(t, "start", core_time(t) + HOUR);
    schedule(t, "late", J({"every": {"seconds": 600, "start": "$start"}}));
    schedule(t, "skip", J({"at": "$start", "misfire": "skip"}));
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
    double start = let_instant(t, "start", core_time(t) + HOUR);
    schedule(t, "series", J({"every": {"seconds": 600, "start": "$start"}}));
    schedule_daily(t, start);
    set_core_time(t, start);
    given(t, "the first occurrence fires", all, "$skill.series");
    given(t, "a wall-clock series fires", all, "$skill.daily");

    double asked = now(), soon = let_instant(t, "soon", core_time(t) + 0.4);
    schedule(t, "soon", J({"at": "$soon", "grace_s": 3600}));
    set_core_time(t, start - 1000);
    guard_timing(t, asked, 0.4);
    let_time_pass(t, 1);
    expect_settled_count(t, "what moved into the future does not fire yet", all, "$skill.soon", 0);

    set_core_time(t, start + 10);
    expect_time(t, "it fires when its instant comes", due_of(await_frame(t, all, "$skill.soon")), soon);
    expect_one(t, "the occurrence that is passed again does not fire again", all, "$skill.series");
    expect_one(t, "nor does that of a wall-clock series", all, "$skill.daily");
}

SUITE("SCHEDULER-1/7.2/write-time-recorded", ON_SETTABLE_CLOCK)
{
    expect_match(t, "ready says that the clock is behind", with_unset_clock(t).ready,
                 J({"data": {"clock": "unsynchronized"}}));
}

static Frame clock_was_set(const Restart *restart)
{
    return (Frame){.seq = (size_t)json_integer_value(json_at(restart->notes, "set_after")),
                   .kind = ENTRY_BUS,
                   .sender = "core",
                   .type = "the setting of the clock"};
}

SUITE("SCHEDULER-1/7.2/defer-while-unsynchronized", ON_SETTABLE_CLOCK)
{
    Restart restart = with_unset_clock(t);
    Frame set = clock_was_set(&restart);
    expect_match(t, "a request is accepted",
                 first_frame(t, restart.restarted, "ovos.scheduler.schedule.response"),
                 J({"data": {"ok": true}}));
    expect_value(t, "it is stored", json_at(restart.notes, "stored.early"), "true");
    expect_none_before(t, "nothing is evaluated yet", restart.restarted, "$skill.*|" SCHEDULER_MISSED, &set);
    expect_settled_count(t, "it fires in the end", restart.restarted, "$skill.early", 1);
    expect_time(t, "a series keeps the start that it was given",
                time_at(first_frame(t, restart.restarted, "ovos.scheduler.get.response"), "data.state.next"),
                restart.base + 900);
}

SUITE("SCHEDULER-1/7.2/replay-when-synchronized", ON_SETTABLE_CLOCK)
{
    Restart restart = with_unset_clock(t);
    Frame set = clock_was_set(&restart);
    Scope *since = after(t, restart.restarted, &set);
    const Frame *ready = first_frame(t, since, SCHEDULER_READY);
    expect_match(t, "a second ready", ready,
                 J({"data": {"clock": "synchronized", "schedules": 3, "missed": 1}}));
    expect_order(t, "then the report", ready, first_frame(t, since, missed_report(t, "early")));
    expect_order(t, "then the late fire", ready, first_frame(t, since, "$skill.early"));
}
