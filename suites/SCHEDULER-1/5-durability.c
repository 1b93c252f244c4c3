#include "SCHEDULER-1/restarts.h"

#include <unistd.h>

SUITE("SCHEDULER-1/5.1/write-ahead", ON_SETTABLE_CLOCK)
{
    Restart restart = with_unset_clock(t);
    expect_that(t, "an answered schedule survives", listed_schedule(t, restart.list, "kept"), "missing");
    expect_that(t, "an answered cancel survives", !listed_schedule(t, restart.list, "dropped"), "listed");

    /* A kill takes a moment, in which a write that trails the answer could finish. A read takes far less. */
    schedule(t, "fresh", J({"in": {"seconds": 900}}));
    const char *store = file_holding(t, "$state", "$skill-fresh");
    expect_that(t, "the store holds a schedule when its answer comes", store, "missing");
    if (!store)
        return;
    schedule(t, "fresh", J({"in": {"seconds": 900}, "data": {"version": "$id"}}));
    expect_that(t, "it holds a replacement when its answer comes", file_holding(t, "$state", "$id"),
                "missing");

    /* The cancel above was followed by a schedule, whose write may have carried both. A journal would keep
     * the id, so any change will do. */
    const char *before = read_file(t, store);
    given_match(t, "a cancel is accepted", ask_scheduler(t, "cancel", J({"id": "$skill-fresh"}), NULL),
                J({"data": {"ok": true}}));
    expect_that(t, "the store has changed when a cancel's answer comes",
                g_strcmp0(read_file(t, store), before) != 0, "unchanged");
}

SUITE("SCHEDULER-1/5.1/fire-persisted", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    const Frame *fire = given(t, "it fires before the crash", restart.whole, "$skill.rung");
    const json_t *restored = listed_schedule(t, restart.list, "rung");
    given_that(t, "it is restored", restored, "missing");
    expect_time(t, "last_fired survives", time_of(json_at(restored, "state.last_fired")), due_of(fire));
    expect_settled_count(t, "it does not fire again", restart.restarted, "$skill.rung", 0);
    expect_settled_count(t, "it is not reported as missed", restart.restarted, missed_report(t, "rung"), 0);
    given(t, "a one-shot fires before the crash", restart.whole, "$skill.done");
    expect_settled_count(t, "the one-shot does not fire again", restart.restarted, "$skill.done", 0);
}

/* The store's path, once it holds the schedule "stored". Only a store in JSON can be read here. */
static const char *json_store(Case *t, const json_t **content)
{
    const char *path = file_holding(t, "$state", "$skill-stored");
    given_that(t, "the state folder holds the schedule", path, "missing");
    *content = json_at(look_at_file(t, path)->data, "json");
    if (!*content)
        cannot_judge(t, "the store is not one JSON document, the only format that this suite reads");
    return path;
}

/* A second name for the file shows whether a write goes into it, where a crash would cut the document off. */
SUITE("SCHEDULER-1/5.1/atomic-write", ON_SETTABLE_CLOCK)
{
    const json_t *before;
    schedule(t, "stored", J({"in": {"seconds": 900}}));
    if (link(json_store(t, &before), expand(t, "$tmp/$nonce")) != 0)
        cannot_judge(t, "cannot make a hard link to the store");
    schedule(t, "added", J({"in": {"seconds": 900}}));
    given_that(t, "the store is written again", file_holding(t, "$state", "$skill-added"), "missing");
    expect_that(t, "the old file is replaced, not written over",
                !file_holding(t, "$tmp/$nonce", "$skill-added"), "written in place");
}

SUITE("SCHEDULER-1/5.1/store-in-state-folder", ON_SETTABLE_CLOCK)
{
    schedule(t, "stored", J({"in": {"seconds": 900}}));
    expect_that(t, "it is under the state folder", file_holding(t, "$state", "$skill-stored"), "missing");
    expect_that(t, "it is not under the configuration folder", !file_holding(t, "$config", "$skill-stored"),
                "found");
}

static bool holds_match(Case *t, const json_t *value, const char *pattern)
{
    bool found = matches(t, value, pattern);
    for (size_t i = 0; !found && i < json_array_size(value); i++)
        found = holds_match(t, json_array_get(value, i), pattern);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        found = found || holds_match(t, member, pattern);
    return found;
}

