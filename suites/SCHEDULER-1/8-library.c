/* Two libraries wrap the protocol: the bus client's, which a skill holds as `event_scheduler`, and the
 * scheduling methods of ovos-workshop's skill class. Every case runs alone, since a library may take another
 * case's answer for its own. */
#include "SCHEDULER-1/scheduler.h"
#include "support/skill.h"

#define REQUEST "ovos.scheduler.schedule"

struct library {
    CaseInfo info;
    const char *cancel, *delayed, *timed; /* $1 is the schedule's name, and $2 its handler's or a datetime */
    bool never_replaces; /* a second call under one name sends nothing, which the spec allows */
};

#define CLIENT_CANCEL PY(kept[$skill].event_scheduler.cancel($id))
#define WORKSHOP_CANCEL PY(kept[$skill].cancel_scheduled_event($id))
#define ONE_SHOTS                                                                                          \
    {CASE("bus-client"), CLIENT_CANCEL,                                                                    \
     PY(kept[$skill].event_scheduler.schedule(event=$1, handler=handler("$skill.$2"), in_seconds=900)),    \
     .timed = PY(kept[$skill].event_scheduler.schedule(event=$1, handler=handler("$skill.ring"), at=$2))}, \
    {                                                                                                      \
        CASE("workshop"), WORKSHOP_CANCEL,                                                                 \
            PY(kept[$skill].schedule_event(name=$1, handler=handler("$skill.$2"), when=900)),              \
            .timed = PY(kept[$skill].schedule_event(name=$1, handler=handler("$skill.ring"), when=$2))     \
    }

static const struct library libraries[] = {ONE_SHOTS};

/* A series' handler is registered otherwise, since it must outlast a fire. */
#define CLIENT_SERIES                                                                                                     \
    {                                                                                                                     \
        CASE("bus-client-series"), CLIENT_CANCEL,                                                                         \
            .delayed =                                                                                                    \
                PY(kept[$skill].event_scheduler.schedule(event=$1, handler=handler("$skill.$2"), every={"seconds": 900})) \
    }

static const struct library replaceable[] = {ONE_SHOTS, CLIENT_SERIES};
static const struct library with_series[] = {
    ONE_SHOTS,
    CLIENT_SERIES,
    {CASE("workshop-series"), WORKSHOP_CANCEL, .never_replaces = true,
     .delayed = PY(kept[$skill].schedule_repeating_event(name=$1, handler=handler("$skill.$2"), when=None,
                                                         frequency=900))},
};

static void cancel_all(Case *t, G_GNUC_UNUSED void *data)
{
    size_t index;
    json_t *pair;
    const json_t *pairs = json_at(list_schedules(t)->data, "schedules");
    json_array_foreach (pairs, index, pair)
        ask_scheduler(t, "cancel", fill(t, J({"id": $1}), json_at(pair, "record.id")), NULL);
}

static void make_owner(Case *t)
{
    given_match(t, "the scheduler answers", list_schedules(t), J({"data": {"ok": true}}));
    defer(t, cancel_all, NULL);
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
}

/* Python that schedules NAME in 900 s. The handler's calls are "$skill.HANDLER". */
static const char *delayed(Case *t, const char *name, const char *handler)
{
    const struct library *library = case_row(t);
    return fill(t, library->delayed, expand(t, name), handler);
}

/* Gives the request, once it has been answered. */
static const Frame *given_scheduled(Case *t, const char *python)
{
    Scope *since = watch(t);
    run_python(t, host(t), python);
    const Frame *request = given(t, "the library sends a request", since, REQUEST " from skills");
    given(t, "the request is accepted", since, REQUEST ".response" J({"data": {"ok": true}}));
    return request;
}

/* The suite fires the event, so that it does not depend on the schedule still being there. */
static Scope *emit_fire(Case *t, const Frame *request)
{
    return emit(t, json_text_at(request->data, "event") ?: "no-event", NULL, NULL);
}

/* With no core on the stack the suite is the scheduler, and so decides what comes before an answer. */
static const Frame *await_request(Case *t, const char *name)
{
    Scope *since = watch(t);
    double asked = now();
    start_python(t, host(t), delayed(t, name, "ring"));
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
    let_stack_react(t); /* so that it has been read before the true answer */
    reply_to(t, request, REQUEST ".response", refusal, NULL);
    expect_match(t, "another component's answer is not taken for its own", await_python(t, host(t)), raised);

    const struct library *library = case_row(t);
    Scope *since = watch(t);
    start_python(t, host(t), library->cancel);
    request = given(t, "the library asks to cancel", since, "ovos.scheduler.cancel");
    reply_to(t, request, "ovos.scheduler.cancel.response", refusal, NULL);
    outcome = await_python(t, host(t));
    guard_timing(t, request->at, 1);
    expect_match(t, "a refused cancel is an error too", outcome, raised);
}

/* The process's zone is UTC, and the configured one is not. */
SUITE("SCHEDULER-1/8/aware-datetimes", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    const struct library *library = case_row(t);
    make_owner(t);
    double noon = 2084011200; /* 2036-01-15T12:00:00Z */
    run_python(
        t, host(t),
        PY(from datetime import datetime; aware = datetime.fromisoformat("2036-01-15T17:30:00+05:30");
           naive = datetime(2036, 1, 15, 12)));
    const Frame *request = given_scheduled(t, fill(t, library->timed, expand(t, "$id"), as_python("aware")));
    expect_time(t, "an aware datetime keeps its instant", time_at(request, "data.at"), noon);

    double configured = json_number_value(run_python(
        t, host(t),
        PY(from ovos_config.locale import get_config_tz; naive.replace(tzinfo=get_config_tz()).timestamp())));
    if (configured == noon)
        cannot_judge(t, "the configured zone is the process's own, so the two cannot be told apart");
    Scope *since = watch(t);
    const Frame *outcome =
        try_python(t, host(t), fill(t, library->timed, expand(t, "$id2"), as_python("naive")));
    const char *seen = json_at(outcome->data, "raised") ? "refused"
                       : time_at(await_frame(t, since, REQUEST), "data.at") == configured
                           ? "the configured zone"
                           : "another instant";
    expect_value(t, "a naive one is refused, or read in the configured zone", seen,
                 J({"@either": ["refused", "the configured zone"]}));
}

