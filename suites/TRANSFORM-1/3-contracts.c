#include "TRANSFORM-1/chain.h"

static const ChainCase utterance_chain[] = {{CASE("main", IN_CORE), UTTERANCE_CHAIN}};
static const ChainCase metadata_chain[] = {{CASE("main", IN_CORE), METADATA_CHAIN}};
static const ChainCase intent_chain[] = {{CASE("main", IN_CORE), INTENT_CHAIN}};

SUITE("TRANSFORM-1/3/context-in-and-out", CASES(chains_with_context))
{
    let(t, "chain", prepare_chain(t));
    Chain chain = chain_of(t);
    /* What a transformer returns may replace the context, so it hands back all that it was given. */
    always_return(t, "middle",
                  chain == UTTERANCE_CHAIN  ? PY(([$word2], dict(context, added=$id2)))
                  : chain == METADATA_CHAIN ? PY(dict(context, added=$id2))
                                            : output_of(t, "$word2", J({"added": "$id2"})));
    const Pass *pass =
        finish_pass(t, start_pass(t, NULL, J({"note": "$id", "session": {"site_id": "$id3"}})));
    const Frame *middle = call_of(t, pass, "middle");
    given_match(t, "the chain runs", middle, J({}));
    if (chain != AUDIO_CHAIN) /* its input is the audio's metadata */
        expect_match(t, "a transformer gets the message's whole context", middle,
                     J({"context": {"note": "$id", "session": {"site_id": "$id3"}}}));
    expect_match(t, "what it adds rides on", pass->downstream, J({"context": {"added": "$id2"}}));
    if (chain == AUDIO_CHAIN)
        return;
    expect_match(t, "what was there stays", pass->downstream, J({"context": {"note": "$id"}}));
    expect_match(t, "the next transformer sees both",
                 first_frame(t, after(t, pass->scope, middle), "call ${chain}-*.transform"),
                 J({"context": {"note": "$id", "added": "$id2"}}));
}

SUITE("TRANSFORM-1/3.2/candidates", CASES(utterance_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, J({"utterances": ["$word", "$word2", "$word3"]}), NULL);
    Call *call = given_transformer(t, pass, "middle");
    expect_match(t, "it gets every candidate, in order", call->frame,
                 J({"data": {"utterances": ["$word", "$word2", "$word3"]}}));
    answer(t, call, PY(([$word3, $word4], {})));
    expect_match(t, "a new list is what is matched", finish_pass(t, pass)->next_stage,
                 J({"data": {"utterances": ["$word3", "$word4"]}}));

    pass = start_pass(t, NULL, NULL);
    call = given_transformer(t, pass, "middle");
    run_python(t, call, PY(utterances.insert(0, $word5)));
    dismiss(t, call);
    expect_match(t, "so is one that was changed in place", finish_pass(t, pass)->next_stage,
                 J({"data": {"utterances": ["$word5", "$word"]}}));

    pass = start_pass(t, J({"utterances": ["$word", "$word2"]}), NULL);
    answer(t, given_transformer(t, pass, "middle"), PY(([$word2, $word], {})));
    expect_match(t, "so is the same list in another order", finish_pass(t, pass)->next_stage,
                 J({"data": {"utterances": ["$word2", "$word"]}}));
}

/* §7 would have the empty list ignored. No matcher claims the turn, so it ends alike under both readings. */
SUITE("TRANSFORM-1/3.2/empty-list-is-no-cancellation", CASES(utterance_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, J({"session": {"pipeline": ["second"]}}));
    answer(t, given_transformer(t, pass, "late"), PY(([], {})));
    const char *unmatched = as_spoken(t, pass->scope, UNMATCHED);
    expect_sequence(t, "it ends as unmatched", pass->scope,
                    text(t, "%s|" CANCELLED "|" END_MARKER, unmatched), text(t, "%s " END_MARKER, unmatched));
}

