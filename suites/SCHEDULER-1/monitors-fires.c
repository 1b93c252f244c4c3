/* What holds of every fire of a schedule whose request the trace has. Times are the scheduler's own. */
#include "followed.h"

#include "support/notes.h"

#include <math.h>

#define ON_TIME "no report of a fire that is on time"
#define REPORTED "it was reported missed"

/* It decides a moment before it fires. */
#define DECIDING_SECONDS 5.0

static double due_of(const Heard *fire)
{
    return instant_of(json_at(fire->context, "scheduler.due"));
}

/* By how many seconds the fire came after its grace; NAN if it does not say. */
static double past_grace(const json_t *schedule, const Heard *fire)
{
    const json_t *grace = json_at(schedule, "record.grace_s");
    return instant_of(json_at(fire->context, "scheduler.fired")) - due_of(fire) -
           (json_is_number(grace) ? json_number_value(grace) : 60);
}

static bool was_reported(const json_t *schedule, const Heard *fire)
{
    EACH_ITEM (instant, json_at(schedule, "report.missed"))
        if (fabs(instant_of(instant) - due_of(fire)) < 0.001)
            return true;
    return false;
}

static void judge_skipping(Watch *w, const Heard *frame, bool one_shot)
{
    const json_t *schedule = schedule_fired(w, frame);
    if (field_is(schedule, "record.misfire", "skip") &&
        is_one_shot(json_at(schedule, "record")) == one_shot && !isnan(past_grace(schedule, frame)))
        rule_holds_if(w, past_grace(schedule, frame) < DECIDING_SECONDS, "no fire after its grace",
                      "a late fire");
}

MONITOR(
    "SCHEDULER-1/3.1/until", .label = "no occurrence is due after until", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "until": "2031-01-01T00:01:00Z"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:00Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "until": "2031-01-01T00:01:00Z"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:01Z"}}}]))
{
    const json_t *schedule = schedule_fired(w, frame);
    double beyond = schedule ? due_of(frame) - instant_of(json_at(schedule, "record.until")) : NAN;
    if (!isnan(beyond))
        rule_holds_if(w, beyond < 0.001, "a due instant up to until", "a later one");
}

MONITOR(
    "SCHEDULER-1/3.4.1/period", .label = "each occurrence is whole periods after start", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "every": {"seconds": 60, "start": "2031-01-01T00:00:00Z"}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:02:00Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "every": {"seconds": 60, "start": "2031-01-01T00:00:00Z"}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:02:05Z"}}}]))
{
    const json_t *every = json_at(schedule_fired(w, frame), "record.every");
    double off = every ? remainder(due_of(frame) - instant_of(json_at(every, "start")),
                                   json_number_value(json_at(every, "seconds")))
                       : NAN;
    if (!isnan(off))
        rule_holds_if(w, fabs(off) < 1, "whole periods", "a part of one");
}

MONITOR(
    "SCHEDULER-1/4.2/fired-event", .label = "each fire has its record's data and a scheduler block",
    .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:00:00Z", "remaining": null}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "data": {"b": 1}}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:00:00Z", "remaining": null}}}]))
{
    const json_t *schedule = schedule_fired(w, frame), *data = json_at(schedule, "record.data");
    if (!schedule)
        return;
    rule_holds_if(w, json_object_size(data) ? json_same(data, frame->data) : !json_object_size(frame->data),
                  "the record's data", "other data");
    rule_holds_if(w,
                  !isnan(past_grace(schedule, frame)) &&
                      value_matches(w, frame->context,
                                    J({"scheduler": {"remaining": {"@either": [null, "@integer"]}}})),
                  "due, fired and remaining", "one is missing or of another type");
}

MONITOR(
    "SCHEDULER-1/4.2/context-unchanged", .label = "each fire has its request's context", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"skill_id": "s", "scheduler": {"id": "a", "skill_id": "s"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"skill_id": "s", "source": "clock", "scheduler": {"id": "a", "skill_id": "s"}}}]))
{
    const json_t *schedule = schedule_fired(w, frame);
    if (!schedule)
        return;
    json_auto_t *asked = json_copy(json_at(schedule, "context")),
                *fired = json_copy((json_t *)frame->context);
    json_object_del(asked, "scheduler");
    json_object_del(fired, "scheduler");
    /* A client may spell out the default session that an absent one stands for. */
    if (!json_at(asked, "session") && g_str_equal(frame->session_id, "default"))
        json_object_del(fired, "session");
    rule_holds_if(w, json_same(asked, fired), "the same but for scheduler", "another context");
}

