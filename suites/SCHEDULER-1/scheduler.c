#include "SCHEDULER-1/scheduler.h"

#include <math.h>

#define SAME_INSTANT_SECONDS 0.002

static void undo_schedule(Case *t, void *data)
{
    const char **identity = data;
    let(t, "leftover_owner", identity[0]);
    let(t, "leftover", identity[1]);
    await_frame(t,
                emit(t, "ovos.scheduler.cancel", J({"id": "$leftover"}), J({"skill_id": "$leftover_owner"})),
                "ovos.scheduler.cancel.response");
}

void cancel_when_done(Case *t, const char *owner, const char *id)
{
    const char **identity = allocate(t, 2 * sizeof *identity);
    identity[0] = expand(t, owner);
    identity[1] = expand(t, id);
    defer(t, undo_schedule, (void *)identity);
}

Scope *send_scheduler(Case *t, const char *verb, const char *data, const char *context)
{
    context = merged(t, J({"skill_id": "$skill"}), context);
    const char *id = json_text_at(parse(t, data ?: "{}"), "id");
    if (id && g_str_equal(verb, "schedule"))
        cancel_when_done(t, json_text_at(parse(t, context), "skill_id"), id);
    return emit(t, text(t, "ovos.scheduler.%s", verb), data, context);
}

const Frame *ask_scheduler(Case *t, const char *verb, const char *data, const char *context)
{
    return await_frame(t, send_scheduler(t, verb, data, context),
                       text(t, "ovos.scheduler.%s.response", verb));
}

const char *schedule_record(Case *t, const char *name, const char *fields)
{
    let(t, "name", name);
    json_t *record = parse(t, merged(t, J({"id": "$skill-$name", "event": "$skill.$name"}), fields)), *value;
    const char *key;
    void *next;
    json_object_foreach_safe (record, next, key, value)
        if (g_strcmp0(json_string_value(value), "@absent") == 0)
            json_object_del(record, key);
    return dump(t, record);
}

const Frame *schedule_from(Case *t, const char *name, const char *fields, const char *context)
{
    const Frame *answer = ask_scheduler(t, "schedule", schedule_record(t, name, fields), context);
    given_match(t, "the schedule is accepted", answer, J({"data": {"ok": true}}));
    return answer;
}

const Frame *schedule(Case *t, const char *name, const char *fields)
{
    return schedule_from(t, name, fields, NULL);
}

const Frame *get_schedule(Case *t, const char *name)
{
    return ask_scheduler(t, "get", text(t, "{\"id\": \"$skill-%s\"}", name), NULL);
}

const Frame *cancel_schedule(Case *t, const char *name)
{
    return ask_scheduler(t, "cancel", text(t, "{\"id\": \"$skill-%s\"}", name), NULL);
}

const Frame *list_schedules(Case *t)
{
    return ask_scheduler(t, "list", NULL, NULL);
}

void expect_refused(Case *t, const char *label, const char *fields, const char *code)
{
    let(t, "code", code);
    const Frame *answer = ask_scheduler(t, "schedule", schedule_record(t, "refused", fields), NULL);
    expect_match(t, label, answer, J({"data": {"ok": false, "error": "$code", "reason": "@text"}}));
}

void expect_refused_not_kept(Case *t)
{
    expect_match(t, "what was refused is not kept", list_schedules(t),
                 J({"data": {"schedules": {"@not": {"@has": {"record": {"id": "$skill-refused"}}}}}}));
}

const char *missed_report(Case *t, const char *name)
{
    return text(t, SCHEDULER_MISSED " {\"data\": {\"id\": \"$skill-%s\"}}", name);
}

double let_instant(Case *t, const char *name, double time)
{
    gint64 milliseconds = llround(time * 1000);
    g_autoptr(GDateTime) reading = g_date_time_new_from_unix_utc(milliseconds / 1000 + (gint64)(5.5 * HOUR));
    g_autofree char *seconds = g_date_time_format(reading, "%Y-%m-%dT%H:%M:%S");
    let(t, name, text(t, "%s.%03d+05:30", seconds, (int)(milliseconds % 1000)));
    return (double)milliseconds / 1000;
}

double time_of(const json_t *instant)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(json_string_value(instant) ?: "", NULL);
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
    const char *fault = fault_of_time(time, earliest, latest);
    expect_that(t, label, !fault, fault);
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
    expect_that(t, label, !fault, fault);
}

void expect_request_context(Case *t, const char *label, const json_t *context, const char *sent)
{
    json_t *wanted = parse(t, merged(t, J({"skill_id": "$skill"}), sent)), *value;
    const char *key, *changed = "";
    json_object_foreach (wanted, key, value)
        if (g_strcmp0(json_string_value(value), "@absent") == 0
                ? json_object_get(context, key) != NULL
                : !json_same(value, json_object_get(context, key)))
            changed = text(t, "%s %s", changed, key);
    json_object_foreach ((json_t *)context, key, value)
        if (!json_object_get(wanted, key) && !g_str_equal(key, "scheduler") &&
            !g_str_equal(key, "conform_tag"))
            changed = text(t, "%s %s", changed, key);
    expect_that(t, label, !*changed, context ? text(t, "differs in%s", changed) : "missing");
}

const json_t *listed_schedule(Case *t, const Frame *list, const char *name)
{
    const json_t *pairs = json_at(list->data, "schedules");
    const char *wanted = text(t, "{\"record\": {\"id\": \"$skill-%s\"}}", name);
    if (!matches(t, pairs, text(t, "{\"@has\": %s}", wanted)))
        return NULL;
    for (size_t i = 0; i < json_array_size(pairs); i++)
        if (matches(t, json_array_get(pairs, i), wanted))
            return json_array_get(pairs, i);
    return NULL;
}

void expect_settled_count(Case *t, const char *label, const Scope *scope, const char *selector, size_t wanted)
{
    size_t count = count_frames(t, scope, selector);
    expect_that(t, label, count == wanted, count ? text(t, "%zu", count) : "missing");
}
