/* What holds of every record that the scheduler accepts. */
#include "followed.h"

MONITOR(
    "SCHEDULER-1/3.1/one-timing", .label = "an accepted record has one timing", .topics = ACCEPTANCE,
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "in": {"seconds": 1}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "in": {"seconds": 1}, "every": {"seconds": 1}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]))
{
    const json_t *record = record_accepted(w, frame);
    if (record)
        rule_holds_if(w,
                      is_given(record, "at") + is_given(record, "in") + is_given(record, "every") +
                              is_given(record, "local") ==
                          1,
                      "a refusal of none or several", "an acceptance");
}

MONITOR(
    "SCHEDULER-1/3.1/bounds-need-recurrence", .label = "an accepted one-shot has no bounds",
    .topics = ACCEPTANCE,
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "in": {"seconds": 1}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "in": {"seconds": 1}, "count": 2}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]))
{
    const json_t *record = record_accepted(w, frame);
    if (is_one_shot(record))
        rule_holds_if(w, !is_given(record, "until") && !is_given(record, "count"),
                      "a refusal of until or count", "an acceptance");
}

MONITOR(
    "SCHEDULER-1/3.2/offset-required", .label = "an accepted instant has an offset", .topics = ACCEPTANCE,
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "at": "2031-01-01T00:00:00+01:00"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "at": "2031-01-01T00:00:00"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]))
{
    const json_t *record = record_accepted(w, frame);
    for (const char *const *path = NAMES("at", "until", "every.start"); *path; path++)
        if (is_given(record, *path))
            rule_holds_if(w,
                          value_matches(w, json_at(record, *path), J({"@regex": "(?i):.*(z|[+-][\\d:]+)$"})),
                          "a refusal of an instant with no offset", "an acceptance");
}

MONITOR(
    "SCHEDULER-1/6.1/event-namespace", .label = "an accepted event is in its owner's namespace",
    .topics = ACCEPTANCE,
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e:f"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}}]))
{
    const json_t *record = record_accepted(w, frame);
    if (!record)
        return;
    const char *event = field(record, "event"), *prefix = worded(w, "%s.", field(frame->data, "skill_id")),
               *name = g_str_has_prefix(event, prefix) ? event + strlen(prefix) : "";
    rule_holds_if(w, *name && !strchr(name, ':'), "a refusal of any other event", "an acceptance");
}
