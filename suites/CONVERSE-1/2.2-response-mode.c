#include "CONVERSE-1/converse.h"
#include "support/polled_skill.h"

static const CaseInfo forms[] = {CASE("integer"), CASE("float")};

SUITE("CONVERSE-1/2.2/expiry-forms", .needs = CORE, CASES(forms))
{
    const CaseInfo *form = case_row(t);
    long whole = (long)unix_time() + 60;
    const char *mode = J({"response_mode": {"skill_id": "$skill", "expires_at": $1}});
    mode = g_str_equal(form->name, "float") ? fill(t, mode, (double)whole + 0.25) : fill(t, mode, whole);
    expect_winner(t, "the holder gets the utterance",
                  say_to(t, &converse_poll, merged(t, recent_skills(t, "$skill"), mode)), "$skill:response");
}

SUITE("CONVERSE-1/2.2/holder-names-itself", .needs = CORE | SKILLS)
{
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    teach_to_ask(t);
    OpenQuestion *question = pose_question(t, awaiting_response(t, "$skill_holder"));
    let(t, "now", unix_time());
    expect_match(
        t, "the skill replaces the earlier holder, for a time to come", question->waiting,
        J({"context": {"session": {"response_mode": {"skill_id": "$skill",
                                                     "expires_at": {"@between": ["$now", 1e10]}}}}}));
}

SUITE("CONVERSE-1/2.2/unlisted-holder-ignored", .needs = CORE)
{
    given_winner(t, "a listed holder gets the utterance",
                 say_to(t, &converse_poll, awaiting_response(t, "$skill $skill_holder")),
                 "$skill_holder:response");

    /* The holder stays in active_handlers, which does not count. */
    Scope *all = watch(t);
    const char *session = merged(t, awaiting_response(t, "$skill $skill_holder"),
                                 handler_list(t, "converse_handlers", "$skill"));
    const Frame *dispatch =
        expect_winner(t, "the poll decides instead", run_or_skip_poll(t, &converse_poll, session, "+$skill"),
                      "$skill:converse");
    expect_match(t, "the entry is discarded", dispatch,
                 J({"context": {"session": {"response_mode": "@absent"}}}));
    /* Core logs each match with its whole session, which tells of no refusal. */
    expect(t, "the log names the holder", all,
           "log core" J({"data": {"line": {"@all": [{"@contains": "$skill_holder"},
                                                    {"@not": {"@contains": "activated_at"}}]}}}));
}