SUITE("TRANSFORM-1/3.3/any-change-stands", CASES(metadata_chain))
{
    prepare_chain(t);
    const char *context = J({"changed": 1, "dropped": 1, "source": "$peer", "destination": "skills"});
    Pass *pass = start_pass(t, NULL, context);
    Call *call = given_transformer(t, pass, "middle");
    run_python(t, call, PY(del context["dropped"]; context.update(changed=2, source=$peer2)));
    answer(t, call, PY(context));
    finish_pass(t, pass);
    expect_match(t, "keys that are changed and removed in place", pass->next_stage,
                 J({"context": {"changed": 2, "dropped": "@absent"}}));
    expect_match(t, "a new source redirects the replies", pass->downstream,
                 J({"context": {"destination": "$peer2"}}));

    pass = start_pass(t, NULL, context);
    call = given_transformer(t, pass, "middle");
    run_python(t, call, PY(replacement = context.copy(); del replacement["dropped"]));
    answer(t, call, PY(replacement));
    expect_match(t, "a key that a replacement leaves out", finish_pass(t, pass)->next_stage,
                 J({"context": {"dropped": "@absent"}}));

    pass = start_pass(t, NULL, J({"count": 1, "flag": true, "name": "a", "list": ["a"]}));
    answer(t, given_transformer(t, pass, "middle"),
           PY(dict(context, count=0, flag=False, name="", list=["b"])));
    expect_match(t, "a replacement's values, empty ones too", finish_pass(t, pass)->next_stage,
                 J({"context": {"count": 0, "flag": false, "name": "", "list": ["b"]}}));
}

SUITE("TRANSFORM-1/3.4/match-in-and-out", CASES(intent_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "middle");
    expect_match(t, "it gets the plugin's Match", call->frame, J({
        "data": {"intent": {"skill_id": "$skill", "match_type": "$skill:go", "utterance": "$word_said",
                            "match_data": {"mark": "$word"}}}}));
    run_python(t, call, PY(intent.match_data["added"] = $word2));
    dismiss(t, call);
    const json_t *data = finish_pass(t, pass)->next_stage->data;
    expect_value(t, "the dispatch has the added slot beside the engine's", json_at(data, "slots") ?: data,
                 J({"mark": "$word", "added": "$word2"}));
}

SUITE("TRANSFORM-1/3.4/engine-writes-first", CASES(intent_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, J({"session": {"intent_context": {"stale": {"value": "$word"}}}}));
    Call *match = given_call(t, "first.match");
    const char *written = J({"intent_context": {"topic": {"value": "$word2"}, "kept": {"value": "$word3"}}});
    claim_with(t, match, "$skill:go", edited_session(t, match, written));
    Call *call = given_transformer(t, pass, "early");
    const char *session = json_at(call->args, "session") ? "session" : "intent.updated_session";
    expect_match(t, "it sees the context that the engine wrote", call->frame,
                 nested(t, text(t, "data.%s", session),
                        merged(t, written, J({"intent_context": {"stale": "@absent"}}))));

    /* An orchestrator that applied the engine's writes after the chain would undo this one. */
    try_python(t, call, fill(t, PY($1.intent_context["topic"] = {"value": $word4}), as_python(session)));
    dismiss(t, call);
    expect_match(t, "what it writes lands on top of the engine's", finish_pass(t, pass)->next_stage, J({
        "context": {"session": {"intent_context": {"topic": {"value": "$word4"}, "kept": {"value": "$word3"}}}}}));
}

static const struct hijack {
    ChainCase row;
    const char *edit;
    bool in_place;
} hijacks[] = {
    {{CASE("new-skill", IN_CORE), INTENT_CHAIN}, PY(result.skill_id = $skill2), false},
    {{CASE("new-intent", IN_CORE), INTENT_CHAIN}, PY(result.match_type = "$skill:other"), false},
    {{CASE("skill-in-place", IN_CORE), INTENT_CHAIN}, PY(result.skill_id = $skill2), true},
    {{CASE("intent-in-place", IN_CORE), INTENT_CHAIN}, PY(result.match_type = "$skill:other"), true},
};

SUITE("TRANSFORM-1/3.4/identity-is-enforced", CASES(hijacks))
{
    const struct hijack *hijack = case_row(t);
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "middle");
    const char *match = hijack->in_place ? PY(intent) : output_of(t, "$word2", NULL);
    run_python(t, call, fill(t, PY(result = $1), as_python(match)));
    run_python(t, call, hijack->edit);
    answer(t, call, PY(result));
    finish_pass(t, pass);

    expect_match(t, "the engine's intent is dispatched", await_frame(t, pass->scope, "$skill:*|$skill2:*"),
                 J({"type": "$skill:go", "context": {"skill_id": "$skill"}}));
    if (!hijack->in_place)
        expect_artifact(t, "the rest of that output is dropped too", pass->next_stage, "$word");
}
