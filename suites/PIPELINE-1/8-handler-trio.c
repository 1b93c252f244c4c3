#include "PIPELINE-1/rounds.h"

/* How a skill tells core that its handler has ended. No spec names these. */
#define SIGNAL_COMPLETE "mycroft.skill.handler.complete"
#define SIGNAL_ERROR "mycroft.skill.handler.error"

/* The handler's own signal has other routing, so an event that is derived from it shows. */
static void expect_signal_is_not_forwarded(Case *t)
{
    const Ending *ending = case_row(t);
    Turn *turn =
        say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                 J({"source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill2:go");
    forward_from(t, given(t, "another claim is dispatched", turn, "$skill2:go"),
                 ending->kind == HANDLER_RAISES ? SIGNAL_ERROR : SIGNAL_COMPLETE, NULL,
                 J({"source": "$peer3", "destination": "$peer4"}));
    expect_match(t, "the routing is the dispatch's, not the handler's",
                 await_frame(t, turn, ending->terminal),
                 J({"context": {"source": "$source", "destination": "$destination"}}));
}

SUITE("PIPELINE-1/8/trio-forwards-the-dispatch", .needs = CORE, HANDLER_ENDINGS)
{
    Turn *turn = turn_with_ending(t);
    const Frame *dispatch = first_frame(t, turn, "$skill:go");
    given(t, "the handler's end is told", turn, ((const Ending *)case_row(t))->terminal);
    expect_match(t, "start has the dispatch's context", await_frame(t, turn, HANDLER_START),
                 fill(t, J({"context": {"@exact": $1}}), dispatch->context));
    let(t, "source", json_at(dispatch->context, "source"));
    let(t, "destination", json_at(dispatch->context, "destination"));
    expect_each(t, "each keeps its routing and its session", turn, HANDLER_TRIO, J({
        "context": {"source": "$source", "destination": "$destination", "session": {"session_id": "$session"}}}));
    json_t *rest = copy(t, dispatch->context);
    json_object_del(rest, "session");
    expect_each(t, "each keeps the rest of the context", turn, HANDLER_TRIO,
                fill(t, J({"context": $1}), rest));
    if (((const Ending *)case_row(t))->kind != HANDLER_TIMES_OUT)
        expect_signal_is_not_forwarded(t);
}

static const struct outcome {
    CaseInfo info;
    const char *signal, *terminal;
} outcomes[] = {
    {CASE("handler-completes"), SIGNAL_COMPLETE, HANDLER_COMPLETE},
    {CASE("handler-raises"), SIGNAL_ERROR, HANDLER_ERROR},
};

SUITE("PIPELINE-1/8/terminal-has-the-synced-session", .needs = CORE, CASES(outcomes))
{
    const struct outcome *outcome = case_row(t);
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    forward_from(t, dispatch, outcome->signal, NULL,
                 J({"session": {"intent_context": {"$skill:topic": {"value": "$word2"}}}}));
    expect_match(t, "it carries the handler's write",
                 given(t, "the handler's end is told", turn, outcome->terminal),
                 J({"context": {"session": {"intent_context": {"$skill:topic": {"value": "$word2"}}}}}));

    dispatch = dispatch_to(
        t, &turn, "$skill:other",
        J({"intent_context": {"$skill:changed": {"value": "$word"}, "$skill:removed": {"value": "$word"}}}));
    json_t *context = copy(t, dispatch->context);
    json_object_set(json_object_get(context, "session"), "intent_context",
                    parse(t, J({"$skill:changed": {"value": "$word3"}})));
    json_object_del(json_object_get(context, "session"), "context"); /* the legacy view of the old entries */
    emit(t, outcome->signal, NULL, dump(t, context));
    expect_match(
        t, "it carries a change and a removal too", await_frame(t, turn, outcome->terminal),
        J({"context": {"session": {"intent_context": {"$skill:changed": {"value": "$word3"}, "$skill:removed": "@empty"}}}}));
}

SUITE("PIPELINE-1/8.1/start-before-the-handler", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    const Frame *start = expect_one(t, "start comes while the handler runs", turn, HANDLER_START);
    if (!start->missing)
        expect_order(t, "it precedes the dispatch", start, dispatch);
    expect_order(t, "it follows the notification", await_frame(t, turn, MATCHED),
                 first_frame(t, turn, HANDLER_START));
    expect_none(t, "no terminal event comes before the handler ends", turn,
                HANDLER_COMPLETE "|" HANDLER_ERROR);
}

/* Sends a posed handler's signals, each once core has dealt with the one before. */
static Turn *signal_in_turn(Case *t, const char *const *signals)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill2:go", NULL);
    for (; *signals; signals++) {
        forward_from(t, dispatch, *signals, NULL, NULL);
        await_frame(t, turn, HANDLER_COMPLETE "|" HANDLER_ERROR);
    }
    return turn;
}

/* The bus promises no order, and core reads frames on parallel threads. So that no race decides the verdict,
 * what a real skill signalled for its exception is sent again, last signal first. */
