/* What a chain is and where it runs: §1 and §2. */
#include "TRANSFORM-1/chain.h"

#include <string.h>

/* A second turn goes through the whole chain while the first is held at its end. */
static void expect_overlapping_passes_kept_apart(Case *t)
{
    Pass *held = start_pass(t, NULL, NULL);
    Call *last = given_transformer(t, held, "late");
    Pass *other =
        finish_pass(t, start_pass(t, NULL, J({"note": "$id", "session": {"session_id": "$session2"}})));
    answer(t, last, output_of(t, "$word5", NULL));
    finish_pass(t, held);
    expect_artifact(t, "a turn that overtakes another keeps its own", other->next_stage, "$word4");
    expect_artifact(t, "so does the one that was overtaken", held->next_stage, "$word5");
    expect_match(t, "it has none of the other's context", held->next_stage,
                 J({"context": {"note": "@absent", "session": {"session_id": "$session"}}}));
}

SUITE("TRANSFORM-1/1/output-feeds-the-next", .turns = 2, CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    always_return(t, "early", output_of(t, "$word2", NULL));
    always_return(t, "middle", output_of(t, "$word3", NULL));
    always_return(t, "late", output_of(t, "$word4", NULL));
    const Pass *pass = run_pass(t, NULL);

    /* Whatever their order, each is given the word of the one that ran before it. */
    const char *word = NULL;
    int place = 0;
    EACH_FRAME (call, all_frames(t, pass->scope, "call ${chain}-*.transform")) {
        if (place++)
            expect_artifact(t, text(t, "transformer %d gets its forerunner's output", place), call, word);
        word = g_str_has_suffix(call->type, "early.transform")    ? "$word2"
               : g_str_has_suffix(call->type, "middle.transform") ? "$word3"
                                                                  : "$word4";
    }
    given_value(t, "the chain runs", place, J({"@not": 0}));
    expect_artifact(t, "the next stage gets the last one's output", pass->next_stage, word);
    if (chain_of(t) == UTTERANCE_CHAIN || chain_of(t) == METADATA_CHAIN)
        expect_overlapping_passes_kept_apart(t);
}

static const ChainCase ordered_core_chains[] = {
    {CASE("utterance"), UTTERANCE_CHAIN},
    {CASE("metadata"), METADATA_CHAIN},
    {CASE("intent"), INTENT_CHAIN},
};

SUITE("TRANSFORM-1/1.1/once-in-a-chain", .needs = CORE, .profile = &explicit_order,
      CASES(ordered_core_chains))
{
    let(t, "chain", prepare_chain(t));
    expect_one(t, "an id that is listed twice runs once", run_pass(t, NULL)->scope,
               "call ${chain}-middle.transform");
}

SUITE("TRANSFORM-1/1.3/changes-are-stamped", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    always_return(t, "early", output_of(t, "$word2", J({"first_note": "$id"})));
    always_return(t, "middle", output_of(t, "$word3", J({"second_note": "$id"})));
    always_return(t, "late", output_of(t, "$word4", J({"third_note": "$id"})));
    const Pass *pass = run_pass(t, NULL);

    json_t *ids = parse(t, J([]));
    EACH_FRAME (call, all_frames(t, pass->scope, "call ${chain}-*.transform"))
        json_array_append_new(ids, json_stringn(call->type, strlen(call->type) - strlen(".transform")));
    given_value(t, "the chain runs", ids, J({"@has": "@text"}));
    expect_match(t, "the context lists who changed it, in order", pass->downstream,
                 fill(t, J({"context": {"${chain}_transformer_ids": $1}}), ids));
}

static const ChainCase core_cases[] = {{UTTERANCE_CASE}, {METADATA_CASE}, {INTENT_CASE}};

SUITE("TRANSFORM-1/1.3/emissions-are-stamped", CASES(core_cases))
{
    let(t, "chain", prepare_chain(t));
    const Scope *all = watch(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "middle");
    run_python(t, call, PY(from ovos_bus_client.message import Message; self.bus.emit(Message($id))));
    dismiss(t, call);
    finish_pass(t, pass);

    const json_t *ids =
        json_at(given(t, "its message is sent", all, "$id")->context, expand(t, "${chain}_transformer_ids"));
    expect_value(t, "the message names the transformer last", json_array_get(ids, json_array_size(ids) - 1),
                 J("${chain}-middle"));
}

SUITE("TRANSFORM-1/2/whole-chain-before-next-stage", CASES(every_chain))
{
    prepare_chain(t);
    const Pass *pass = run_pass(t, NULL);
    for (const char *const *name = (const char *const[]){"early", "middle", "late", NULL}; *name; name++) {
        /* A call and a bus frame reach the harness by different ways, so only two calls have an order. */
        const Frame *call = call_of(t, pass, *name);
        if (chain_of(t) != INTENT_CHAIN)
            expect_order(t, text(t, "%s runs before it", *name), call, pass->next_stage);
        else
            expect_match(t, text(t, "%s runs before it", *name), call, J({}));
    }

    Pass *held = start_pass(t, NULL, NULL);
    Call *last = given_transformer(t, held, "late");
    let_stack_react(t); /* time for a host that does not wait */
    expect_none_yet(t, "it waits for a slow transformer", held->scope,
                    text(t, "%s%s", chain_of(t) == INTENT_CHAIN ? "" : "call ", pass->next_stage->type));
    dismiss(t, last);
    finish_pass(t, held);
}

static const ChainCase one_turn[] = {{CASE("main", IN_CORE), UTTERANCE_CHAIN}};

SUITE("TRANSFORM-1/2/lifecycle-order", CASES(one_turn), .smoke = true)
{
    prepare_chain(t);
    const Scope *turn = run_pass(t, NULL)->scope;
    expect_sequence(
        t, "utterance, metadata, matching, intent", turn, "call *-middle.transform|first.match",
        "utterance-middle.transform metadata-middle.transform first.match intent-middle.transform");
    expect_none(t, "the first two chains do not overlap",
                after(t, turn, first_frame(t, turn, "call metadata-*")), "call utterance-*");
}
