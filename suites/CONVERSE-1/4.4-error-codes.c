#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

#define PONG_OF_SKILL "*.converse.pong from skills" J({"data": {"skill_id": "$skill"}})

static const struct mishap {
    CaseInfo info;
    bool raises;
} mishaps[] = {{CASE("hook-raises"), true}, {CASE("hook-is-late"), false}};

static Turn *poll_with_mishap(Case *t)
{
    const struct mishap *mishap = case_row(t);
    make_conversing_skill(t);
    reserve_calls(t, "$skill.can_converse");
    Turn *turn = say_to(t, &converse_poll, recent_skills(t, "$skill"));
    Call *hook = given_call(t, "$skill.can_converse");
    if (mishap->raises)
        answer_by_raising(t, hook, "cannot decide");
    given_unmatched(t, turn);
    if (!mishap->raises)
        dismiss(t, hook);
    return turn;
}

SUITE("CONVERSE-1/4.4/codes-on-the-wire", .needs = CORE | SKILLS, CASES(mishaps))
{
    expect_none(t, "no code is timeout", poll_with_mishap(t),
                "*.converse.pong" J({"data": {"skill_id": "$skill", "error_code": "timeout"}}));
}

SUITE("CONVERSE-1/4.4/codes-from-the-list", .needs = CORE | SKILLS, CASES(mishaps))
{
    expect_none(t, "no code is off the list", poll_with_mishap(t),
                "*.converse.pong" J({"data": {"skill_id": "$skill", "error_code": {"@not": {"@either": [
                    "@absent", "timeout", "not_eligible", "handler_error", "killed", "done"]}}}}));
}

/* deactivate() is how a skill tells ovos-workshop that it wants to leave. */
SUITE("CONVERSE-1/4.4/leaving-skill-says-done", .needs = CORE | SKILLS)
{
    make_conversing_skill(t);
    reserve_calls(t, "$skill.can_converse");
    Turn *turn = say_to(t, &converse_poll, recent_skills(t, "$skill"));
    Call *hook = given_call(t, "$skill.can_converse");
    run_python(t, hook, PY(kept[$skill].deactivate()));
    answer(t, hook, "false");
    expect_match(t, "its decline says done", given(t, "the skill answers the ping", turn, PONG_OF_SKILL),
                 J({"data": {"error_code": "done"}}));
    expect(t, "it asks to leave in some form", turn,
           "*.converse.pong|intent.service.skills.deactivate from skills" J({"@either": [
               {"data": {"skill_id": "$skill", "error_code": "done"}},
               {"type": "intent.service.skills.deactivate", "data": {"skill_id": "$skill"}}]}));
}

SUITE("CONVERSE-1/4.4/done-removes-the-owner", .needs = CORE)
{
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b $skill_c"));
    send_pong(t, poll, "$skill_a", "false", J({"error_code": "done"}), NULL);
    const Frame *dispatch = expect_winner(t, "the poll goes on", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                                          "$skill_b:converse");
    const char *owner = matches(t, dispatch->json, lists_owner(t, "$skill_a")) ? "listed" : "gone";
    expect_text(t, "the owner is removed", dispatch->missing ? "missing" : owner, "gone");
    expect_match(t, "a plain decliner stays", dispatch, lists_owner(t, "$skill_c"));

    poll = open_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b $skill_c"));
    forward_from(t, poll->ping, "intent.service.skills.deactivate", J({"skill_id": "$skill_a"}),
                 J({"skill_id": "$skill_a"}));
    send_pong(t, poll, "$skill_a", "false", J({"error_code": "done"}), NULL);
    dispatch = given_winner(t, "another owner claims", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                            "$skill_b:converse");
    expect_listed(t, "an owner can leave in some form", dispatch, "converse_handlers", "$skill_b $skill_c");
}

SUITE("CONVERSE-1/4.4/unknown-codes-are-opaque", .needs = CORE)
{
    Poll *poll = open_poll(t, &converse_poll, recent_skills(t, "$skill_a $skill_b $skill_c"));
    send_pong(t, poll, "$skill_a", "false", J({"error_code": "not_done_yet"}), NULL);
    const Frame *dispatch = expect_winner(t, "the poll goes on", cast_votes(t, poll, "/ +$skill_b -$skill_c"),
                                          "$skill_b:converse");
    expect_match(t, "the owner stays", dispatch, lists_owner(t, "$skill_a"));
    expect_match(t, "a plain decliner stays", dispatch, lists_owner(t, "$skill_c"));
}
