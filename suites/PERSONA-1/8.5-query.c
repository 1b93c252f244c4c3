#include "support/persona.h"

#define ANSWER "ovos.persona.answer"

static const char sound_query[] = J({"persona_id": "horatio", "utterance": "$word"});

static Scope *query_persona(Case *t, const char *data, const char *session)
{
    return emit(t, "ovos.persona.query", data,
                fill(t, J({"source": "$peer", "destination": "$peer2", "session": $1}), parse(t, session)));
}

static const char *find_interface(Case *t)
{
    let_engine_reply(t);
    Scope *query = query_persona(t, sound_query, NULL);
    return await_frame(t, query, ANSWER)->missing && first_frame(t, query, "call " SENTENCE)->missing ? "no"
                                                                                                      : "yes";
}

/* The interface is optional. The control shows that the plugin is there to have one. */
static void require_interface(Case *t)
{
    given_answerer(t, "the plugin is loaded",
                   talk_to_persona(t, SMALL_TALK, J({"persona_id": "quentin", "session_id": "$session2"})),
                   "quentin");
    if (g_str_equal(once(t, "whether personas take queries", find_interface), "no"))
        absent(t, "the persona plugin does not take ovos.persona.query");
}

SUITE("PERSONA-1/8.5/answer", .profile = &with_personas)
{
    require_interface(t);
    Scope *query = query_persona(t, sound_query, WITH_MARIGOLD);
    const Frame *reply = expect_one(t, "one answer", query, ANSWER);
    expect_match(t, "its fields", reply,
                 J({"data": {"persona_id": "horatio", "utterance": "$word", "response": "$word_reply",
                             "error": "@absent"}}));
    expect_match(
        t, "it is a reply", reply,
        J({"context": {"source": "$peer2", "destination": "$peer", "session": {"session_id": "$session"}}}));
    expect_match(t, "the named persona generates it, for that session",
                 first_frame(t, query, "call " SENTENCE J({"data": {"session_id": "$session"}})),
                 J({"data": {"persona": "horatio", "said": {"@has": {"@contains": "$word"}}}}));
    expect_none(t, "it is no turn", query,
                text(t, "ovos.intent.*|" END_MARKER "|%s", in_any_dialect(t, SPEAK)));

    always_answer(t, SENTENCE J({"data": {"index": 1}}), J("$word_more"));
    expect_match(t, "an answer of two sentences is whole",
                 await_frame(t, query_persona(t, sound_query, NULL), ANSWER),
                 J({"data": {"response": {"@regex": "$word_reply.*$word_more"}}}));
}

static const struct failure {
    CaseInfo info;
    const char *data;
    bool engine_raises;
} failures[] = {
    {CASE("unknown-persona"), J({"persona_id": "xyzzy", "utterance": "$word"}), false},
    {CASE("similar-persona"), J({"persona_id": "horatio-two", "utterance": "$word"}), false},
    {CASE("no-utterance"), J({"persona_id": "horatio"}), false},
    {CASE("no-persona-id"), J({"utterance": "$word"}), false},
    {CASE("id-is-an-array", .seconds = 3), J({"persona_id": ["horatio"], "utterance": "$word"}), false},
    {CASE("engine-raises"), sound_query, true},
};

SUITE("PERSONA-1/8.5/always-answered", .profile = &with_personas, CASES(failures))
{
    const struct failure *failure = case_row(t);
    require_interface(t);
    const char *sentence = SENTENCE J({"data": {"asked_in": "$session"}});
    if (failure->engine_raises)
        reserve_calls(t, sentence);
    Scope *query = query_persona(t, failure->data, NULL);
    if (failure->engine_raises)
        answer_by_raising(t, given_call(t, sentence), "the model is out of memory");
    const Frame *reply = expect_one(t, "one answer", query, ANSWER);
    if (reply->missing)
        return;
    expect_match(t, "it has an error and no response", reply,
                 J({"data": {"error": "@text", "response": "@absent"}}));
    expect_value(t, "it echoes the query", reply->data, failure->data);
}

SUITE("PERSONA-1/8.5/state-untouched", .profile = &with_personas)
{
    require_interface(t);
    expect_match(t, "the reply has no persona where there was none",
                 await_frame(t, query_persona(t, sound_query, NULL), ANSWER),
                 J({"context": {"session": {"persona_id": "@empty"}}}));
    expect_answerer(t, "nor does the next turn", talk_to_persona(t, SMALL_TALK, NULL), "nobody");

    const Frame *reply =
        await_frame(t, query_persona(t, sound_query, given_summoned(t, NULL).session), ANSWER);
    expect_match(t, "the reply keeps the active persona", reply,
                 J({"context": {"session": {"persona_id": "marigold"}}}));
    expect_answerer(t, "so does the next turn", talk_to_persona(t, SMALL_TALK, session_of(t, reply)),
                    "marigold");
}
