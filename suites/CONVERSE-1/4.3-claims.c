#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

SUITE("CONVERSE-1/4.3/converse-dispatch", .needs = CORE)
{
    let(t, "poll_lang", poll_lang(t));
    Turn *turn = run_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill"), "-$skill_a +$skill");
    const Frame *dispatch = given_winner(t, "the claimer wins", turn, "$skill:converse");
    expect_match(t, "the topic", dispatch, J({"type": "$skill:converse"}));
    expect_match(t, "the language and a candidate", dispatch,
                 J({"data": {"lang": "$poll_lang", "utterance": {"@either": ["$word", "$word2"]}}}));
    expect_each(t, "the match has no slots", turn, MATCHED, J({"data": {"slots": "@empty"}}));
    expect_sequence(t, "the trio fires", turn, "ovos.intent.handler.*", HANDLER_START " " HANDLER_COMPLETE);
    expect_each(t, "the trio names the intent", turn, "ovos.intent.handler.*",
                J({"data": {"skill_id": "$skill", "intent_name": "converse"}}));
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
