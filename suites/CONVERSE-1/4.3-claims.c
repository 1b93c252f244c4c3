#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

static void posed_claim(Case *t)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill"), "-$skill_a +$skill");
    const Frame *dispatch = given_winner(t, "the claimer wins", turn, "$skill:converse");
    expect_match(t, "the topic", dispatch, J({"type": "$skill:converse"}));
    expect_one(t, "the claimer is called in some form", turn,
               "$skill:converse|$skill.converse.request" J({"@either": [
                   {"type": "$skill:converse"}, {"data": {"utterances": ["$word", "$word2"], "lang": "$poll_lang"}}]}));
    expect_match(t, "the language and a candidate", dispatch,
                 J({"data": {"lang": "$poll_lang", "utterance": {"@either": ["$word", "$word2"]}}}));
    expect_each(t, "the match has no slots", turn, MATCHED, J({"data": {"slots": "@empty"}}));
    expect_sequence(t, "the trio fires", turn, "ovos.intent.handler.*", HANDLER_START " " HANDLER_COMPLETE);
    expect_each(t, "the trio names the intent", turn, "ovos.intent.handler.*",
                J({"data": {"skill_id": "$skill", "intent_name": "converse"}}));
}

static void real_handler_raises(Case *t)
{
    make_conversing_skill(t);
    Turn *turn;
    answer_by_raising(t, let_real_skill_win(t, &converse_poll, &turn), "cannot converse");
    expect_match(t, "it ends in an error", expect_one(t, "one end", turn, HANDLER_COMPLETE "|" HANDLER_ERROR),
                 fill(t, J({"type": $1}), HANDLER_ERROR));
}

/* One skill works for two sessions, and finishes the earlier one first. */
static void two_claims_at_once(Case *t)
{
    make_conversing_skill(t);
    Turn *turn;
    Call *handler = let_real_skill_win(t, &converse_poll, &turn);
    Turn *other =
        say_to(t, &converse_poll, merged(t, recent_skills(t, "$skill"), J({"session_id": "$session_other"})));
    given(t, "the skill answers the other ping", other, "*.converse.pong from skills");
    guard_poll(t, other);
    Call *other_handler = given_call(t, "$skill.converse");
    answer(t, handler, "true");
    expect_one(t, "the earlier handler completes", turn, HANDLER_COMPLETE);
    let_stack_react(t);
    expect_none_yet(t, "the later one does not end with it", other, HANDLER_COMPLETE "|" HANDLER_ERROR);
    answer(t, other_handler, "true");
    expect_one(t, "it completes in its own time", other, HANDLER_COMPLETE);
}

static const struct claim {
    CaseInfo info;
    void (*run)(Case *t);
} claims[] = {
    {CASE("main"), posed_claim},
    {CASE("real-handler-raises", .needs = SKILLS), real_handler_raises},
    {CASE("two-sessions-at-once", .needs = SKILLS, .turns = 2), two_claims_at_once},
};

SUITE("CONVERSE-1/4.3/converse-dispatch", .needs = CORE, CASES(claims))
{
    const struct claim *row = case_row(t);
    row->run(t);
}

SUITE("CONVERSE-1/4.3/claim-is-handled", .needs = CORE | SKILLS)
{
    make_conversing_skill(t);
    Turn *turn;
    poll_real_skill(t, &converse_poll, &turn);
    poll_winner(t, turn);
    Call *handler = expect_call(t, "the handler runs", "$skill.converse");
    given_match(t, "it has a message", handler->frame, J({"data": {"message": "@object"}}));
    run_python(t, handler, PY(kept[$skill].speak($word_reply)));
    answer(t, handler, "true");
    expect_match(t, "it gets the utterance", handler->frame,
                 J({"data": {"message": {"data": {"utterance": "$word"}}}}));
    expect_match(t, "its speech goes to the speaker",
                 expect_one(t, "it speaks once", turn, as_spoken(t, turn, SPEAK)), REPLIED);
    expect_one(t, "it runs once", turn, "call $skill.converse");
}
