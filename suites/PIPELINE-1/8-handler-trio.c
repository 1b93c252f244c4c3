#include "PIPELINE-1/rounds.h"
#include "support/skill.h"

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

/* Two handlers run at once, and the first to begin is the first to return. */
static Turn *older_completes(Case *t, const char *newer_topic, const char *newer_session)
{
    Turn *older, *newer;
    const Frame *dispatch = dispatch_to(t, &older, "$skill:go", NULL);
    dispatch_to(t, &newer, newer_topic, newer_session);
    complete_handler(t, dispatch, NULL);
    expect_none(t, "the handler that still runs has not ended", newer, HANDLER_COMPLETE "|" HANDLER_ERROR);
    return older;
}

static Turn *older_of_two_completes(Case *t)
{
    return older_completes(t, "$skill:go", NULL);
}

static Turn *beside_another_skill(Case *t)
{
    return older_completes(t, "$skill2:go", NULL);
}

static Turn *beside_another_session(Case *t)
{
    return older_completes(t, "$skill:go", J({"session_id": "$session2"}));
}

/* Only what the skill itself signals can tell its two intents apart. */
static Turn *beside_another_intent(Case *t)
{
    Turn *older, *newer;
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_intent(t, "$skill", "go");
    skill_intent(t, "$skill", "stay");
    reserve_calls(t, "$skill.go|$skill.stay");
    dispatch_to(t, &older, "$skill:go", NULL);
    Call *first = given_call(t, "$skill.go");
    dispatch_to(t, &newer, "$skill:stay", NULL);
    Call *second = given_call(t, "$skill.stay");
    dismiss(t, first);
    await_frame(t, older, END_MARKER);
    expect_none_yet(t, "the handler that still runs has not ended", newer,
                    HANDLER_COMPLETE "|" HANDLER_ERROR);
    dismiss(t, second);
    expect_one(t, "it ends when it returns", newer, HANDLER_COMPLETE);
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
    {CASE("beside-another-skill"), HANDLER_COMPLETE, .drive = beside_another_skill},
    {CASE("beside-another-session"), HANDLER_COMPLETE, .drive = beside_another_session},
    {CASE("beside-another-intent", .needs = SKILLS), HANDLER_COMPLETE, .drive = beside_another_intent},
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
