#include "SCHEDULER-1/scheduler.h"

#include <math.h>

#define SAME_INSTANT_SECONDS 0.002

static void undo_schedule(Case *t, void *request)
{
    await_frame(t,
                emit(t, "ovos.scheduler.cancel", fill(t, J({"id": $1}), json_at(request, "id")),
                     fill(t, J({"skill_id": $1}), json_at(request, "owner"))),
                "ovos.scheduler.cancel.response");
}

Scope *send_scheduler(Case *t, const char *verb, const char *data, const char *context)
{
    context = merged(t, J({"skill_id": "$skill"}), context);
    const char *id = json_text_at(parse(t, data), "id");
    if (id && g_str_equal(verb, "schedule"))
        defer(t, undo_schedule,
              parse(t, fill(t, J({"id": $1, "owner": $2}), id, json_at(parse(t, context), "skill_id"))));
    return emit(t, text(t, "ovos.scheduler.%s", verb), data, context);
}

const Frame *ask_scheduler(Case *t, const char *verb, const char *data, const char *context)
{
    return await_frame(t, send_scheduler(t, verb, data, context),
                       text(t, "ovos.scheduler.%s.response", verb));
}

const Frame *try_schedule(Case *t, const char *name, const char *fields, const char *context)
{
    json_t *record = parse(t, merged(t, fill(t, J({"id": "$skill-$1", "event": "$skill.$1"}), name), fields));
    drop_absent_members(record);
    return ask_scheduler(t, "schedule", dump(t, record), context);
}

const Frame *schedule_from(Case *t, const char *name, const char *fields, const char *context)
{
    const Frame *answer = try_schedule(t, name, fields, context);
    given_match(t, "the schedule is accepted", answer, J({"data": {"ok": true}}));
    return answer;
}

const Frame *schedule(Case *t, const char *name, const char *fields)
{
    return schedule_from(t, name, fields, NULL);
}

const Frame *get_schedule(Case *t, const char *name)
{
    return ask_scheduler(t, "get", fill(t, J({"id": "$skill-$1"}), name), NULL);
}

const Frame *cancel_schedule(Case *t, const char *name)
{
    return ask_scheduler(t, "cancel", fill(t, J({"id": "$skill-$1"}), name), NULL);
}

const Frame *list_schedules(Case *t)
{
    return ask_scheduler(t, "list", NULL, NULL);
}

const char *with_schedule(Case *t, const char *name)
{
    return fill(t, J({"data": {"schedules": {"@has": {"record": {"id": "$skill-$1"}}}}}), name);
}

const char *without_schedule(Case *t, const char *name)
{
    return fill(t, J({"data": {"schedules": {"@not": {"@has": {"record": {"id": "$skill-$1"}}}}}}), name);
}

void expect_refused(Case *t, const char *label, const char *fields, const char *code)
{
    expect_match(t, label, try_schedule(t, "refused", fields, NULL),
                 fill(t, J({"data": {"ok": false, "error": $1, "reason": "@text"}}), code));
}

const char *missed_report(Case *t, const char *name)
{
    return fill(t, SCHEDULER_MISSED J({"data": {"id": "$skill-$1"}}), name);
}

const char *instant(Case *t, double time)
{
    gint64 milliseconds = llround(time * 1000);
    g_autoptr(GDateTime) reading = g_date_time_new_from_unix_utc(milliseconds / 1000 + (gint64)(5.5 * HOUR));
    g_autofree char *seconds = g_date_time_format(reading, "%Y-%m-%dT%H:%M:%S");
    return text(t, "%s.%03d+05:30", seconds, (int)(milliseconds % 1000));
}

static double time_of(const json_t *value)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(json_string_value(value) ?: "", NULL);
    return moment ? (double)g_date_time_to_unix(moment) + g_date_time_get_microsecond(moment) / 1e6 : NAN;
}

double time_at(const Frame *frame, const char *path)
{
    return time_of(json_at(frame->json, path));
}

double due_of(const Frame *fire)
{
    return time_at(fire, "context.scheduler.due");
}

const json_t *dues_of(Case *t, const Scope *scope, const char *event)
{
    json_t *dues = parse(t, "[]");
    EACH_FRAME (fire, all_frames(t, scope, event))
        json_array_append(dues, json_at(fire->context, "scheduler.due") ?: json_null());
    return dues;
}

static const char *fault_of_time(double time, double earliest, double latest)
{
    return isnan(time) || isnan(earliest)           ? "no instant"
           : time < earliest - SAME_INSTANT_SECONDS ? "too early"
           : time > latest + SAME_INSTANT_SECONDS   ? "too late"
                                                    : NULL;
}

void expect_time_between(Case *t, const char *label, double time, double earliest, double latest)
{
    expect_text(t, label, fault_of_time(time, earliest, latest) ?: "on time", "on time");
}

void expect_time(Case *t, const char *label, double time, double wanted)
{
    expect_time_between(t, label, time, wanted, wanted);
}

void expect_instants(Case *t, const char *label, const json_t *array, double first, double period,
                     size_t count)
{
    const char *fault = !json_is_array(array)             ? "no array"
                        : json_array_size(array) != count ? text(t, "%zu instants", json_array_size(array))
                                                          : NULL;
    for (size_t i = 0; i < count && !fault; i++) {
        double wanted = first + (double)i * period;
        fault = fault_of_time(time_of(json_array_get(array, i)), wanted, wanted);
    }
    expect_text(t, label, fault ?: "each on time", "each on time");
}

void expect_request_context(Case *t, const char *label, const json_t *context, const char *sent)
{
    json_t *wanted = parse(t, merged(t, J({"skill_id": "$skill"}), sent)), *value;
    drop_absent_members(wanted);
    const char *key, *changed = "";
    json_object_foreach (wanted, key, value)
        if (!json_same(value, json_object_get(context, key)))
            changed = text(t, "%s %s", changed, key);
    json_object_foreach ((json_t *)context, key, value)
        if (!json_object_get(wanted, key) && !g_str_equal(key, "scheduler") &&
            !g_str_equal(key, "conform_tag"))
            changed = text(t, "%s %s", changed, key);
    expect_text(t, label,
                !context   ? "missing"
                : *changed ? text(t, "differs in%s", changed)
                           : "as sent",
                "as sent");
}
