#include "PIPELINE-1/rounds.h"

/* An intent plugin may write intent_context; this entry outlives the round. */
#define PLUGIN_WRITE J({"intent_context": {"topic": {"value": "$word2"}}})
#define SESSION_HAS_WRITE J({"context": {"session": {"intent_context": {"topic": {"value": "$word2"}}}}})
#define SESSION_LACKS_WRITE J({"context": {"session": {"@not": {"intent_context": {"topic": "@any"}}}}})

SUITE("PIPELINE-1/4.2/updated-session-used", .needs = CORE)
{
    Turn *turn = say_to_two(t, J({"intent_context": {"old": {"value": "$word3"}}}));
    Call *match = given_call(t, "first.match");
    claim_with(t, match, "$skill:go", edited_session(t, match, PLUGIN_WRITE));
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_match(t, "the dispatch has the new session", dispatch, SESSION_HAS_WRITE);
    expect_match(t, "it replaces the inbound one", dispatch,
                 J({"context": {"session": {"intent_context": {"old": "@absent"}}}}));
    finish_turn(t, turn);
    expect_each(t, "every later stage has it", turn, MATCHED "|" HANDLER_TRIO "|" END_MARKER,
                SESSION_HAS_WRITE);
}

SUITE("PIPELINE-1/4.2/inbound-session-without-update", .needs = CORE)
{
    Turn *turn;
    const Frame *dispatch =
        dispatch_to(t, &turn, "$skill:go", merged(t, PLUGIN_WRITE, J({"site_id": "$id_site"})));
    const char *inbound = J({
        "context": {"session": {"session_id": "$session", "site_id": "$id_site", "pipeline": ["first"],
                                "intent_context": {"topic": {"value": "$word2"}}}}});
    expect_match(t, "the dispatch has the inbound session", dispatch, inbound);
    expect_match(t, "so has the end marker", finish_turn(t, turn), inbound);
}

SUITE("PIPELINE-1/4.2/foreign-session-ignored", .needs = CORE)
{
    Scope *all = watch(t);
    Turn *turn = say_to_two(t, NULL);
    Call *match = given_call(t, "first.match");
    claim_with(t, match, "$skill:go",
               edited_session(t, match, merged(t, PLUGIN_WRITE, J({"session_id": "$session2"}))));
    const Frame *dispatch = expect_one(t, "the round goes on", turn, "$skill:go");
    expect_match(t, "it keeps its own session", dispatch,
                 J({"context": {"session": {"session_id": "$session"}}}));
    expect_match(t, "nothing of the other is taken", dispatch, SESSION_LACKS_WRITE);
    finish_turn(t, turn);
    expect_none(
        t, "no later frame takes it up", turn,
        "*" J({"context": {"session": {"@either": [{"session_id": "$session2"}, {"intent_context": {"topic": "@any"}}]}}}));
    expect(t, "the fault is logged", all, core_warns(t, "$session2"));
}

static const struct mutation {
    CaseInfo info;
    const char *python;
} mutations[] = {
    {CASE("in-the-session"), PY(session.intent_context = {"topic": {"value": $word2}})},
    {CASE("in-the-message"), PY(message.context["session"]["intent_context"] = {"topic": {"value": $word2}})},
};

SUITE("PIPELINE-1/4.2/declined-mutation-discarded", .needs = CORE, CASES(mutations))
{
    Turn *turn = say_to_two(t, NULL);
    Call *first = given_call(t, "first.match");
    run_python(t, first, ((const struct mutation *)case_row(t))->python);
    dismiss(t, first);

    Call *second = given_call(t, "second.match");
    expect_value(t, "the next plugin does not see it", second->args, J({
        "session": {"@not": {"intent_context": {"topic": "@any"}}},
        "message": {"context": {"session": {"@not": {"intent_context": {"topic": "@any"}}}}}}));
    claim(t, second, "$skill:go");
    expect_match(t, "the dispatch does not carry it", given(t, "the claim is dispatched", turn, "$skill:go"),
                 SESSION_LACKS_WRITE);
}

static const struct slots {
    CaseInfo info;
    const char *map;
} slot_maps[] = {
    {CASE("filled"), J({"query": " The $word2 ", "count": "007"})},
    {CASE("named-like-the-payload"), J({"lang": "klingon", "utterance": "$word2"})},
    {CASE("empty"), J({})},
};

SUITE("PIPELINE-1/4.3/slots-forwarded", .needs = CORE, CASES(slot_maps))
{
    let(t, "slots", parse(t, ((const struct slots *)case_row(t))->map));
    Turn *turn = say_to_two(t, NULL);
    claim_with(t, given_call(t, "first.match"), "$skill:go", J({"match_data": "$slots"}));
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_match(t, "the handler gets the map as it was", dispatch,
                 J({"data": {"slots": {"@exact": "$slots"}}}));
    /* Older releases put the slots beside the other fields, where some names cannot be kept. */
    if (case_row(t) == &slot_maps[0])
        expect_value(t, "each value arrives untouched", json_at(dispatch->data, "slots") ?: dispatch->data,
                     J("$slots"));
    expect_match(t, "no slot displaces a field", dispatch,
                 J({"data": {"lang": "en-US", "utterance": "$word"}}));
}
