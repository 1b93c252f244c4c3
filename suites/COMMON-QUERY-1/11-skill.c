/* The suite is the plugin, and the skill is a real one. Such a skill answers every case's questions,
 * so the selectors name the skill, or the question. */
#include "COMMON-QUERY-1/contest.h"
#include "support/skill.h"

#define OWN_PONG QUERY_PONG J({"data": {"skill_id": "$skill"}})
#define OWN_RESPONSE QUERY_RESPONSE J({"data": {"skill_id": "$skill"}})
#define OWN_QUESTION J({"data": {"phrase": "Who invented  the $word?"}})

static const char contest_context[] = J({"utterance_id": "$id", "source": "plugin", "destination": "skills"});
static const char reply_context[] =
    J({"context": {"utterance_id": "$id", "source": "skills", "destination": "plugin",
                   "session": {"session_id": "$session"}}});

static void make_answerer(Case *t, const char *skill_id)
{
    make_skill(t, skill_id, PLAIN_SKILL, "common_query");
}

static Scope *ping_skills(Case *t, const char *fields)
{
    return emit(t, QUERY_PING, merged(t, J({"utterance": "Who invented  the $word?"}), fields),
                contest_context);
}

static Scope *request_answer(Case *t)
{
    return emit(t, QUERY_REQUEST, J({"utterance": "Who invented  the $word?", "skill_id": "$skill"}),
                contest_context);
}

static const char *find_request_topic(Case *t)
{
    make_answerer(t, "$skill");
    Scope *all = watch(t);
    request_answer(t);
    emit(t, LEGACY_QUERY, J({"phrase": "$word"}), NULL);
    await_frame(t, all, QUERY_RESPONSE "|" LEGACY_QUERY_RESPONSE);
    let_stack_finish(t);
    return first_frame(t, all, QUERY_RESPONSE)->missing ? LEGACY_QUERY : QUERY_REQUEST;
}

/* Asks $skill in its own dialect, and has its handler return `result`, or raise if that is NULL. */
static Scope *consult_skill(Case *t, const char *result)
{
    bool legacy = g_str_equal(once(t, "on which topic a skill is asked", find_request_topic), LEGACY_QUERY);
    if (legacy)
        via_legacy(t);
    make_answerer(t, "$skill");
    Scope *asked = legacy ? emit(t, LEGACY_QUERY, J({"phrase": "Who invented  the $word?"}), contest_context)
                          : request_answer(t);
    Call *handler = given_call(t, "$skill.common_query" OWN_QUESTION);
    if (result)
        answer(t, handler, result);
    else
        answer_by_raising(t, handler, "the archive is closed");
    return asked;
}

/* The legacy dialect has a first response that only says that the skill is searching. */
#define FINAL_RESPONSE \
    QUERY_RESPONSE "|" LEGACY_QUERY_RESPONSE J({"data": {"skill_id": "$skill", "searching": {"@not": true}}})

SUITE("COMMON-QUERY-1/6.2/pong", .needs = SKILLS)
{
    make_answerer(t, "$skill");
    const Frame *pong = expect_one(t, "one pong", ping_skills(t, NULL), OWN_PONG);
    expect_match(
        t, "its fields", pong,
        J({"data": {"utterance": "Who invented  the $word?", "skill_id": "$skill", "can_answer": true}}));
    expect_match(t, "it is a reply", pong, reply_context);
}

SUITE("COMMON-QUERY-1/6.2/pong-is-local", .needs = SKILLS)
{
    make_answerer(t, "$skill");
    Scope *all = watch(t);
    given(t, "the skill pongs", ping_skills(t, NULL), OWN_PONG);
    /* However the skill has tidied the question. */
    expect_none(t, "its answering handler does not run", all,
                "call $skill.common_query" J({"data": {"phrase": {"@contains": "$word"}}}));
}

SUITE("COMMON-QUERY-1/6.2/pong-in-time", .needs = SKILLS, .alone = true)
{
    make_answerer(t, "$skill");
    given(t, "the skill pongs", ping_skills(t, NULL), OWN_PONG); /* which loads its vocabulary */
    Scope *pinged = ping_skills(t, NULL);
    const Frame *pong = given(t, "the skill pongs", pinged, OWN_PONG);
    expect_text(t, "it does so within 100 ms",
                came_within(t, opened_at(pinged), pong->at, 0.1) ? "in time" : "later", "in time");
}

SUITE("COMMON-QUERY-1/6.2/silent-when-unable", .needs = SKILLS)
{
    make_skill(t, "$skill2", PLAIN_SKILL, NULL);
    make_answerer(t, "$skill");
    Scope *pinged = ping_skills(t, NULL);
    given(t, "a skill that answers questions pongs", pinged, OWN_PONG);
    expect_none(t, "one that does not is silent", pinged, QUERY_PONG J({"data": {"skill_id": "$skill2"}}));
}

SUITE("COMMON-QUERY-1/6.2/latency-hint", .needs = SKILLS)
{
    make_answerer(t, "$skill");
    expect_match(t, "the pong has latency_ms", given(t, "the skill pongs", ping_skills(t, NULL), OWN_PONG),
                 J({"data": {"latency_ms": "@number"}}));
}