/* With no record to go by: what a report lists, saying that nothing fires late, is on time if it then fires.
 * Only one in a replay can be the repeat that §5.1 allows. */
static void judge_by_reports(Watch *w, const Heard *frame)
{
    const json_t *block = json_object_get(frame->context, "scheduler");
    if (g_str_equal(frame->topic, "ovos.scheduler.ready")) {
        json_object_clear(note_on(w, "replay"));
    } else if (g_str_equal(frame->topic, "ovos.scheduler.missed")) {
        json_object_set(note_on(w, "replay"), "report", (json_t *)frame->data);
    } else if (block) {
        json_t *replay = note_on(w, "replay");
        const json_t *report = json_at(replay, "report");
        if (!value_matches(w, report, J({"fired_late": {"@all": ["@any", "@empty"]}})) ||
            !fields_equal(report, block, NAMES("id", "skill_id")) || !was_reported(replay, frame))
            return;
        json_object_del(replay, "report");
        if (note_add(replay, "fires", 1) > 1)
            rule_broken(w, ON_TIME, REPORTED);
    }
}

/* §5.1 has a fire reported that is repeated after a crash, on time or not. */
MONITOR(
    "SCHEDULER-1/4.3/grace", .label = "an occurrence that fires within its grace was not reported missed",
    .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "s", "missed": ["2031-01-01T00:00:00Z"]}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:01:01Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "s", "missed": ["2031-01-01T00:00:00Z"]}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:00:59Z"}}}]))
{
    json_t *schedule = schedule_fired(w, frame);
    if (!schedule)
        judge_by_reports(w, frame);
    if (!schedule || isnan(past_grace(schedule, frame)))
        return;
    bool repeated = json_number_value(json_at(schedule, "due")) == due_of(frame);
    json_object_set_new(schedule, "due", json_real(due_of(frame)));
    if (!repeated)
        rule_holds_if(w, past_grace(schedule, frame) >= 0 || !was_reported(schedule, frame), ON_TIME,
                      REPORTED);
}

MONITOR(
    "SCHEDULER-1/4.3/one-shot-policy", .label = "a one-shot under skip does not fire late", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "at": "2031-01-01T00:00:00Z", "misfire": "skip"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:00:59Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "at": "2031-01-01T00:00:00Z", "misfire": "skip"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:02:00Z"}}}]))
{
    judge_skipping(w, frame, true);
}

MONITOR(
    "SCHEDULER-1/4.3/series-policy", .label = "a series under skip does not fire late", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "misfire": "skip"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:00:59Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e", "misfire": "skip"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:02:00Z"}}}]))
{
    judge_skipping(w, frame, false);
}

/* A long report may be cut short, so it need not name this occurrence. */
MONITOR(
    "SCHEDULER-1/4.3/report-before-late-fire", .label = "each late fire has been reported", .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "s", "missed": ["2031-01-01T00:00:00Z"]}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:02:00Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:00:00Z", "fired": "2031-01-01T00:02:00Z"}}},
           {"type": "ovos.scheduler.missed", "data": {"id": "a", "skill_id": "s", "missed": ["2031-01-01T00:00:00Z"]}}]))
{
    const json_t *schedule = schedule_fired(w, frame);
    if (schedule && past_grace(schedule, frame) > DECIDING_SECONDS)
        rule_holds_if(w, json_at(schedule, "report"), "a report first", "none");
}

MONITOR(
    "SCHEDULER-1/7.1/step-back", .label = "no occurrence fires twice, but for the last before a restart",
    .topics = "*",
    .passes =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:00Z"}}},
           {"type": "ovos.scheduler.ready"},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:00Z"}}}]),
    .fails =
        J([{"type": "ovos.scheduler.schedule", "data": {"id": "a", "event": "s.e"}, "context": {"skill_id": "s"}},
           {"type": "ovos.scheduler.schedule.response", "data": {"ok": true, "id": "a", "skill_id": "s"}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:00Z"}}},
           {"type": "s.e", "context": {"scheduler": {"id": "a", "skill_id": "s", "due": "2031-01-01T00:01:00Z"}}}]))
{
    json_t *schedule = schedule_fired(w, frame);
    if (!schedule || isnan(due_of(frame)))
        return;
    double last = json_number_value(json_at(schedule, "due"));
    bool restarted = json_object_del(schedule, "restarted") == 0;
    if (json_at(schedule, "due"))
        rule_holds_if(w, due_of(frame) > last || (restarted && due_of(frame) == last), "a later occurrence",
                      "the same or an earlier one");
    json_object_set_new(schedule, "due", json_real(due_of(frame)));
}