static Turn *replay_a_real_exception(Case *t)
{
    Turn *real = real_skill_turn(t, true);
    expect_one(t, "the real turn has one terminal event", real, HANDLER_COMPLETE "|" HANDLER_ERROR);
    given(t, "the skill signals its exception", real, SIGNAL_ERROR);
    let_stack_finish(t);
    bool completes_too = !first_frame(t, real, SIGNAL_COMPLETE)->missing;
    return signal_in_turn(
        t, (const char *[]){completes_too ? SIGNAL_COMPLETE : SIGNAL_ERROR, SIGNAL_ERROR, NULL});
}

static Turn *real_completion(Case *t)
{
    return real_skill_turn(t, false);
}

/* One intent runs twice at once in a session, and the first to begin is the first to return. */
static Turn *older_of_two_completes(Case *t)
{
    Turn *older, *newer;
    const Frame *dispatch = dispatch_to(t, &older, "$skill:go", NULL);
    dispatch_to(t, &newer, "$skill:go", NULL);
    complete_handler(t, dispatch, NULL);
    expect_none(t, "the handler that still runs has not ended", newer, HANDLER_COMPLETE "|" HANDLER_ERROR);
    return older;
}

static const struct handler {
    CaseInfo info;
    const char *terminal;
    const char *signals[3];
    Turn *(*drive)(Case *t);
} handlers[] = {
    {CASE("completes"), HANDLER_COMPLETE, .signals = {SIGNAL_COMPLETE}},
    {CASE("raises"), HANDLER_ERROR, .signals = {SIGNAL_ERROR}},
    {CASE("completes-twice"), HANDLER_COMPLETE, .signals = {SIGNAL_COMPLETE, SIGNAL_COMPLETE}},
    {CASE("raises-then-completes"), HANDLER_ERROR, .signals = {SIGNAL_ERROR, SIGNAL_COMPLETE}},
    {CASE("older-of-two-completes"), HANDLER_COMPLETE, .drive = older_of_two_completes},
    {CASE("real-skill-completes", .needs = SKILLS), HANDLER_COMPLETE, .drive = real_completion},
    {CASE("real-skill-raises", .needs = SKILLS), HANDLER_ERROR, .drive = replay_a_real_exception},
};

SUITE("PIPELINE-1/8.1/one-terminal-event", .needs = CORE, CASES(handlers))
{
    const struct handler *row = case_row(t);
    Scope *all = watch(t);
    Turn *turn = row->drive ? row->drive(t) : signal_in_turn(t, row->signals);
    expect_sequence(t, "one start, then one terminal event", turn, HANDLER_TRIO,
                    text(t, HANDLER_START " %s", row->terminal));
    if (row->info.needs & SKILLS)
        expect_none(t, "the orchestrator alone emits them", all, HANDLER_TRIO " from skills");
}

SUITE("PIPELINE-1/8.2/trio-payload", .needs = CORE, HANDLER_ENDINGS)
{
    const Ending *ending = case_row(t);
    Turn *turn = turn_with_ending(t);
    const Frame *terminal = given(t, "the handler's end is told", turn, ending->terminal);
    expect_each(t, "each names the skill and the intent", turn, HANDLER_TRIO,
                J({"data": {"skill_id": "$skill", "intent_name": "go"}}));
    if (ending->kind == HANDLER_RAISES)
        expect_match(t, "the error describes the exception", terminal,
                     J({"data": {"exception": {"@contains": "$word2"}}}));
    if (ending->kind == HANDLER_TIMES_OUT)
        expect_match(t, "a timeout has an exception too", terminal, J({"data": {"exception": "@text"}}));
    if (ending->kind != HANDLER_COMPLETES)
        return;
    complete_handler(t, dispatch_to(t, &turn, "$skill.Example:Go.On_2", NULL), NULL);
    await_frame(t, turn, HANDLER_COMPLETE);
    expect_each(t, "names with dots and capitals are kept whole", turn, HANDLER_TRIO,
                J({"data": {"skill_id": "$skill.Example", "intent_name": "Go.On_2"}}));
}

SUITE("PIPELINE-1/8.3/timeout-is-an-error", .profile = &unusual_deployment)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    allow_seconds(t, SHORT_HANDLER_SECONDS + 2);
    if (await_frame(t, turn, HANDLER_COMPLETE "|" HANDLER_ERROR "|" END_MARKER)->missing)
        absent(t, "this core puts no bound on a handler");
    const Frame *error = first_frame(t, turn, HANDLER_ERROR);
    expect_match(t, "the error says that time ran out", error,
                 J({"data": {"exception": {"@regex": "(?i)time[d ]*out"}}}));
    if (!error->missing)
        expect_text(t, "not before the bound",
                    sooner_or_later(error->at - opened_at(turn), SHORT_HANDLER_SECONDS), "later");
    complete_handler(t, dispatch, NULL);
    expect_sequence(t, "the end marker follows, and a late completion adds nothing", turn,
                    HANDLER_COMPLETE "|" HANDLER_ERROR "|" END_MARKER, HANDLER_ERROR " " END_MARKER);
}

SUITE("PIPELINE-1/8.3/no-second-dispatch", .needs = CORE, HANDLER_ENDINGS)
{
    Turn *turn = turn_with_ending(t);
    given(t, "the handler's end is told", turn, ((const Ending *)case_row(t))->terminal);
    expect_one(t, "the dispatch is sent once", turn, "$skill:go");
}
