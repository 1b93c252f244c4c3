#include "SCHEDULER-1/clock.h"

#include <math.h>
#include <unistd.h>

SUITE("SCHEDULER-1/5.1/write-ahead", ON_SETTABLE_CLOCK, .seconds = 2)
{
    const char *later = fill(t, J({"at": $1}), instant(t, core_time(t) + DAY));
    schedule(t, "dropped", later);
    back_to_back(t, true); /* so that the kill follows both answers at once */
    Scope *cancel = send_scheduler(t, "cancel", J({"id": "$skill-dropped"}), NULL);
    schedule(t, "kept", later);
    given(t, "the cancel is accepted", cancel, "ovos.scheduler.cancel.response" J({"data": {"ok": true}}));
    restart_core(t, core_time(t) + 100);
    const Frame *list = list_schedules(t);
    expect_match(t, "an answered schedule survives", list, with_schedule(t, "kept"));
    expect_match(t, "an answered cancel survives", list, without_schedule(t, "dropped"));

    /* A kill takes a moment, in which a write that trails the answer could finish. A read takes far less. */
    schedule(t, "fresh", J({"in": {"seconds": 900}}));
    const char *store = file_holding(t, "$state", "$skill-fresh");
    expect_value(t, "the store holds a schedule when its answer comes", store, J("@text"));
    if (!store)
        return;
    schedule(t, "fresh", J({"in": {"seconds": 900}, "data": {"version": "$id"}}));
    expect_value(t, "it holds a replacement when its answer comes", file_holding(t, "$state", "$id"),
                 J("@text"));

    /* The cancel above was followed by a schedule, whose write may have carried both. A journal would keep
     * the id, so any change will do. */
    const char *before = read_file(t, store);
    given_match(t, "a cancel is accepted", cancel_schedule(t, "fresh"), J({"data": {"ok": true}}));
    expect_text(t, "the store has changed when a cancel's answer comes",
                g_strcmp0(read_file(t, store), before) ? "changed" : "unchanged", "changed");
}

SUITE("SCHEDULER-1/5.1/fire-persisted", ON_SETTABLE_CLOCK, .seconds = 2)
{
    Scope *all = watch(t);
    double base = core_time(t);
    schedule(t, "witness", fill(t, J({"at": $1}), instant(t, base + 400)));
    schedule(t, "done", fill(t, J({"at": $1}), instant(t, base + 0.2)));
    schedule(t, "rung",
             fill(t, J({"every": {"seconds": 86400, "start": $1}, "count": 5}), instant(t, base + 0.2)));
    const Frame *fire = given(t, "it fires before the crash", all, "$skill.rung");
    given(t, "a one-shot fires before the crash", all, "$skill.done");
    let_stack_react(t); /* the write may follow the fire */

    Scope *restarted = restart_core(t, base + 2000);
    given(t, "what was missed is replayed", restarted, "$skill.witness");
    const Frame *restored = get_schedule(t, "rung");
    given_match(t, "it is restored", restored, J({"data": {"record": {"id": "$skill-rung"}}}));
    expect_time(t, "last_fired survives", time_at(restored, "data.state.last_fired"), due_of(fire));
    expect_none(t, "it does not fire again", restarted, "$skill.rung");
    expect_none(t, "it is not reported as missed", restarted, missed_report(t, "rung"));
    expect_none(t, "the one-shot does not fire again", restarted, "$skill.done");
}

/* The store's path, once it holds the schedule "stored". Only a store in JSON can be read here. */
static const char *json_store(Case *t, const json_t **content)
{
    const char *path = file_holding(t, "$state", "$skill-stored");
    given_value(t, "the state folder holds the schedule", path, J("@text"));
    *content = json_at(file_as_frame(t, path)->data, "json");
    if (!*content)
        cannot_judge(t, "the store is not one JSON document, the only format that this suite reads");
    return path;
}

/* A second name for the file shows whether a write goes into it, where a crash would cut the document off. */
SUITE("SCHEDULER-1/5.1/atomic-write", ON_SETTABLE_CLOCK)
{
    const json_t *before;
    schedule(t, "stored", J({"in": {"seconds": 900}}));
    if (link(expand(t, json_store(t, &before)), expand(t, "$tmp/$nonce")) != 0)
        cannot_judge(t, "cannot make a hard link to the store");
    schedule(t, "added", J({"in": {"seconds": 900}}));
    given_value(t, "the store is written again", file_holding(t, "$state", "$skill-added"), J("@text"));
    expect_text(t, "the old file is replaced, not written over",
                file_holding(t, "$tmp/$nonce", "$skill-added"), NULL);
}

