#include "COMMON-QUERY-1/contest.h"

/* The poll has no counterpart in the legacy dialect. */
static Contest await_poll(Case *t)
{
    Turn *turn = ask_question(t, QUESTION, NULL);
    return (Contest){turn, false, given(t, "the plugin pings", turn, QUERY_PING)};
}

SUITE("COMMON-QUERY-1/6.1/ping", .profile = &with_short_contests, .seconds = 3)
{
    Turn *turn = ask_question(t, QUESTION, NULL);
    allow_seconds(t, CONTEST_CEILING + 2);
    const Frame *end = given(t, "the turn ends", turn, END_MARKER);
    let(t, "contest", json_at(end->context, "utterance_id"));
    expect_match(t, "the ping names the utterance, the contest and the session",
                 first_frame(t, turn, QUERY_PING),
                 J({"data": {"utterance": "who invented the $word"},
                    "context": {"utterance_id": "$contest", "session": {"session_id": "$session"}}}));
    expect_match(
        t, "the skills are asked in some form", first_frame(t, turn, QUERY_OPENING),
        J({"data": {"@either": [{"utterance": "who invented the $word"}, {"phrase": "who invented the $word"}]},
           "context": {"utterance_id": "$contest", "session": {"session_id": "$session"}}}));
}

/* In Portuguese these words are no question. */
SUITE("COMMON-QUERY-1/6.1/lang-argument", .profile = &with_short_contests)
{
    contests_are_legacy(t);
    Turn *turn = say_with(
        t, J({"utterances": ["who invented the $word"], "lang": "en-GB"}),
        J({"session": {"lang": "pt-PT", "pipeline": ["first", "ovos-common-query-pipeline-plugin"]}}));
    Call *earlier = given_call(t, "first.match");
    given_match(t, "match is given the utterance's language", earlier->frame, J({"data": {"lang": "en-GB"}}));
    /* Core copies the language into the session; this makes the two differ again. */
    run_python(t, earlier, PY(session.lang = message.context["session"]["lang"] = "pt-PT"));
    dismiss(t, earlier);
    if (expect(t, "the question is understood", turn, QUERY_OPENING)->missing)
        return;
    Contest contest = await_contest(t, turn);
    enter_contest(t, &contest, "alpha beta gamma");
    offer_answers(t, &contest, 0.6, 0.7, 0.6);
    winning_answer(t, &contest);
    expect_match(t, "the dispatch is in that language", first_frame(t, turn, QUERY_DISPATCH),
                 J({"data": {"lang": "en-GB"}}));
}

/* The poll window is the deployment's to set, so only its sum with the ceiling is held to. */
SUITE("COMMON-QUERY-1/6.3/poll-window", .profile = &with_short_contests, .seconds = 3)
{
    Contest contest = await_contest(t, ask_question(t, QUESTION, NULL));
    expect_contest_ends_by(t, "silence ends the contest", &contest,
                           contest.opening->at + CONTEST_CEILING + 0.75);
    expect_none(t, "nobody is asked for an answer", contest.turn, QUERY_REQUEST);
    expect_text(t, "nothing wins", winning_answer(t, &contest), "none");
    expect(t, "the next stage is asked", contest.turn, "call second.match");
}

SUITE("COMMON-QUERY-1/6.3/poll-closes-early", .profile = &with_short_contests, .seconds = 3)
{
    Contest contest = await_poll(t);
    for (const char *const *skill = (const char *const[]){"alpha", "beta", "gamma", NULL}; *skill; skill++)
        claim_contest(t, &contest, *skill, NULL);
    guard_timing(t, contest.opening->at, 0.2);
    const Frame *request = given(t, "a claimant is asked", contest.turn, QUERY_REQUEST);
    expect_text(t, "it is asked before the default window of 500 ms is over",
                request->at < contest.opening->at + 0.45 ? "early" : "at the window's end", "early");
}

static const struct stranger {
    CaseInfo info;
    const char *context;
} strangers[] = {
    {CASE("other-utterance-id"), J({"utterance_id": "$id"})},
    {CASE("no-utterance-id"), J({"utterance_id": "@absent"})},
    {CASE("other-session"), J({"session": {"session_id": "$session2"}})},
};

SUITE("COMMON-QUERY-1/6.4/foreign-pong", .profile = &with_short_contests, .seconds = 3)
{
    static const char *const skills[] = {"alpha", "beta", "gamma"};
    Contest contest = await_poll(t);
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++)
        claim_contest(t, &contest, skills[i], strangers[i].context);
    let_stack_react(t);
    claim_contest(t, &contest, "delta", NULL);
    guard_timing(t, contest.opening->at, 0.4);
    given(t, "a sound pong makes a claimant", contest.turn, QUERY_REQUEST J({"data": {"skill_id": "delta"}}));
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++)
        expect_none(t, strangers[i].info.name, contest.turn,
                    fill(t, QUERY_REQUEST J({"data": {"skill_id": $1}}), skills[i]));
}

SUITE("COMMON-QUERY-1/6.4/foreign-response", .profile = &with_short_contests, CASES(strangers))
{
    const struct stranger *stranger = case_row(t);
    Contest contest = open_contest(t, NULL);
    respond_as(t, &contest, "alpha", "foreign", 1, stranger->context);
    let_stack_react(t);
    offer_answers(t, &contest, 0.1, 0.6, 0.1);
    expect_text(t, "the contest's own answer wins", winning_answer(t, &contest), "beta");
}
