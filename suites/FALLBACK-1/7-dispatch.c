#include "support/polled_skill.h"

SUITE("FALLBACK-1/7/dispatch-with-trio", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_poll(t, &fallback_poll, fallback_poll.enlist(t, "$skill"), "+$skill");
    const Frame *dispatch = given_winner(t, "the claimant wins", turn, "$skill:fallback");
    expect_match(t, "the topic", dispatch, J({"type": "$skill:fallback"}));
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
    Turn *turn;
    answer(t, let_real_skill_win(t, &fallback_poll, &turn), "true");
    emit(t, "$skill:fallback",
         J({"utterance": "$word", "utterances": ["$word"], "lang": "en-US", "slots": {}}),
         J({"skill_id": "$skill"}));
    expect_call(t, "the handler runs on the spec's topic", "$skill.fallback");
}

static const struct ending {
    CaseInfo info;
    const char *value; /* NULL: it raises */
} endings[] = {{CASE("returns"), "true"}, {CASE("gives-up"), "false"}, {CASE("raises"), NULL}};

SUITE("FALLBACK-1/7/handler-completes", .needs = CORE | SKILLS, .alone = true, CASES(endings))
{
    const struct ending *ending = case_row(t);
    make_fallback_skill(t);
    Turn *turn;
    Call *handler = let_real_skill_win(t, &fallback_poll, &turn);
    let_stack_react(t); /* for an end that does not wait for the handler */
    expect_none_yet(t, "it does not end while it works", turn, HANDLER_COMPLETE "|" HANDLER_ERROR);
    if (ending->value)
        answer(t, handler, ending->value);
    else
        answer_by_raising(t, handler, "cannot answer");
    const Frame *start = expect_one(t, "one start", turn, HANDLER_START);
    expect_order(t, "it starts before it ends", start,
                 expect_one(t, "one end", turn, HANDLER_COMPLETE "|" HANDLER_ERROR));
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
