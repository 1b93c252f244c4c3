#include "SCHEDULER-1/clock.h"

#include <stdio.h>

static const struct request {
    CaseInfo info;
    const char *verb, *data;
} requests[] = {
    {CASE("schedule", .smoke = true), "schedule",
     J({"id": "$id", "event": "$skill.ring", "in": {"seconds": 900}})},
    {CASE("get"), "get", J({"id": "$id"})},
    {CASE("cancel"), "cancel", J({"id": "$id"})},
    {CASE("list"), "list", J({})},
    {CASE("empty-schedule"), "schedule", J({})},
    {CASE("get-array-id"), "get", J({"id": ["$id"]})},
    {CASE("cancel-array-id"), "cancel", J({"id": ["$id"]})},
    {CASE("schedule-array-id"), "schedule",
     J({"id": ["$id"], "event": "$skill.ring", "in": {"seconds": 900}})},
    {CASE("endless-delay"), "schedule", J({"id": "$id", "event": "$skill.ring", "in": {"seconds": 1e15}})},
};

SUITE("SCHEDULER-1/4/one-answer", .needs = CORE, CASES(requests))
{
    const struct request *request = case_row(t);
    Scope *asked = send_scheduler(t, request->verb, request->data, REMOTE_CONTEXT);
    const Frame *answer =
        expect_one(t, "one answer", asked, text(t, "ovos.scheduler.%s.response", request->verb));
    if (!answer->missing)
        expect_match(t, "it is a response to the requester", answer,
                     J({"data": {"ok": "@boolean"},
                        "context": {"source": "hub", "destination": "satellite", "room": [1, null],
                                    "session": {"session_id": "$skill-kitchen"}}}));
    if (json_is_false(json_at(answer->data, "ok")))
        expect_match(t, "a refusal has a listed code and a reason", answer,
                     J({"data": {"reason": "@text", "error": {"@either": [
                         "invalid_record", "bad_instant", "bad_recurrence", "bad_event", "payload_too_large",
                         "skill_id_mismatch", "internal"]}}}));
}

