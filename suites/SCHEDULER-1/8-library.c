/* Two libraries wrap the protocol: the bus client's, which a skill holds as `event_scheduler`, and the
 * scheduling methods of ovos-workshop's skill class. Every case runs alone, since a library may take another
 * case's answer for its own. */
#include "SCHEDULER-1/scheduler.h"
#include "support/skill.h"

#include <string.h>

#define REQUEST "ovos.scheduler.schedule"

static const struct library {
    CaseInfo info;
    const char *schedule, *cancel;
    /* Keyword arguments, from $name, $handler and $when, which is seconds or a datetime. */
    const char *delayed, *timed;
} libraries[] = {
    {CASE("bus-client"), "event_scheduler.schedule", "event_scheduler.cancel",
     J({"event": "$name", "handler": "$handler", "in_seconds": "$when"}),
     J({"event": "$name", "handler": "$handler", "at": "$when"})},
    {CASE("workshop"), "schedule_event", "cancel_scheduled_event",
     J({"name": "$name", "handler": "$handler", "when": "$when"}),
     J({"name": "$name", "handler": "$handler", "when": "$when"})},
};

static void cancel_all(Case *t, G_GNUC_UNUSED void *data)
{
    size_t index;
    json_t *pair;
    const json_t *pairs = json_at(list_schedules(t)->data, "schedules");
    json_array_foreach (pairs, index, pair) {
        let(t, "leftover", json_at(pair, "record.id"));
        ask_scheduler(t, "cancel", J({"id": "$leftover"}), NULL);
    }
}

static void make_owner(Case *t)
{
    given_match(t, "the scheduler answers", list_schedules(t), J({"data": {"ok": true}}));
    defer(t, cancel_all, NULL);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
}

/* An expression that schedules NAME. The handler's calls are "$skill.HANDLER". */
static const char *scheduling(Case *t, const char *name, const char *handler, const char *when)
{
    const struct library *library = case_row(t);
    const json_t *moment = parse(t, when);
    let(t, "name", expand(t, name));
    let(t, "when", moment);
    let(t, "handler", parse(t, text(t, "{\"@handler\": \"$skill.%s\"}", handler)));
    const char *arguments = json_is_number(moment) ? library->delayed : library->timed;
    return skill_method(t, "$skill", library->schedule, NULL, dump(t, parse(t, arguments)));
}

/* Gives the request, once it has been answered. */
static const Frame *schedule_with_library(Case *t, const char *name, const char *handler, const char *when)
{
    Scope *since = watch(t);
    run_python(t, host(t), scheduling(t, name, handler, when));
    const Frame *request = given(t, "the library sends a request", since, REQUEST " from skills");
    given(t, "the request is accepted", since, REQUEST ".response" J({"data": {"ok": true}}));
    return request;
}

/* The suite fires the event, so that it does not depend on the schedule still being there. */
static Scope *pose_fire(Case *t, const Frame *request)
{
    return emit(t, json_text_at(request->data, "event") ?: "no-event", NULL, NULL);
}

/* With no core on the stack the suite is the scheduler, and so decides what comes before an answer. */
static const Frame *await_request(Case *t, const char *name)
{
    Scope *since = watch(t);
    double asked = now();
    start_python(t, host(t), scheduling(t, name, "ring", "900"));
    const Frame *first =
        given(t, "the library speaks to the scheduler", since, "ovos.scheduler.list|" REQUEST);
    if (g_str_equal(first->type, "ovos.scheduler.list")) {
        reply_to(t, first, "ovos.scheduler.list.response", J({"ok": true, "schedules": []}), NULL);
        guard_timing(t, asked, 0.45);
    }
    return given(t, "the library sends a request", since, REQUEST);
}

SUITE("SCHEDULER-1/8/refusal-is-an-error", .needs = SKILLS, .alone = true, CASES(libraries))
{
    const char *refusal = J({"ok": false, "error": "internal", "reason": "The disk is full."});
    const char *raised = J({"data": {"raised": "@text"}});
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    reply_to(t, await_request(t, "$id"), REQUEST ".response", J({"ok": true, "id": "$id"}), NULL);
    given_match(t, "an accepted request is no error", await_python(t, host(t)),
                J({"data": {"raised": "@absent"}}));

    const Frame *request = await_request(t, "$id2");
    reply_to(t, request, REQUEST ".response", refusal, NULL);
    const Frame *outcome = await_python(t, host(t));
    guard_timing(t, request->at, 1);
    expect_match(t, "a refusal is an error for the caller", outcome, raised);

    request = await_request(t, "$id3");
    emit(t, REQUEST ".response", J({"ok": true, "id": "$id4", "skill_id": "$skill2"}),
         J({"skill_id": "$skill2"}));
    let_stack_react(t);
    reply_to(t, request, REQUEST ".response", refusal, NULL);
    expect_match(t, "another component's answer is not taken for its own", await_python(t, host(t)), raised);

    const struct library *library = case_row(t);
    Scope *since = watch(t);
    start_python(t, host(t), skill_method(t, "$skill", library->cancel, J(["$id"]), NULL));
    request = given(t, "the library asks to cancel", since, "ovos.scheduler.cancel");
    reply_to(t, request, "ovos.scheduler.cancel.response", refusal, NULL);
    outcome = await_python(t, host(t));
    guard_timing(t, request->at, 1);
    expect_match(t, "a refused cancel is an error too", outcome, raised);
}

static const char *datetime_of(Case *t, const char *reading)
{
    return text(t, "{\"@call\": \"datetime:datetime.fromisoformat\", \"args\": [\"%s\"]}", reading);
}