SUITE("SCHEDULER-1/8/handler-first", .needs = SKILLS, .alone = true, CASES(libraries))
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    const Frame *request = await_request(t, "$id");
    emit_fire(t, request);
    dismiss(t, expect_call(t, "a fire that precedes the answer reaches the handler", "$skill.ring"));
    reply_to(t, request, REQUEST ".response", J({"ok": true, "id": "$id", "replaced": false}), NULL);
    await_python(t, host(t));
}

SUITE("SCHEDULER-1/8/list", .needs = CORE | SKILLS, .alone = true)
{
    make_owner(t);
    schedule(t, "earlier", J({"in": {"seconds": 900}}));
    schedule_from(t, "foreign", J({"in": {"seconds": 900}, "event": "$skill2.ring"}),
                  J({"skill_id": "$skill2"}));
    expect_match(t, "a schedule of an earlier run is listed",
                 try_python(t, host(t), PY(kept[$skill].event_scheduler.list())),
                 J({"data": {"value": [{"record": {"id": "$skill-earlier"}}]}}));
}

SUITE("SCHEDULER-1/8/no-routing-in-body", .needs = CORE | SKILLS, .alone = true, CASES(with_series))
{
    make_owner(t);
    run_python(t, host(t), PY(kept[$skill].add_event("$skill.ask", handler("$skill.ask"))));
    Scope *all = watch(t);
    emit(t, "$skill.ask", NULL, REMOTE_CONTEXT);
    Call *handler = given_call(t, "$skill.ask");
    run_python(t, handler, delayed(t, "$id", "ring"));
    dismiss(t, handler);
    const Frame *request = given(t, "the library sends a request", all, REQUEST);
    expect_value(t, "the body names neither the sender nor the session", dump(t, request->data),
                 J({"@not": {"@regex": "satellite|hub|kitchen"}}));
    await_frame(t, all, REQUEST ".response");
    expect_match(t, "the context does", request,
                 J({"context": {"source": "satellite", "destination": "hub", "skill_id": "$skill",
                                "session": {"session_id": "$skill-kitchen"}}}));
}

SUITE("SCHEDULER-1/8/stable-default-id", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    const Frame *first = given_scheduled(t, delayed(t, "$id", "ring"));
    const Frame *renamed = given_scheduled(t, delayed(t, "$id", "renamed"));
    const Frame *other = given_scheduled(t, delayed(t, "$id2", "ring"));
    const json_t *id = json_at(first->data, "id");
    expect_match(t, "another handler under the same name has the same id", renamed,
                 fill(t, J({"data": {"id": $1}}), id));
    expect_match(t, "the same handler under another name has another", other,
                 fill(t, J({"data": {"id": {"@not": $1}}}), id));
}

SUITE("SCHEDULER-1/8/cancel-removes-handler", .needs = CORE | SKILLS, .alone = true, CASES(with_series))
{
    const struct library *library = case_row(t);
    make_owner(t);
    if (!library->never_replaces)
        given_scheduled(t, delayed(t, "$id", "cancelled")); /* so that the one to cancel is a replacement */
    const Frame *cancelled = given_scheduled(t, delayed(t, "$id", "cancelled"));
    const Frame *kept = given_scheduled(t, delayed(t, "$id2", "kept"));
    Scope *since = watch(t);
    run_python(t, host(t), library->cancel);
    given(t, "the schedule is cancelled", since,
          "ovos.scheduler.cancel.response" J({"data": {"existed": true}}));
    let_stack_react(t); /* the library may drop the handler only on that answer */
    emit_fire(t, cancelled);
    emit_fire(t, kept);
    dismiss(t, given_call(t, "$skill.kept"));
    expect_none(t, "its handler no longer runs", since, "call $skill.cancelled");
}

SUITE("SCHEDULER-1/8/replacing-leaves-one-handler", .needs = CORE | SKILLS, .alone = true, CASES(replaceable))
{
    make_owner(t);
    given_scheduled(t, delayed(t, "$id", "old"));
    given_scheduled(t, delayed(t, "$id", "new"));
    const Frame *replacement = given_scheduled(t, delayed(t, "$id", "new"));
    let_stack_react(t); /* the library may drop the old handler only on the answer */
    Scope *fired = emit_fire(t, replacement);
    expect_one(t, "the new handler runs once", fired, "call $skill.new");
    expect_none(t, "the old one does not run", fired, "call $skill.old");
}

SUITE("SCHEDULER-1/8/own-event-name", .needs = CORE | SKILLS, .alone = true, CASES(libraries))
{
    make_owner(t);
    const Frame *first = given_scheduled(t, delayed(t, "$id", "ring"));
    expect_match(t, "a second schedule with the same handler has another event",
                 given_scheduled(t, delayed(t, "$id2", "ring")),
                 fill(t, J({"data": {"event": {"@not": $1}}}), json_at(first->data, "event")));
}
