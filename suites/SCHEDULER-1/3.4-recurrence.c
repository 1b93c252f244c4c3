#include "SCHEDULER-1/clock.h"

#include <math.h>
#include <unistd.h>

SUITE("SCHEDULER-1/3.4.1/period", .needs = CORE, .seconds = 2)
{
    double asked = unix_time();
    const Frame *hourly = schedule(t, "hourly", J({"every": {"seconds": 3600}}));
    expect_time_between(t, "start defaults to a period after acceptance", time_at(hourly, "data.next"),
                        asked + HOUR, unix_time() + HOUR);
    double begun = asked - 2.5 * HOUR;
    const Frame *old =
        schedule(t, "old",
                 fill(t, J({"every": {"seconds": 3600, "start": $1}, "misfire": "skip"}), instant(t, begun)));
    /* An occurrence that is past but not yet consumed may count as the next. */
    double next = time_at(old, "data.next");
    expect_time(t, "a start in the past sets the phase too", next,
                begun + CLAMP(round((next - begun) / HOUR), 0, 3) * HOUR);

    Scope *all = watch(t);
    double since = now(), start = unix_time() + 0.75;
    schedule(t, "ring",
             fill(t, J({"every": {"seconds": 0.375, "start": $1}, "count": 3}), instant(t, start)));
    guard_timing(t, since, 0.75);
    await_frame(t, all, "$skill.ring");
    expect_count(t, "each occurrence fires", all, "$skill.ring", 3);
    expect_instants(t, "they are whole periods after start", dues_of(t, all, "$skill.ring"), start, 0.375, 3);
}

SUITE("SCHEDULER-1/3.4.1/late-fire-shifts-nothing", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    schedule(t, "late",
             fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100)));
    Scope *restarted = restart_core(t, base + 2000);
    const Frame *late = given(t, "the series fires late", restarted, "$skill.late");
    expect_time(t, "next stays on the period", time_at(get_schedule(t, "late"), "data.state.next"),
                base + 2500);
    set_core_time(t, base + 2500);
    expect_time(t, "the next fire is due on the period",
                due_of(await_frame(t, after(t, restarted, late), "$skill.late")), base + 2500);
}

SUITE("SCHEDULER-1/3.4.1/replacement-keeps-phase", .needs = CORE)
{
    double start = unix_time() + 1000;
    const char *hourly = J({"every": {"seconds": 3600, "start": $1}});
    schedule(t, "ring", fill(t, hourly, instant(t, start)));
    const Frame *same = schedule(t, "ring", J({"every": {"seconds": 3600}, "data": {"new": true}}));
    expect_time(t, "the same period keeps its next occurrence", time_at(same, "data.next"), start);
    expect_time(t, "the stored start is kept", time_at(get_schedule(t, "ring"), "data.record.every.start"),
                start);

    const Frame *moved = schedule(t, "ring", fill(t, hourly, instant(t, start + 500)));
    expect_time(t, "a new start is taken", time_at(moved, "data.next"), start + 500);
    double asked = unix_time();
    const Frame *other = schedule(t, "ring", J({"every": {"seconds": 7200}}));
    expect_time_between(t, "another period starts afresh", time_at(other, "data.next"), asked + 2 * HOUR,
                        unix_time() + 2 * HOUR);
    let_time_pass(t, 0.05); /* so that a fresh start would be a later one */
    expect_time(t, "a start that the scheduler chose is kept too",
                time_at(schedule(t, "ring", J({"every": {"seconds": 7200}})), "data.next"),
                time_at(other, "data.next"));
}

/* Midnight UTC on the last Sunday of a month of 31 days, in core's next year. */
static double last_sunday(Case *t, int month)
{
    g_autoptr(GDateTime) today = g_date_time_new_from_unix_utc((gint64)core_time(t));
    g_autoptr(GDateTime) last = g_date_time_new_utc(g_date_time_get_year(today) + 1, month, 31, 0, 0, 0);
    return (double)g_date_time_to_unix(last) - g_date_time_get_day_of_week(last) % 7 * DAY;
}