SUITE("COMMON-QUERY-1/6.2/unknown-ping-fields", .needs = SKILLS)
{
    make_answerer(t, "$skill");
    json_t *plain = copy(t, given(t, "the skill pongs", ping_skills(t, NULL), OWN_PONG)->data);
    json_object_del(plain, "latency_ms");
    expect_match(t, "it pongs just the same",
                 await_frame(t, ping_skills(t, J({"$word2": [{"deep": null}]})), OWN_PONG),
                 nested(t, "data", merged(t, dump(t, plain), J({"$word2": "@absent"}))));
}

static const struct outcome {
    CaseInfo info;
    const char *result;
} outcomes[] = {
    {CASE("main"), PY(($word2, 0.8))},
    {CASE("finds-nothing"), "null"},
    {CASE("raises"), NULL},
};

/* Whether a skill with no answer responds is another clause's matter. */
static Scope *consult_for_outcome(Case *t)
{
    const struct outcome *outcome = case_row(t);
    Scope *asked = consult_skill(t, outcome->result);
    if (outcome == outcomes)
        given(t, "the skill responds", asked, FINAL_RESPONSE);
    else
        await_frame(t, asked, FINAL_RESPONSE);
    return asked;
}

SUITE("COMMON-QUERY-1/7.1/no-lifecycle-signals", .needs = SKILLS, CASES(outcomes))
{
    Scope *asked = consult_for_outcome(t);
    expect_none(t, "no lifecycle signal", asked, "ovos.intent.handler.*|mycroft.skill.handler.*|" END_MARKER);
}

SUITE("COMMON-QUERY-1/7.1/response-topic", .needs = SKILLS, .seconds = 3)
{
    make_answerer(t, "$skill");
    given(t, "the skill pongs", ping_skills(t, NULL), OWN_PONG);
    always_answer(t, "$skill.common_query", PY(($word2, 0.8)));
    const Frame *response = expect_one(t, "one response", request_answer(t), OWN_RESPONSE);
    if (!response->missing)
        expect_match(t, "it echoes the utterance", response,
                     J({"data": {"utterance": "Who invented  the $word?"}}));

    Scope *asked = watch(t);
    request_answer(t);
    emit(t, LEGACY_QUERY, J({"phrase": "Who invented  the $word?"}), contest_context);
    expect(t, "it answers in some form", asked,
           QUERY_RESPONSE "|" LEGACY_QUERY_RESPONSE J({"data": {"@all": [
               {"skill_id": "$skill", "answer": "$word2"},
               {"@either": [{"utterance": "Who invented  the $word?"}, {"phrase": "Who invented  the $word?"}]}]}}));
}

/* The floor is the plugin's to apply, and a deployment may have lowered it. */
static const struct found {
    CaseInfo info;
    double confidence;
} founds[] = {
    {CASE("sure"), 0.8}, {CASE("at-the-usual-floor"), 0.5}, {CASE("certain"), 1}, {CASE("unsure"), 0.3}};

SUITE("COMMON-QUERY-1/7.1/response-fields", .needs = SKILLS, CASES(founds))
{
    const struct found *found = case_row(t);
    let(t, "confidence", found->confidence);
    const Frame *response =
        given(t, "the skill responds", consult_skill(t, PY(($word2, $confidence))), FINAL_RESPONSE);
    expect_match(t, "it has the skill, the answer and the confidence", response,
                 J({"data": {"skill_id": "$skill", "answer": "$word2", "conf": "$confidence"}}));
    expect_match(t, "it is a reply", response, reply_context);
}

static const struct failure {
    CaseInfo info;
    const char *result;
} failures[] = {{CASE("finds-nothing"), "null"}, {CASE("raises"), NULL}};

SUITE("COMMON-QUERY-1/7.1/decline-responds", .needs = SKILLS, CASES(failures))
{
    const struct failure *failure = case_row(t);
    const Frame *response = await_frame(t, consult_skill(t, failure->result), FINAL_RESPONSE);
    expect_match(t, "it responds with no answer", response,
                 J({"data": {"skill_id": "$skill", "answer": "@absent"}}));
    if (response->missing)
        return;
    expect_match(t, "it is a reply", response, reply_context);
    let(t, "echo", g_str_equal(response->type, QUERY_RESPONSE) ? "utterance" : "phrase");
    expect_match(t, "it echoes the utterance", response, J({"data": {"$echo": "Who invented  the $word?"}}));
}

SUITE("COMMON-QUERY-1/11/others-request-ignored", .needs = SKILLS, .seconds = 3)
{
    make_answerer(t, "$skill2");
    make_answerer(t, "$skill");
    Scope *asked = request_answer(t);
    given(t, "the skill that is named responds", asked, OWN_RESPONSE);
    expect_none(t, "the other does not look for an answer", asked, "call $skill2.common_query" OWN_QUESTION);
    expect_none(t, "nor respond", asked, QUERY_RESPONSE J({"data": {"skill_id": "$skill2"}}));
}

SUITE("COMMON-QUERY-1/11/skill-does-not-speak", .needs = SKILLS, CASES(outcomes))
{
    Scope *all = watch(t);
    consult_for_outcome(t);
    expect_none(t, "it says nothing", all, in_any_dialect(t, SPEAK));
}