SUITE("SCHEDULER-1/5.1/store-holds-records", ON_SETTABLE_CLOCK)
{
    const char *fields =
        J({"local": {"time": "07:30", "days": ["tue", "mon"], "zone": "Asia/Tokyo"}, "count": 4,
           "until": "2991-03-29T07:30:00+01:00", "data": {"tea": [1, "två"]},
           "misfire": "skip", "grace_s": 7});
    schedule_from(t, "stored", fields, REMOTE_CONTEXT);
    const json_t *store;
    json_store(t, &store);
    const char *record = merged(t, schedule_record(t, "stored", fields), "{\"context\": " REMOTE_CONTEXT "}");
    expect_that(t, "every field is there as it was sent", holds_match(t, store, record), "no such record");

    static const char *const timings[][2] = {
        {"at", J({"at": "2991-03-29T07:30:00+01:00"})},
        {"in", J({"in": {"seconds": 900.5}})},
        {"every", J({"every": {"seconds": 900, "start": "2991-03-29T07:30:00-09:30"}})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
        schedule(t, timings[i][0], timings[i][1]);
    json_store(t, &store);
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++)
        expect_that(t, text(t, "so is a record with %s", timings[i][0]),
                    holds_match(t, store, schedule_record(t, timings[i][0], timings[i][1])),
                    "no such record");
}

SUITE("SCHEDULER-1/5.2/no-duplicates", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    double asked = now();
    let_instant(t, "due", unix_time() + 1);
    const char *series = J({"every": {"seconds": 900, "start": "$due"}});
    schedule(t, "ring", series);
    schedule(t, "ring", series);
    guard_timing(t, asked, 1);
    expect_match(t, "one record", list_schedules(t), J({"data": {"schedules": {"@length": 1}}}));
    expect_one(t, "one fire, though it is sent again afterwards", all, "$skill.ring");
    let_stack_react(t);
    schedule(t, "ring", series);
    let_time_pass(t, 0.6);
}

SUITE("SCHEDULER-1/5.3/ephemeral", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    given_that(t, "a lasting schedule is restored", listed_schedule(t, restart.list, "future"), "missing");
    expect(t, "it fires while the scheduler lives", restart.whole, "$skill.passing");
    expect_value(t, "it is never stored", json_at(restart.notes, "stored"),
                 J({"fleeting": false, "passing": false}));
    expect_that(t, "it is not restored", !listed_schedule(t, restart.list, "passing"), "listed");
    expect_settled_count(t, "it never fires after a restart", restart.restarted,
                         "$skill.fleeting|$skill.passing", 0);
    expect_settled_count(t, "it is not reported as missed", restart.restarted, missed_report(t, "fleeting"),
                         0);

    schedule(t, "changing", J({"in": {"seconds": 900}}));
    schedule(t, "changing", J({"in": {"seconds": 900}, "ephemeral": true, "data": {"version": "$id"}}));
    expect_that(t, "it is not stored when it replaces a lasting one", !file_holding(t, "$state", "$id"),
                "found");
}

SUITE("SCHEDULER-1/5.4/ready-before-replay", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    expect_order(t, "ready precedes the first report", restart.ready,
                 first_frame(t, restart.restarted, SCHEDULER_MISSED));
    expect_order(t, "ready precedes the first fire", restart.ready,
                 first_frame(t, restart.restarted, "$skill.*"));
    expect_order(t, "the replay waits for no request", first_frame(t, restart.restarted, "$skill.once"),
                 restart.list);
}

SUITE("SCHEDULER-1/5.4/ready-payload", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    expect_match(t, "after downtime", restart.ready,
                 J({"data": {"schedules": 9, "missed": 6, "clock": "synchronized"}}));
    expect_match(t, "on a first boot", first_frame(t, since_boot(t), SCHEDULER_READY),
                 J({"data": {"schedules": 0, "missed": 0, "clock": "synchronized"}}));
}

SUITE("SCHEDULER-1/5.4/schedules-restored", ON_SETTABLE_CLOCK)
{
    Restart restart = after_downtime(t);
    for (const char *const *name = (const char *const[]){"future", "late", "zoned", NULL}; *name; name++)
        expect_that(t, text(t, "%s is listed", *name), listed_schedule(t, restart.list, *name), "missing");
    const Frame *fire = first_frame(t, restart.restarted, "$skill.future");
    expect_match(t, "a one-shot fires with its data", fire, J({"data": {"@exact": {"tea": "ready"}}}));
    expect_time(t, "at its instant", due_of(fire), restart.base + 2500);
    expect_value(t, "a series has no more occurrences left than before",
                 listed_schedule(t, restart.list, "rung"), J({"state": {"remaining": 4}}));
}
