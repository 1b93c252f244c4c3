#include "COMMON-QUERY-1/contest.h"
#include "support/skill.h"

/* Gives the dispatch, once the turn has ended. */
static const Frame *let_beta_win(Case *t, const Contest *contest)
{
    offer_answers(t, contest, 0.6, 0.7, 0.1);
    given_text(t, "an answer wins", winning_answer(t, contest), "beta");
    await_frame(t, contest->turn, END_MARKER);
    return first_frame(t, contest->turn, QUERY_DISPATCH);
}

SUITE("COMMON-QUERY-1/9/no-winner", .profile = &with_short_contests)
{
    reserve_calls(t, "second.match");
    Contest contest = open_contest(t, NULL);
    offer_answers(t, &contest, 0.1, 0.2, 0.3);
    claim(t, expect_call(t, "the next stage is asked", "second.match"), "$skill:go");
    expect_one(t, "its claim is dispatched", contest.turn, "$skill:go");
    finish_turn(t, contest.turn);
    expect_none(t, "the plugin dispatches and says nothing", contest.turn,
                text(t, QUERY_DISPATCH "|%s", in_any_dialect(t, SPEAK)));

    Turn *command = ask_question(t, "turn off the $word lights", J({"session_id": "$session2"}));
    allow_seconds(t, CONTEST_CEILING + 2);
    dismiss(t, expect_call(t, "so it is after an utterance that is no question", "second.match"));
    await_frame(t, command, END_MARKER);
}

SUITE("COMMON-QUERY-1/9/match", .profile = &with_short_contests)
{
    Contest contest = open_contest(t, NULL);
    const Frame *dispatch = let_beta_win(t, &contest);
    expect_match(t, "it goes to the plugin's own intent", dispatch,
                 J({"type": "ovos-common-query-pipeline-plugin:common_query"}));
    expect_match(t, "the answer is its only slot", dispatch,
                 J({"data": {"slots": {"@exact": {"answer": "beta"}}}}));
    expect_match(
        t, "the answer is dispatched in some form", dispatch,
        J({"@either": [{"type": "ovos-common-query-pipeline-plugin:common_query"},
                       {"type": "question:action.beta",
                        "data": {"skill_id": "beta", "answer": "beta", "phrase": "who invented the $word"}}]}));
    expect_match(t, "the plugin is the matched skill", first_frame(t, contest.turn, MATCHED),
                 J({"data": {"skill_id": "ovos-common-query-pipeline-plugin"}}));
}

/* converse_handlers is left out, since CONVERSE-1 has the orchestrator stamp it on any dispatch. */
SUITE("COMMON-QUERY-1/9/session-untouched", .profile = &with_short_contests)
{
    let(t, "then", (long)unix_time() - 5);
    const char *session = J({"active_handlers": [{"skill_id": "$skill", "activated_at": "$then"}],
                             "persona_id": "$id", "site_id": "attic", "blacklisted_skills": ["$skill2"]});
    Contest contest = open_contest(t, session);
    const Frame *dispatch = let_beta_win(t, &contest);
    const char *kept = nested(t, "context.session", session);
    expect_match(t, "on the dispatch", dispatch, kept);
    expect_match(t, "at the turn's end", first_frame(t, contest.turn, END_MARKER), kept);

    const char *other = merged(t, session, J({"session_id": "$session2"}));
    Contest lost = open_contest(t, other);
    offer_answers(t, &lost, 0.1, 0.2, 0.3);
    winning_answer(t, &lost);
    expect_match(t, "after a contest with no winner", await_frame(t, lost.turn, END_MARKER),
                 nested(t, "context.session", merged(t, other, J({"converse_handlers": "@empty"}))));
}

static Turn *won_by_posed_skill(Case *t)
{
    Contest contest = open_contest(t, NULL);
    let_beta_win(t, &contest);
    return contest.turn;
}

/* The id is fixed, since a legacy plugin would wait for each skill of an earlier repeat. It would
 * wait for the posed skills too, had `ask_question` made them known. */
static Turn *won_by_real_skill(Case *t)
{
    make_skill(t, "real-answerer", PLAIN_SKILL, "common_query");
    always_answer(t, "real-answerer.common_query", PY(("beta", 0.8)));
    Turn *turn = say(t, QUESTION, J({"pipeline": ["ovos-common-query-pipeline-plugin", "second"]}));
    allow_seconds(t, 8);
    if (!g_str_has_suffix(given(t, "the skill's answer wins", turn, QUERY_DISPATCH)->type, ":common_query"))
        via_legacy(t);
    allow_seconds(t, 0);
    return turn;
}

static const struct winner {
    CaseInfo info;
    Turn *(*win)(Case *t);
} winners[] = {
    {CASE("posed-skill", .profile = &with_short_contests), won_by_posed_skill},
    {CASE("real-skill", .needs = CORE | SKILLS, .packages = QUERY_STAGE, .alone = true), won_by_real_skill},
};

SUITE("COMMON-QUERY-1/10/speaks-answer", CASES(winners))
{
    const struct winner *winner = case_row(t);
    Turn *turn = winner->win(t);
    const Frame *speech = expect_one(t, "one sentence is spoken", turn, SPEAK);
    if (!speech->missing)
        expect_match(t, "it is the answer, in the asker's session", speech,
                     J({"data": {"utterance": "beta"}, "context": {"session": {"session_id": "$session"}}}));
    expect_sequence(t, "the handler starts and completes", turn, "ovos.intent.handler.*",
                    HANDLER_START " " HANDLER_COMPLETE);
}

SUITE("COMMON-QUERY-1/10/no-redispatch", .profile = &with_short_contests)
{
    Contest contest = open_contest(t, NULL);
    const Frame *dispatch = let_beta_win(t, &contest);
    expect_none(t, "the winner is not dispatched to", contest.turn, "beta:*|question:action*");
    expect_none(t, "no skill is asked again", after(t, contest.turn, dispatch),
                QUERY_OPENING "|" QUERY_REQUEST);
}
