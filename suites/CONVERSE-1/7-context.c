#include "CONVERSE-1/converse.h"

static const CaseInfo intents[] = {CASE("converse"), CASE("response")};

SUITE("CONVERSE-1/7/context-decays", .needs = CORE, CASES(intents))
{
    const CaseInfo *intent = case_row(t);
    const char *session = merged(t, recent_skills(t, "$skill_a $skill $skill_c"),
                                 J({"intent_context": {"topic": {"value": "tea", "turns_remaining": 3}}}));
    Turn *turn = g_str_equal(intent->name, "response")
                     ? say_to(t, &converse_poll, with_response_mode(t, session, "$skill", 60))
                     : run_poll(t, &converse_poll, session, "-$skill_a +$skill -$skill_c");
    given_winner(t, "the skill gets the utterance", turn, text(t, "$skill:%s", intent->name));
    expect_match(t, "the turn counts once", await_frame(t, turn, END_MARKER),
                 J({"context": {"session": {"intent_context": {"topic": {"turns_remaining": 2}}}}}));
}
