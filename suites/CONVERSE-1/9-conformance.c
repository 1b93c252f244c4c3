#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"
#include "support/reserved.h"

static const struct registration {
    CaseInfo info;
    const char *name, *method;
} registrations[] = {
    {CASE("converse-template"), "converse", "template"},
    {CASE("converse-keyword"), "converse", "keyword"},
    {CASE("response-template"), "response", "template"},
    {CASE("response-keyword"), "response", "keyword"},
};

SUITE("CONVERSE-1/9.1/reserved-names-rejected", .needs = CORE, CASES(registrations))
{
    const struct registration *registration = case_row(t);
    expect_name_refused(t, registration->name, registration->method);
}

#define STANDARD_PAYLOAD J({"utterance": "$word", "utterances": ["$word"], "lang": "en-US", "slots": {}})

SUITE("CONVERSE-1/9.3/skill-takes-converse", .needs = CORE | SKILLS)
{
    make_conversing_skill(t);
    Turn *turn;
    poll_real_skill(t, &converse_poll, &turn);
    given_text(t, "the skill wins the poll", poll_winner(t, turn), "$skill:converse");
    answer(t, expect_call(t, "the handler is reached in some form", "$skill.converse"), "true");
    emit(t, "$skill:converse", STANDARD_PAYLOAD, J({"skill_id": "$skill"}));
    expect_call(t, "the handler runs on the spec's topic", "$skill.converse");
}

SUITE("CONVERSE-1/9.3/skill-takes-response", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, NULL);
    forward_from(t, question->waiting, "$skill:response", STANDARD_PAYLOAD, NULL);
    let_stack_finish(t);
    /* A deaf skill takes this one, where it would otherwise wait out its own timeout. */
    forward_from(t, question->waiting, "$skill.converse.get_response", J({"utterances": ["$word_legacy"]}),
                 NULL);
    const Frame *outcome = answer_received(t, question);
    expect_match(t, "an answer on the spec's topic arrives", outcome, J({"data": {"value": "$word"}}));
    expect_match(t, "an answer arrives in some form", outcome,
                 J({"data": {"value": {"@either": ["$word", "$word_legacy"]}}}));
}

SUITE("CONVERSE-1/9.3/session-carries-the-mode", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, NULL);
    expect_match(t, "a waiting skill sends the field", question->waiting,
                 J({"context": {"session": {"response_mode": {"skill_id": "$skill"}}}}));
    poll_winner(t,
                say_to(t, &converse_poll, with_stages(t, session_of(t, question->waiting), CONVERSE_PLUGIN)));
    expect_match(t, "that session brings it the answer", answer_received(t, question),
                 J({"data": {"value": "$word"}}));

    run_python(t, question->handler, PY(kept[$skill].speak($word_thanks)));
    expect_match(
        t, "what it sends next has no mode",
        given(t, "the skill goes on", question->turn,
              text(t, "%s %s", in_any_dialect(t, SPEAK), J({"data": {"utterance": "$word_thanks"}}))),
        J({"context": {"session": {"response_mode": "@absent"}}}));
}

SUITE("CONVERSE-1/9.3/no-reserved-registration", .needs = CORE | SKILLS)
{
    expect_skill_avoids_names(t, make_conversing_skill, "converse|response");
}