SUITE("SCHEDULER-1/4/error-codes", .needs = CORE)
{
    static const char *const faults[][3] = {
        {"no id", J({"id": "@absent", "in": {"seconds": 900}}), "invalid_record"},
        {"no event", J({"event": "@absent", "in": {"seconds": 900}}), "invalid_record"},
        {"at is prose", J({"at": "tomorrow"}), "bad_instant"},
        {"every is a number", J({"every": 900}), "bad_recurrence"},
        {"a period of 0", J({"every": {"seconds": 0}}), "bad_recurrence"},
        {"hour 25", J({"local": {"time": "25:00", "zone": "Asia/Tokyo"}}), "bad_recurrence"},
        {"an unknown zone", J({"local": {"time": "07:30", "zone": "Mars/Olympus"}}), "bad_recurrence"},
        {"an unknown day", J({"local": {"time": "07:30", "zone": "Asia/Tokyo", "days": ["caturday"]}}),
         "bad_recurrence"},
        {"no day", J({"local": {"time": "07:30", "zone": "Asia/Tokyo", "days": []}}), "bad_recurrence"},
        {"until precedes start", J({"every": {"seconds": 900, "start": "2091-03-29T07:30:00+01:00"},
                                    "until": "2090-03-29T07:30:00+01:00"}),
         "bad_recurrence"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        expect_refused(t, faults[i][0], faults[i][1], faults[i][2]);
    const char *invalid = J({"data": {"ok": false, "error": "invalid_record", "reason": "@text"}});
    expect_match(t, "get with no id", ask_scheduler(t, "get", NULL, NULL), invalid);
    expect_match(t, "cancel with no id", ask_scheduler(t, "cancel", NULL, NULL), invalid);
    expect_match(t, "nothing refused is kept", list_schedules(t), J({"data": {"schedules": []}}));
}

static void unblock_state_folder(Case *t, G_GNUC_UNUSED void *data)
{
    if (remove(expand(t, "$state")) != 0 || rename(expand(t, "$state-away"), expand(t, "$state")) != 0)
        cannot_judge(t, "cannot put the state folder back");
    cancel_schedule(t, "new"); /* if it was kept, it could not be cancelled until now */
}

/* A file in the folder's place stops root too, which permissions would not. */
static void block_state_folder(Case *t)
{
    if (rename(expand(t, "$state"), expand(t, "$state-away")) != 0)
        cannot_judge(t, "cannot move the state folder");
    defer(t, unblock_state_folder, NULL);
    write_file(t, "$state", "");
}

SUITE("SCHEDULER-1/4/internal-error", ON_SETTABLE_CLOCK)
{
    schedule(t, "old", J({"in": {"seconds": 900}, "data": {"version": 1}}));
    const char *fields = J({"in": {"seconds": 900}, "data": {"version": 2}});
    const char *internal = J({"data": {"ok": false, "error": "internal", "reason": "@text"}});
    block_state_folder(t);
    expect_match(t, "a new schedule", try_schedule(t, "new", fields, NULL), internal);
    expect_match(t, "a replacement", try_schedule(t, "old", fields, NULL), internal);
    expect_match(t, "a cancel", cancel_schedule(t, "old"), internal);
    expect_match(t, "nothing has changed", list_schedules(t),
                 J({"data": {"schedules": [{"record": {"id": "$skill-old", "data": {"version": 1}}}]}}));
}

SUITE("SCHEDULER-1/4.1/schedule-response", .needs = CORE)
{
    double later = unix_time() + HOUR;
    const Frame *first = schedule(t, "ring", fill(t, J({"at": $1}), instant(t, later)));
    expect_match(t, "a new schedule", first,
                 J({"data": {"id": "$skill-ring", "skill_id": "$skill", "replaced": false}}));
    expect_time(t, "its next occurrence", time_at(first, "data.next"), later);

    double asked = unix_time();
    const Frame *second = schedule(t, "ring", J({"in": {"seconds": 900}}));
    expect_match(t, "a replacement", second,
                 J({"data": {"id": "$skill-ring", "skill_id": "$skill", "replaced": true}}));
    expect_time_between(t, "the replacement's next occurrence", time_at(second, "data.next"), asked + 900,
                        unix_time() + 900);
}

SUITE("SCHEDULER-1/4.1/cancel", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    schedule(t, "sibling", J({"in": {"seconds": 900}, "event": "$skill.ring"}));
    double asked = now();
    schedule(t, "ring", J({"in": {"seconds": 1}}));
    schedule(t, "series", J({"every": {"seconds": 1}, "ephemeral": true}));
    const Frame *cancelled = cancel_schedule(t, "ring"), *series = cancel_schedule(t, "series");
    guard_timing(t, asked, 1);
    expect_match(t, "an ephemeral series existed too", series, J({"data": {"ok": true, "existed": true}}));
    expect_match(t, "only another id with the same event is left", list_schedules(t),
                 J({"data": {"schedules": [{"record": {"id": "$skill-sibling"}}]}}));
    schedule(t, "witness", J({"in": {"seconds": 1}}));
    expect_match(t, "it existed", cancelled, J({"data": {"ok": true, "existed": true}}));
    expect_match(t, "a second cancel is no error", cancel_schedule(t, "ring"),
                 J({"data": {"ok": true, "existed": false}}));
    given(t, "a later schedule fires", all, "$skill.witness");
    expect_none(t, "the cancelled one does not", all, "$skill.ring");
    expect_none(t, "nor does the series", all, "$skill.series");
}

SUITE("SCHEDULER-1/4.1/get", ON_SETTABLE_CLOCK)
{
    Scope *all = watch(t);
    double start = core_time(t) + 100;
    const char *fields = J({"every": {"seconds": 600, "start": $1}, "count": 9, "misfire": "skip",
                            "grace_s": 90, "data": {"tea": [1, "two"]}});
    schedule(t, "ring", fill(t, fields, instant(t, start)));
    const Frame *fresh = get_schedule(t, "ring");
    expect_match(
        t, "the record and a fresh state", fresh,
        J({"data": {"ok": true, "state": {"last_fired": null, "missed": [], "remaining": 9},
                    "record": {"id": "$skill-ring", "event": "$skill.ring", "every": {"seconds": 600},
                               "count": 9, "misfire": "skip", "grace_s": 90,
                               "data": {"@exact": {"tea": [1, "two"]}}}}}));
    expect_time(t, "next is the start", time_at(fresh, "data.state.next"), start);

    set_core_time(t, start);
    given(t, "the first occurrence fires", all, "$skill.ring");
    set_core_time(t, start + 1500);
    given(t, "two more are missed", all, missed_report(t, "ring"));
    let_stack_react(t); /* the state may change after the frame is sent */
    const Frame *used = get_schedule(t, "ring");
    expect_time(t, "last_fired is the due instant", time_at(used, "data.state.last_fired"), start);
    expect_instants(t, "missed lists what was missed since", json_at(used->data, "state.missed"), start + 600,
                    600, 2);
    expect_time(t, "next has moved on", time_at(used, "data.state.next"), start + 1800);
    expect_match(t, "remaining has gone down", used, J({"data": {"state": {"remaining": 6}}}));

    Scope *later = watch(t);
    set_core_time(t, start + 1800);
    given(t, "the fourth occurrence fires", later, "$skill.ring");
    let_stack_react(t); /* the state may change after the frame is sent */
    expect_match(t, "a fire empties missed", get_schedule(t, "ring"), J({"data": {"state": {"missed": []}}}));

    schedule(t, "single", J({"in": {"seconds": 900}}));
    expect_match(t, "a pending one-shot is not said to be spent", get_schedule(t, "single"),
                 J({"data": {"state": {"remaining": {"@either": [1, null]}}}}));
}

static const json_t *listed_schedule(Case *t, const Frame *list, const char *name)
{
    const json_t *pairs = json_at(list->data, "schedules");
    for (size_t i = 0; i < json_array_size(pairs); i++)
        if (matches(t, json_array_get(pairs, i), fill(t, J({"record": {"id": "$skill-$1"}}), name)))
            return json_array_get(pairs, i);
    return NULL;
}

SUITE("SCHEDULER-1/4.1/list", .needs = CORE)
{
    expect_match(t, "empty at first", list_schedules(t), J({"data": {"ok": true, "schedules": []}}));
    schedule(t, "endless", J({"every": {"seconds": 900}}));
    schedule(t, "bounded", J({"every": {"seconds": 900}, "count": 4, "ephemeral": true}));
    const Frame *list = list_schedules(t);
    expect_match(t, "one pair for each", list, J({"data": {"ok": true, "schedules": {"@length": 2}}}));
    expect_value(t, "an endless series", listed_schedule(t, list, "endless"),
                 J({"record": {"event": "$skill.endless"},
                    "state": {"next": "@text", "last_fired": null, "missed": [], "remaining": null}}));
    expect_value(t, "a bounded series", listed_schedule(t, list, "bounded"),
                 J({"record": {"event": "$skill.bounded", "count": 4}, "state": {"remaining": 4}}));
}

SUITE("SCHEDULER-1/4.1/replacement-discards-timing", .needs = CORE, .seconds = 2)
{
    Scope *all = watch(t);
    double asked = now();
    schedule(t, "ring", J({"every": {"seconds": 1}, "event": "$skill.old", "data": {"old": true}}));
    schedule(t, "ring", J({"in": {"seconds": 1.1}, "data": {"new": true}}));
    guard_timing(t, asked, 1);
    expect_match(t, "it fires with the new data alone",
                 expect_one(t, "the new timing fires", all, "$skill.ring"),
                 J({"data": {"@exact": {"new": true}}}));
    expect_none(t, "the old timing does not", all, "$skill.old");

    schedule(t, "plain", J({"every": {"seconds": 900}, "count": 4, "misfire": "skip", "grace_s": 7}));
    schedule(t, "plain", J({"every": {"seconds": 1800}}));
    expect_match(t, "bounds and policies that are left out are not inherited", get_schedule(t, "plain"),
                 J({"data": {"record": {"count": "@empty", "misfire": {"@either": ["@empty", "late"]},
                                        "grace_s": {"@either": ["@empty", 60]}},
                             "state": {"remaining": null}}}));
}
