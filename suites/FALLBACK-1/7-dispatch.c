#include "support/polled_skill.h"

SUITE("FALLBACK-1/7/dispatch-with-trio", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill"), "+$skill");
    const Frame *dispatch = given_winner(t, "the claimant wins", turn, "$skill:fallback");
    expect_match(t, "the topic", dispatch, J({"type": "$skill:fallback"}));
    expect_match(
        t, "the skill is called in some form", dispatch,
        J({"@either": [{"type": "$skill:fallback"},
                       {"type": "ovos.skills.fallback.$skill.request", "data": {"utterances": ["$word", "$word2"]}}]}));
    expect_match(t, "the language and the utterance", dispatch,
                 J({"data": {"lang": "$poll_lang", "utterance": "$word"}}));
    expect_match(t, "the slots", dispatch, J({"data": {"slots": {"@exact": {}}}}));
    expect_sequence(t, "the trio fires", turn, "ovos.intent.handler.*", HANDLER_START " " HANDLER_COMPLETE);
    expect_each(t, "the trio names the intent", turn, "ovos.intent.handler.*",
                J({"data": {"skill_id": "$skill", "intent_name": "fallback"}}));
}

SUITE("FALLBACK-1/7/skill-takes-the-dispatch", .needs = CORE | SKILLS, .alone = true)
{
    make_fallback_skill(t);
    /* A skill may have several handlers. This one declines, if it is called at all. */
    run_python(t, host(t),
               fill(t, PY(kept[$skill].register_fallback(lambda message: False, $1)), MEDIUM_PRIORITY + 1));
    let_stack_react(t);
    Turn *turn;
    poll_real_skill(t, &fallback_poll, &turn);
    given_text(t, "the skill wins the poll", poll_winner(t, turn), "$skill:fallback");
    answer(t, expect_call(t, "the handler is reached in some form", "$skill.fallback"), "true");
    emit(t, "$skill:fallback",
         J({"utterance": "$word", "utterances": ["$word"], "lang": "en-US", "slots": {}}),
         J({"skill_id": "$skill"}));
    expect_call(t, "the handler runs on the spec's topic", "$skill.fallback");
}

static const struct ending {
    CaseInfo info;
    const char *value; /* NULL: it raises */
    /* Contexts, or NULL: it registers in one session beside the default one, and then leaves one of the two.
     */
    const char *joined, *left;
} endings[] = {
    {CASE("returns"), "true", NULL, NULL},
    {CASE("gives-up"), "false", NULL, NULL},
    {CASE("raises"), NULL, NULL, NULL},
    {CASE("after-leaving-another-session"), "true", IN_OTHER_SESSION, IN_OTHER_SESSION},
    {CASE("after-leaving-the-default-session"), "true", J({"session": {"session_id": "$session"}}),
     IN_DEFAULT_SESSION},
};

SUITE("FALLBACK-1/7/handler-completes", .needs = CORE | SKILLS, .alone = true, CASES(endings))
{
    const struct ending *ending = case_row(t);
    if (ending->joined)
        register_fallback(t, "$skill", MEDIUM_PRIORITY, NULL, ending->joined);
    make_fallback_skill(t);
    if (ending->left)
        deregister_fallback(t, "$skill", NULL, ending->left);
    Turn *turn;
    Call *handler = let_real_skill_win(t, &fallback_poll, &turn);
    let_stack_react(t); /* for an end that does not wait for the handler */
    expect_none_yet(t, "it does not end while it works", turn, HANDLER_COMPLETE "|" HANDLER_ERROR);
    if (ending->value)
        answer(t, handler, ending->value);
    else
        answer_by_raising(t, handler, "cannot answer");
    const Frame *start = expect_one(t, "one start", turn, HANDLER_START);
    const Frame *end = expect_one(t, "one end", turn, HANDLER_COMPLETE "|" HANDLER_ERROR);
    expect_order(t, "it starts before it ends", start, end);
    expect_match(t, "the end tells whether it raised", end,
                 fill(t, J({"type": $1}), ending->value ? HANDLER_COMPLETE : HANDLER_ERROR));
}

SUITE("FALLBACK-1/7/dispatch-activates", .needs = CORE)
{
    fallback_poll.enlist(t, "$skill");
    Turn *turn = run_poll(t, &fallback_poll, recent_skills(t, "$skill_earlier"), "+$skill");
    const Frame *dispatch = given_winner(t, "the claimant wins", turn, "$skill:fallback");
    expect_listed(t, "it heads active_handlers", dispatch, "active_handlers", "$skill $skill_earlier");

    json_t *session = parse(t, session_of(t, given(t, "the turn ends", turn, END_MARKER)));
    json_object_del(session, "pipeline");
    const char *votes = "-$skill_earlier +$skill";
    expect_winner(t, "it can be stopped", run_poll(t, &stop_poll, dump(t, session), votes), "$skill:stop");
    expect_winner(t, "it can converse", run_poll(t, &converse_poll, dump(t, session), votes),
                  "$skill:converse");
}