/* The process's zone is UTC, and the configured one is not. */
SUITE("SCHEDULER-1/8/aware-datetimes", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    double noon = time_of(parse(t, J("2036-01-15T12:00:00+00:00")));
    const Frame *aware = schedule_with_library(t, "$id", "ring", datetime_of(t, "2036-01-15T17:30:00+05:30"));
    expect_time(t, "an aware datetime keeps its instant", time_at(aware, "data.at"), noon);

    run_python(t, host(t), PY(from ovos_config.locale import get_config_tz; zone = get_config_tz()));
    run_python(t, host(t), /* TODO: assign to "naive" */ datetime_of(t, "2036-01-15T12:00:00"));
    run_python(t, host(t), PY(zoned = naive.replace(tzinfo=zone)));
    double configured = json_number_value(run_python(t, host(t), PY(zoned.timestamp())));
    if (configured == noon)
        cannot_judge(t, "the configured zone is the process's own, so the two cannot be told apart");
    Scope *since = watch(t);
    const Frame *outcome = try_python(t, host(t), scheduling(t, "$id2", "ring", PY(naive)));
    bool refused = json_at(outcome->data, "raised");
    expect_that(t, "a naive one is refused, or read in the configured zone",
                refused || time_at(await_frame(t, since, REQUEST), "data.at") == configured,
                "another instant");
}

SUITE("SCHEDULER-1/8/handler-first", .needs = SKILLS, .alone = true, CASES(libraries))
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    const Frame *request = await_request(t, "$id");
    pose_fire(t, request);
    dismiss(t, expect_call(t, "a fire that precedes the answer reaches the handler", "$skill.ring"));
    reply_to(t, request, REQUEST ".response", J({"ok": true, "id": "$id", "replaced": false}), NULL);
    await_python(t, host(t));
}

SUITE("SCHEDULER-1/8/list", .needs = CORE | SKILLS, .alone = true)
{
    make_owner(t);
    schedule(t, "earlier", J({"in": {"seconds": 900}}));
    expect_match(t, "a schedule of an earlier run is listed",
                 try_python(t, host(t), skill_method(t, "$skill", "event_scheduler.list", NULL, NULL)),
                 J({"data": {"value": [{"record": {"id": "$skill-earlier"}}]}}));
}

SUITE("SCHEDULER-1/8/no-routing-in-body", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    run_python(t, host(t),
               skill_method(t, "$skill", "add_event", PY(["$skill.ask", handler("$skill.ask")]), NULL));
    Scope *all = watch(t);
    let(t, "sender", json_at(parse(t, REMOTE_CONTEXT), "source"));
    emit(t, "$skill.ask", NULL, REMOTE_CONTEXT);
    Call *handler = given_call(t, "$skill.ask");
    run_python(t, handler, scheduling(t, "$id", "ring", "900"));
    dismiss(t, handler);
    const Frame *request = given(t, "the library sends a request", all, REQUEST);
    const char *body = dump(t, request->data);
    expect_that(t, "the body names neither the sender nor the session",
                !strstr(body, expand(t, "$sender")) && !strstr(body, "hub") && !strstr(body, "kitchen"),
                "named");
    await_frame(t, all, REQUEST ".response");
    expect_match(t, "the context does", request,
                 J({"context": {"source": "satellite", "destination": "hub", "skill_id": "$skill",
                                "session": {"session_id": "$skill-kitchen"}}}));
}

SUITE("SCHEDULER-1/8/stable-default-id", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    const Frame *first = schedule_with_library(t, "$id", "ring", "900");
    const Frame *renamed = schedule_with_library(t, "$id", "renamed", "900");
    const Frame *other = schedule_with_library(t, "$id2", "ring", "900");
    let(t, "derived", json_at(first->data, "id"));
    expect_match(t, "another handler under the same name has the same id", renamed,
                 J({"data": {"id": "$derived"}}));
    expect_match(t, "the same handler under another name has another", other,
                 J({"data": {"id": {"@not": "$derived"}}}));
}

SUITE("SCHEDULER-1/8/cancel-removes-handler", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    const struct library *library = case_row(t);
    make_owner(t);
    schedule_with_library(t, "$id", "cancelled", "900"); /* so that the one to cancel is a replacement */
    const Frame *cancelled = schedule_with_library(t, "$id", "cancelled", "900");
    const Frame *kept = schedule_with_library(t, "$id2", "kept", "900");
    Scope *since = watch(t);
    run_python(t, host(t), skill_method(t, "$skill", library->cancel, J(["$id"]), NULL));
    given(t, "the schedule is cancelled", since,
          "ovos.scheduler.cancel.response" J({"data": {"existed": true}}));
    let_stack_react(t);
    pose_fire(t, cancelled);
    pose_fire(t, kept);
    dismiss(t, given_call(t, "$skill.kept"));
    expect_none(t, "its handler no longer runs", since, "call $skill.cancelled");
}

SUITE("SCHEDULER-1/8/replacing-leaves-one-handler", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    schedule_with_library(t, "$id", "old", "900");
    schedule_with_library(t, "$id", "new", "900");
    const Frame *replacement = schedule_with_library(t, "$id", "new", "900");
    let_stack_react(t);
    Scope *fired = pose_fire(t, replacement);
    expect_one(t, "the new handler runs once", fired, "call $skill.new");
    expect_none(t, "the old one does not run", fired, "call $skill.old");
}

SUITE("SCHEDULER-1/8/own-event-name", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    let(t, "taken", json_at(schedule_with_library(t, "$id", "ring", "900")->data, "event"));
    expect_match(t, "a second schedule with the same handler has another event",
                 schedule_with_library(t, "$id2", "ring", "900"), J({"data": {"event": {"@not": "$taken"}}}));
}
