/* What holds of each message to or from the scheduler, taken alone. */
#include "support/notes.h"

#define REQUESTS "ovos.scheduler.schedule|ovos.scheduler.cancel|ovos.scheduler.get|ovos.scheduler.list"
#define ANSWERS \
    "ovos.scheduler.schedule.response|ovos.scheduler.cancel.response|ovos.scheduler.get.response|ovos.scheduler.list.response"

static bool is_ok(const Heard *frame)
{
    return json_is_true(json_at(frame->data, "ok"));
}

static void judge_pair(Watch *w, const json_t *pair)
{
    rule_holds_if(
        w,
        value_matches(
            w, pair,
            J({"record": {"id": "@any", "event": "@text"},
               "state": {"next": {"@either": [null, "@text"]}, "last_fired": {"@either": [null, "@text"]},
                         "missed": "@array", "remaining": {"@either": [null, "@integer"]}}})),
        "a record, and a state with next, last_fired, missed and remaining", "another shape");
}

/* An answer that nobody asked for may be to a request from before the trace, unless its context has been
 * answered already. That none comes shows nothing: there may be no scheduler. */
MONITOR(
    "SCHEDULER-1/4/one-answer", .label = "no request is answered twice", .topics = REQUESTS "|" ANSWERS,
    .passes =
        J([{"type": "ovos.scheduler.list.response", "context": {"skill_id": "a"}}, {"type": "ovos.scheduler.list", "context": {"skill_id": "a"}},
           {"type": "ovos.scheduler.list.response", "context": {"skill_id": "a"}}]),
    .fails =
        J([{"type": "ovos.scheduler.list", "context": {"skill_id": "a"}}, {"type": "ovos.scheduler.list.response", "context": {"skill_id": "a"}},
           {"type": "ovos.scheduler.list.response", "context": {"skill_id": "a"}}]))
{
    bool answers = g_str_has_suffix(frame->topic, ".response");
    json_t *note = note_on(w, worded(w, "%s%s", frame->topic, answers ? "" : ".response"));
    if (!answers) {
        note_add(note, "open", 1);
    } else if (field_int(note, "open")) {
        note_add(note, "open", -1);
        json_object_update_new(
            note, json_pack("{s:O?, s:O?}", "context", frame->context, "id", json_at(frame->data, "id")));
        rule_kept(w);
    } else if (json_equal(json_at(note, "context"), frame->context) &&
               json_equal(json_at(note, "id"), json_at(frame->data, "id") ?: json_null())) {
        rule_broken(w, "one answer", "a second answer");
    }
}

MONITOR(
    "SCHEDULER-1/4/error-codes", .label = "an answer is ok, or has a listed code and a reason",
    .topics = ANSWERS,
    .passes =
        J([{"type": "ovos.scheduler.get.response", "data": {"ok": false, "error": "internal", "reason": "no disk"}}]),
    .fails =
        J([{"type": "ovos.scheduler.get.response", "data": {"ok": false, "error": "not_found", "reason": "none"}}]))
{
    if (!is_ok(frame))
        rule_pattern(
            w,
            J({"data": {"ok": false, "reason": "@text",
                        "error": {"@either": ["invalid_record", "bad_instant", "bad_recurrence", "bad_event", "payload_too_large", "skill_id_mismatch", "internal"]}}}));
}

MONITOR(
    "SCHEDULER-1/4.1/schedule-response", .label = "an acceptance has its four fields",
    .topics = "ovos.scheduler.schedule.response",
    .passes =
        J([{"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "b", "next": null, "replaced": false}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "b", "next": 5, "replaced": false}}]))
{
    if (is_ok(frame))
        rule_pattern(
            w,
            J({"data": {"id": "@string", "skill_id": "@text", "next": {"@either": [null, "@text"]}, "replaced": {"@either": ["@absent", "@boolean"]}}}));
}

/* The spec does not say how a schedule that is not there is answered. */
MONITOR(
    "SCHEDULER-1/4.1/get", .label = "a record comes with its state", .topics = "ovos.scheduler.get.response",
    .passes =
        J([{"type": "ovos.scheduler.get.response", "data": {"ok": true, "record": {"id": "a", "event": "b.c"},
            "state": {"next": null, "last_fired": null, "missed": [], "remaining": null}}}]),
    .fails =
        J([{"type": "ovos.scheduler.get.response", "data": {"ok": true, "record": {"id": "a", "event": "b.c"}}}]))
{
    if (is_ok(frame) && json_object_size(json_at(frame->data, "record")))
        judge_pair(w, frame->data);
}

MONITOR(
    "SCHEDULER-1/4.1/list", .label = "a list is of records with their states",
    .topics = "ovos.scheduler.list.response",
    .passes = J([{"type": "ovos.scheduler.list.response", "data": {"ok": true, "schedules": []}}]),
    .fails = J([{"type": "ovos.scheduler.list.response", "data": {"ok": true, "schedules": [{"id": "a"}]}}]))
{
    if (is_ok(frame))
        rule_pattern(w, J({"data": {"schedules": "@array"}}));
    EACH_ITEM (pair, json_at(frame->data, "schedules"))
        judge_pair(w, pair);
}

MONITOR(
    "SCHEDULER-1/4.3/missed-report", .label = "each report has its fields", .topics = "ovos.scheduler.missed",
    .passes =
        J([{"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "b", "missed": ["2031-01-01T00:00:00Z"], "next": null}}]),
    .fails =
        J([{"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "b", "missed": [], "next": null}}]))
{
    rule_pattern(
        w,
        J({"data": {"id": "@string", "skill_id": "@text", "missed": {"@first": "@text"}, "next": {"@either": [null, "@text"]}}}));
    if (!value_matches(w, frame->data, J({"fired_late": {"@either": ["@absent", null, "@text"]}})))
        rule_broken(w, "an instant in fired_late, or none", "another type");
}

MONITOR(
    "SCHEDULER-1/5.4/ready-payload", .label = "each ready has its two counts and the clock's state",
    .topics = "ovos.scheduler.ready",
    .passes =
        J([{"type": "ovos.scheduler.ready", "data": {"schedules": 1, "missed": 0, "clock": "synchronized"}}]),
    .fails =
        J([{"type": "ovos.scheduler.ready", "data": {"schedules": 1, "missed": [], "clock": "synchronized"}}]))
{
    rule_pattern(
        w,
        J({"data": {"schedules": "@integer", "missed": "@integer", "clock": {"@either": ["synchronized", "unsynchronized"]}}}));
}

MONITOR("SCHEDULER-1/8/no-routing-in-body", .label = "no request has routing or a session in its body",
        .topics = "ovos.scheduler.schedule",
        .passes = J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "data": {"source": "radio"}}}]),
        .fails = J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "context": {"source": "b"}}}]))
{
    rule_holds_if(
        w,
        value_matches(
            w, frame->data,
            J({"context": "@empty", "session": "@empty", "source": "@empty", "destination": "@empty"})),
        "no context, session, source or destination", "one of them");
}
