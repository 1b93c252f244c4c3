#include "COMMON-QUERY-1/contest.h"

#include <string.h>

#define DECISION QUERY_DISPATCH "|" UNMATCHED "|complete_intent_failure|" END_MARKER

const Profile with_short_contests = {
    .name = "contests",
    .cost = 4,
    .needs = CORE,
    .packages = QUERY_STAGE,
    .setup.config = J({"secondary_langs": ["en-GB", "pt-PT"], "metadata_transformers": {"metadata-a": {}},
                       "intents": {"ovos-common-query-pipeline-plugin": {"max_response_wait": 2}}}),
    .setup.puppets = J({"opm.transformer.metadata neon.plugin.metadata":
                            {"metadata-a": "conform_transformers:metadata__metadata_a"}}),
};

const Profile with_reranker = {
    .name = "reranker",
    .needs = CORE,
    .packages = QUERY_STAGE,
    .setup.config = J({"intents": {"ovos-common-query-pipeline-plugin": {"reranker": "conform-reranker"}}}),
    .setup.puppets = J({"opm.solver.multiple_choice": {"conform-reranker": "conform_reranker:Reranker"}}),
};

static const char *const posed_skills[] = {"alpha", "beta", "gamma"};

#define BEFORE_A_PUPPET J({"pipeline": ["ovos-common-query-pipeline-plugin", "second"]})

static const char *find_dialect(Case *t)
{
    for (size_t i = 0; i < G_N_ELEMENTS(posed_skills); i++)
        emit(t, QUERY_PONG, fill(t, J({"skill_id": $1, "is_classic_cq": false}), posed_skills[i]), NULL);
    Turn *turn = say(t, QUESTION, BEFORE_A_PUPPET);
    Contest contest = {turn, true, await_frame(t, turn, QUERY_OPENING)};
    let_stack_react(t); /* a ping may follow a legacy query */
    if (contest.opening->missing || !first_frame(t, turn, QUERY_PING)->missing)
        return "spec";
    for (size_t i = 0; i < G_N_ELEMENTS(posed_skills); i++)
        offer_answer(t, &contest, posed_skills[i], 0.1);
    return "legacy";
}

bool contests_are_legacy(Case *t)
{
    return g_str_equal(once(t, "which dialect common query speaks", find_dialect), "legacy");
}

Turn *ask_question(Case *t, const char *question, const char *session)
{
    contests_are_legacy(t);
    return say(t, question, merged(t, BEFORE_A_PUPPET, session));
}

Contest await_contest(Case *t, Turn *turn)
{
    bool legacy = contests_are_legacy(t);
    if (legacy)
        via_legacy(t);
    return (Contest){turn, legacy, given(t, "a contest opens", turn, legacy ? LEGACY_QUERY : QUERY_PING)};
}

static void reply_as(Case *t, const Contest *contest, const char *skill, const char *topic, const char *data,
                     const char *changes)
{
    const char *key = contest->legacy ? "phrase" : "utterance";
    const char *echo = fill(t, J({$1: $2, "skill_id": $3}), key, json_at(contest->opening->data, key), skill);
    reply_to(t, contest->opening, contest->legacy ? LEGACY_QUERY_RESPONSE : topic, merged(t, echo, data),
             changes);
}

void claim_contest(Case *t, const Contest *contest, const char *skill, const char *changes)
{
    reply_as(t, contest, skill, QUERY_PONG,
             contest->legacy ? J({"searching": true}) : J({"can_answer": true}), changes);
}

void enter_contest(Case *t, const Contest *contest, const char *skills)
{
    for (size_t i = 0; i < G_N_ELEMENTS(posed_skills); i++)
        if (strstr(skills, posed_skills[i]))
            claim_contest(t, contest, posed_skills[i], NULL);
    /* A claim that core's threads let an answer overtake would leave its skill outstanding. */
    let_stack_react(t);
    if (contest->legacy)
        return;
    guard_timing(t, contest->opening->at, 0.4);
    for (size_t i = 0; i < G_N_ELEMENTS(posed_skills); i++)
        if (strstr(skills, posed_skills[i]))
            given(t, "each claimant is asked", contest->turn,
                  fill(t, QUERY_REQUEST J({"data": {"skill_id": $1}}), posed_skills[i]));
}

Contest open_contest(Case *t, const char *session)
{
    Contest contest = await_contest(t, ask_question(t, QUESTION, session));
    enter_contest(t, &contest, "alpha beta gamma");
    return contest;
}

void respond_as(Case *t, const Contest *contest, const char *skill, const char *answer, double confidence,
                const char *changes)
{
    const char *data = answer ? fill(t, J({"answer": $1, "conf": $2}), answer, confidence) : NULL;
    reply_as(t, contest, skill, QUERY_RESPONSE,
             merged(t, contest->legacy ? J({"searching": false}) : NULL, data), changes);
}

void offer_answer(Case *t, const Contest *contest, const char *skill, double confidence)
{
    respond_as(t, contest, skill, skill, confidence, NULL);
}

void offer_answers(Case *t, const Contest *contest, double alpha, double beta, double gamma)
{
    offer_answer(t, contest, "alpha", alpha);
    offer_answer(t, contest, "beta", beta);
    offer_answer(t, contest, "gamma", gamma);
    guard_timing(t, contest->opening->at, CONTEST_CEILING / 2);
}

const char *winning_answer(Case *t, const Contest *contest)
{
    allow_seconds(t, CONTEST_CEILING + 2);
    given(t, "the contest is decided", contest->turn, DECISION);
    allow_seconds(t, 0);
    const Frame *dispatch = first_frame(t, contest->turn, QUERY_DISPATCH);
    if (dispatch->missing)
        return "none";
    if (g_str_has_prefix(dispatch->type, "question:action"))
        complete_handler(t, dispatch, NULL);
    const char *slot = json_text_at(dispatch->data, "slots.answer");
    return slot ?: json_text_at(dispatch->data, "answer") ?: "no answer";
}

void(expect_contest_ends_by)(Case *t, const char *label, const Contest *contest, double deadline)
{
    const Frame *decision;
    /* Two quick probes with a pause between them show that core had the time to act. */
    for (int probe = 0; probe < 2; probe++) {
        do
            let_time_pass(t, 0.05);
        while ((decision = first_frame(t, contest->turn, DECISION))->missing && now() < deadline);
        if (!decision->missing && decision->at <= deadline)
            break;
        guard_timing(t, deadline, 0.2);
        deadline += 0.3;
    }
    decision = first_frame(t, contest->turn, DECISION);
    expect_text(t, label, decision->missing ? "still open" : "decided", "decided");
}