static double first_occurrence(Case *t, const char *name, const char *rule)
{
    return time_at(schedule(t, name, nested(t, "local", rule)), "data.next");
}

/* It is Sunday 20:00 in UTC, and Monday 05:00 in Tokyo. */
SUITE("SCHEDULER-1/3.4.2/local-time", ON_SETTABLE_CLOCK)
{
    double evening = last_sunday(t, 1) + 20 * HOUR;
    set_core_time(t, evening);
    expect_time(t, "a time that has passed today is tomorrow's",
                first_occurrence(t, "daily", J({"time": "04:00:15", "zone": "Asia/Tokyo"})),
                evening + 23 * HOUR + 15);
    double monday = evening + 2.5 * HOUR;
    expect_time(
        t, "days are those of the zone",
        first_occurrence(t, "ring", J({"time": "07:30", "days": ["thu", "mon"], "zone": "Asia/Tokyo"})),
        monday);
    static const char *const days[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
    for (size_t i = 0; i < G_N_ELEMENTS(days); i++)
        expect_time(
            t, text(t, "%s names its day", days[i]),
            first_occurrence(t, days[i],
                             fill(t, J({"time": "23:30", "days": [$1], "zone": "Asia/Tokyo"}), days[i])),
            monday + 16 * HOUR + (double)i * DAY);
    expect_time(t, "by default a Sunday counts too, west of Greenwich",
                first_occurrence(t, "west", J({"time": "23:00", "zone": "Pacific/Honolulu"})),
                evening + 13 * HOUR);

    Scope *all = watch(t);
    set_core_time(t, monday);
    expect_time(t, "it fires then", due_of(await_frame(t, all, "$skill.ring")), monday);
    expect_time(t, "unlisted days are passed over", time_at(get_schedule(t, "ring"), "data.state.next"),
                monday + 3 * DAY);
}

/* At 01:00 UTC on that Sunday, Berlin goes from 02:00 to 03:00, and Nuuk from Saturday 23:00 to midnight. */
SUITE("SCHEDULER-1/3.4.2/spring-gap", ON_SETTABLE_CLOCK)
{
    double change = last_sunday(t, 3) + HOUR;
    set_core_time(t, change - 6 * HOUR);
    Scope *all = watch(t);
    schedule(t, "ring", J({"local": {"time": "02:30", "zone": "Europe/Berlin"}}));
    expect_time(t, "a gap that ends on an unlisted day is skipped",
                first_occurrence(t, "nuuk", J({"time": "23:30", "days": ["sat"], "zone": "America/Nuuk"})),
                change + 7 * DAY - 0.5 * HOUR);
    expect_time_between(
        t, "a gap that ends on a listed day is not",
        first_occurrence(t, "weekend", J({"time": "23:30", "days": ["sat", "sun"], "zone": "America/Nuuk"})),
        change, change + 1);

    set_core_time(t, change + 1);
    /* The spec promises nothing finer than a second. */
    expect_time_between(t, "it is due when the gap ends", due_of(await_frame(t, all, "$skill.ring")), change,
                        change + 1);
    expect_time(t, "the next day's is at the usual reading",
                time_at(get_schedule(t, "ring"), "data.state.next"), change + DAY - 0.5 * HOUR);
}

/* At 01:00 UTC on that Sunday, Berlin goes from 03:00 back to 02:00. */
SUITE("SCHEDULER-1/3.4.2/autumn-overlap", ON_SETTABLE_CLOCK)
{
    double change = last_sunday(t, 10) + HOUR, first = change - 0.5 * HOUR;
    set_core_time(t, change - 6 * HOUR);
    Scope *all = watch(t);
    schedule(t, "ring", J({"local": {"time": "02:30", "zone": "Europe/Berlin"}}));
    schedule(t, "witness", fill(t, J({"at": $1}), instant(t, first + HOUR)));

    set_core_time(t, first);
    expect_time(t, "it is due at the first reading", due_of(await_frame(t, all, "$skill.ring")), first);
    expect_time(t, "a rule made between the two readings waits for the next night",
                first_occurrence(t, "between", J({"time": "02:15", "zone": "Europe/Berlin"})),
                first + 0.75 * HOUR + DAY);
    set_core_time(t, first + HOUR);
    given(t, "the second reading is reached", all, "$skill.witness");
    expect_one(t, "it fires once that night", all, "$skill.ring");
    expect_time(t, "the next is the following night's", time_at(get_schedule(t, "ring"), "data.state.next"),
                first + HOUR + DAY);
}

/* To "Conform/$skill": a zone of the case's own, since core caches the rules of one that it has read. */
static void give_zone_rules(Case *t, const char *model)
{
    const char *link = expand(t, "$home/zones/Conform/$skill");
    const char *target = text(t, "/usr/share/zoneinfo/%s", model);
    g_mkdir_with_parents(expand(t, "$home/zones/Conform"), 0777);
    unlink(link);
    if (access(target, R_OK) != 0 || symlink(target, link) != 0)
        cannot_judge(t, "cannot make a time zone from %s: is tzdata installed?", target);
}

SUITE("SCHEDULER-1/3.4.2/zone-rules-change", ON_SETTABLE_CLOCK, .seconds = 2)
{
    /* At 18:00 UTC, so that noon in neither zone falls into the downtime. */
    double evening = (floor(core_time(t) / DAY) + 1.75) * DAY;
    set_core_time(t, evening);
    give_zone_rules(t, "Asia/Tokyo");
    expect_time(t, "noon under the old rules",
                first_occurrence(t, "zoned", J({"time": "12:00", "zone": "Conform/$skill"})),
                evening + 9 * HOUR);
    give_zone_rules(t, "Asia/Kolkata");
    restart_core(t, evening + 2000);
    expect_time(t, "noon under the new rules", time_at(get_schedule(t, "zoned"), "data.state.next"),
                evening + 12.5 * HOUR);
}

SUITE("SCHEDULER-1/3.4.3/delay-is-monotonic", ON_SETTABLE_CLOCK, .seconds = 2)
{
    Scope *all = watch(t);
    double start = core_time(t);
    schedule(t, "witness", fill(t, J({"at": $1}), instant(t, start + 600)));
    schedule(t, "long", J({"in": {"seconds": 300}}));
    set_core_time(t, start + HOUR);
    given(t, "the step forward is noticed", all, "$skill.witness");

    double asked = now();
    schedule(t, "short", J({"in": {"seconds": 0.6}}));
    set_core_time(t, start + HOUR + 900);
    const Frame *fire = expect(t, "a delay ends after a step forward", all, "$skill.short");
    expect_text(t, "it does not end early", !fire->missing && fire->at < asked + 0.6 ? "too early" : NULL,
                NULL);
    expect_none_yet(t, "a step over a delay does not end it", all, "$skill.long");
    expect_none_yet(t, "nor does it count as missed", all, missed_report(t, "long"));

    asked = now();
    schedule(t, "back", J({"in": {"seconds": 0.4}}));
    set_core_time(t, start + HOUR);
    guard_timing(t, asked, 0.4);
    expect(t, "a step back does not prolong a delay", all, "$skill.back");
}

SUITE("SCHEDULER-1/3.4.3/delay-spans-restart", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double asked = core_time(t);
    schedule(t, "delay", J({"in": {"seconds": 400}}));
    double answered = core_time(t);
    const Frame *fire = expect_one(t, "it fires once", restart_core(t, asked + 2000), "$skill.delay");
    /* An estimate may be made anew at each write, so it is good to a second. */
    expect_time_between(t, "it is due at the estimate", due_of(fire), asked + 399, answered + 401);
}