SUITE("SCHEDULER-1/5.1/store-in-state-folder", ON_SETTABLE_CLOCK)
{
    schedule(t, "stored", J({"in": {"seconds": 900}}));
    expect_value(t, "it is under the state folder", file_holding(t, "$state", "$skill-stored"), J("@text"));
    expect_text(t, "it is not under the configuration folder", file_holding(t, "$config", "$skill-stored"),
                NULL);
}

static const json_t *find_match(Case *t, const json_t *value, const char *pattern)
{
    const json_t *found = matches(t, value, pattern) ? value : NULL;
    for (size_t i = 0; !found && i < json_array_size(value); i++)
        found = find_match(t, json_array_get(value, i), pattern);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        found = found ?: find_match(t, member, pattern);
    return found;
}

static void expect_stored(Case *t, const char *label, const char *name, const char *fields)
{
    const json_t *store;
    json_store(t, &store);
    const char *record = merged(t, fill(t, J({"id": "$skill-$1", "event": "$skill.$1"}), name), fields);
    expect_value(t, label, find_match(t, store, record), J("@object"));
}

SUITE("SCHEDULER-1/5.1/store-holds-records", ON_SETTABLE_CLOCK)
{
    const char *fields =
        J({"local": {"time": "07:30", "days": ["tue", "mon"], "zone": "Asia/Tokyo"}, "count": 4,
           "until": "2991-03-29T07:30:00+01:00", "data": {"tea": [1, "två"]},
           "misfire": "skip", "grace_s": 7});
    schedule_from(t, "stored", fields, REMOTE_CONTEXT);
    expect_stored(t, "every field is there as it was sent", "stored",
                  merged(t, fields, nested(t, "context", REMOTE_CONTEXT)));

    static const char *const timings[][2] = {
        {"at", J({"at": "2991-03-29T07:30:00+01:00"})},
        {"in", J({"in": {"seconds": 900.5}})},
        {"every", J({"every": {"seconds": 900, "start": "2991-03-29T07:30:00-09:30"}})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
        schedule(t, timings[i][0], timings[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
        expect_stored(t, text(t, "so is a record with %s", timings[i][0]), timings[i][0], timings[i][1]);
}

SUITE("SCHEDULER-1/5.2/no-duplicates", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    double asked = now();
    const char *series =
        fill(t, J({"every": {"seconds": 900, "start": $1}, "count": 5}), instant(t, unix_time() + 1));
    schedule(t, "ring", series);
    schedule(t, "ring", series);
    guard_timing(t, asked, 1);
    expect_match(t, "one record", list_schedules(t), J({"data": {"schedules": {"@length": 1}}}));
    expect_one(t, "one fire, though it is sent again afterwards", all, "$skill.ring");
    let_stack_react(t); /* the state may change after the fire is sent */
    schedule(t, "ring", series);
    expect_match(t, "sending it again gives back no occurrence", get_schedule(t, "ring"),
                 J({"data": {"state": {"remaining": 4}}}));
    let_time_pass(t, 0.6);
}

SUITE("SCHEDULER-1/5.3/ephemeral", ON_SETTABLE_CLOCK, .seconds = 2)
{
    Scope *all = watch(t);
    double base = core_time(t);
    schedule(t, "future", fill(t, J({"at": $1}), instant(t, base + 2500)));
    schedule(t, "fleeting", fill(t, J({"at": $1, "ephemeral": true}), instant(t, base + 400)));
    schedule(
        t, "passing",
        fill(t, J({"every": {"seconds": 2400, "start": $1}, "ephemeral": true}), instant(t, base + 0.2)));
    expect(t, "it fires while the scheduler lives", all, "$skill.passing");
    let_stack_react(t); /* a write may follow the fire */
    expect_text(t, "it is never stored",
                file_holding(t, "$state", "$skill-fleeting") ?: file_holding(t, "$state", "$skill-passing"),
                NULL);

    Scope *restarted = restart_core(t, base + 2000);
    const Frame *list = list_schedules(t);
    given_match(t, "a lasting schedule is restored", list, with_schedule(t, "future"));
    expect_match(t, "it is not restored", list, without_schedule(t, "passing"));
    set_core_time(t, base + 2500);
    await_frame(t, restarted, "$skill.future");
    expect_none(t, "it never fires after a restart", restarted, "$skill.fleeting|$skill.passing");
    expect_none(t, "it is not reported as missed", restarted, missed_report(t, "fleeting"));

    schedule(t, "changing", J({"in": {"seconds": 900}}));
    schedule(t, "changing", J({"in": {"seconds": 900}, "ephemeral": true, "data": {"version": "$id"}}));
    expect_text(t, "it is not stored when it replaces a lasting one", file_holding(t, "$state", "$id"), NULL);
}

SUITE("SCHEDULER-1/5.4/ready-before-replay", ON_SETTABLE_CLOCK, .seconds = 2)
{
    double base = core_time(t);
    schedule(t, "late",
             fill(t, J({"every": {"seconds": 600, "start": $1}, "count": 10}), instant(t, base + 100)));
    schedule(t, "once", fill(t, J({"at": $1}), instant(t, base + 400)));
    Scope *restarted = restart_core(t, base + 2000);
    const Frame *ready = await_frame(t, restarted, SCHEDULER_READY);
    expect_order(t, "ready precedes the first report", ready, await_frame(t, restarted, SCHEDULER_MISSED));
    expect_order(t, "ready precedes the first fire", ready, await_frame(t, restarted, "$skill.*"));
    expect_order(t, "the replay waits for no request", await_frame(t, restarted, "$skill.once"),
                 first_frame(t, restarted, "ovos.scheduler.list.response"));
}

SUITE("SCHEDULER-1/5.4/ready-payload", ON_SETTABLE_CLOCK, .seconds = 2)
{
    expect_match(t, "on a first boot", first_frame(t, since_boot(t), SCHEDULER_READY),
                 J({"data": {"schedules": 0, "missed": 0, "clock": "synchronized"}}));

    Scope *all = watch(t);
    double midnight = ceil(core_time(t) / DAY) * DAY;
    set_core_time(t, midnight);
    /* Five that miss something, three that do not, and two that are not restored. */
    schedule(t, "once", fill(t, J({"at": $1}), instant(t, midnight + 400)));
    schedule(t, "delay", J({"in": {"seconds": 400}}));
    schedule(t, "late", J({"every": {"seconds": 600}}));
    schedule(t, "skip", J({"every": {"seconds": 600}, "misfire": "skip"}));
    schedule(t, "spent", J({"every": {"seconds": 600}, "misfire": "skip", "count": 2}));
    schedule(t, "future", fill(t, J({"at": $1}), instant(t, midnight + 2500)));
    schedule(t, "graced", fill(t, J({"at": $1, "grace_s": 600}), instant(t, midnight + 1900)));
    schedule(t, "zoned", J({"local": {"time": "12:00", "zone": "Etc/UTC"}}));
    schedule(t, "fleeting", J({"in": {"seconds": 400}, "ephemeral": true}));
    schedule(t, "done", fill(t, J({"at": $1}), instant(t, core_time(t) + 0.2)));
    given(t, "a one-shot fires before the crash", all, "$skill.done");
    let_stack_react(t); /* the write may follow the fire */
    const Frame *ready = await_frame(t, restart_core(t, midnight + 2000), SCHEDULER_READY);
    expect_match(t, "after downtime", ready,
                 J({"data": {"schedules": 8, "missed": {"@between": [5, 6]}, "clock": "synchronized"}}));
    expect_match(t, "one that is within its grace has missed nothing", ready, J({"data": {"missed": 5}}));
}

SUITE("SCHEDULER-1/5.4/schedules-restored", ON_SETTABLE_CLOCK, .seconds = 2)
{
    Scope *all = watch(t);
    double base = core_time(t);
    schedule(t, "future", fill(t, J({"at": $1, "data": {"tea": "ready"}}), instant(t, base + 2500)));
    schedule(t, "late", J({"every": {"seconds": 600}}));
    schedule(t, "zoned", J({"local": {"time": "12:00", "zone": "Asia/Tokyo"}}));
    schedule(t, "rung",
             fill(t, J({"every": {"seconds": 86400, "start": $1}, "count": 5}), instant(t, base + 0.2)));
    given(t, "a series fires before the crash", all, "$skill.rung");
    let_stack_react(t); /* the write may follow the fire */

    Scope *restarted = restart_core(t, base + 2000);
    const Frame *list = list_schedules(t);
    expect_match(t, "future is listed", list, with_schedule(t, "future"));
    expect_match(t, "late is listed", list, with_schedule(t, "late"));
    expect_match(t, "zoned is listed", list, with_schedule(t, "zoned"));
    expect_match(t, "a series has no more occurrences left than before", get_schedule(t, "rung"),
                 J({"data": {"state": {"remaining": 4}}}));
    set_core_time(t, base + 2500);
    const Frame *fire = await_frame(t, restarted, "$skill.future");
    expect_match(t, "a one-shot fires with its data", fire, J({"data": {"@exact": {"tea": "ready"}}}));
    expect_time(t, "at its instant", due_of(fire), base + 2500);
}
