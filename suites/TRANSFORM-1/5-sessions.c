#include "TRANSFORM-1/chain.h"

/* The order in which they run by default is §4's to judge. */
static const char *given_default_chain(Case *t)
{
    const Pass *pass = run_pass(t, NULL);
    given_value(t, "all three run by default", count_frames(t, pass->scope, "call ${chain}-*.transform"),
                J(3));
    return transformers_run(t, pass);
}

static const char *middle_in(Case *t, const Pass *pass)
{
    return call_of(t, pass, "middle")->missing ? "skipped" : "called";
}

static const char twelve_fields[] = J({
    "audio_transformers": ["a2", "a1"], "utterance_transformers": ["u2", "u1"],
    "metadata_transformers": ["m2", "m1"], "intent_transformers": ["i2", "i1"],
    "dialog_transformers": ["d2", "d1"], "tts_transformers": ["t2", "t1"],
    "blacklisted_audio_transformers": ["a3"], "blacklisted_utterance_transformers": ["u3"],
    "blacklisted_metadata_transformers": ["m3"], "blacklisted_intent_transformers": ["i3"],
    "blacklisted_dialog_transformers": ["d3"], "blacklisted_tts_transformers": ["t3"]});

SUITE("TRANSFORM-1/5/fields-propagate", IN_CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", twelve_fields);
    const char *all_twelve = nested(t, "context.session", twelve_fields);
    expect_match(t, "the dispatch has all twelve", dispatch, all_twelve);
    expect_match(t, "so has the end marker", finish_turn(t, turn), all_twelve);

    turn = say(t, "$word", merged(t, twelve_fields, J({"pipeline": ["first"]})));
    expect_match(t, "so has a turn that nothing matches", given_unmatched(t, turn), all_twelve);
}

SUITE("TRANSFORM-1/5.1/defaults-are-omitted", IN_CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    json_t *fields = parse(t, twelve_fields);
    EACH_MEMBER (field, value, fields)
        json_object_set_new(fields, field, json_string("@absent"));
    const char *none = fill(t, J({"context": {"session": $1}}), fields);
    expect_match(t, "a session that came with none has none", dispatch, none);
    expect_match(t, "nor has it at the end", finish_turn(t, turn), none);
}

SUITE("TRANSFORM-1/5.1/session-picks-the-chain", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    const char *by_default = given_default_chain(t);
    expect_text(
        t, "the session's list is what runs",
        transformers_run(t, run_pass(t, J({"${chain}_transformers": ["${chain}-late", "${chain}-early"]}))),
        "late early");
    expect_text(t, "an empty list means the default",
                transformers_run(t, run_pass(t, J({"${chain}_transformers": []}))), by_default);
}

SUITE("TRANSFORM-1/5.2/denied-is-not-invoked", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    const Pass *pass = run_pass(t, J({"blacklisted_${chain}_transformers": ["${chain}-middle"]}));
    given_value(t, "the others run", transformers_run(t, pass), J({"@regex": "early.*late|late.*early"}));
    expect_text(t, "the denied one does not", middle_in(t, pass), "skipped");

    pass = run_pass(t, J({"${chain}_transformers": ["${chain}-middle", "${chain}-late"],
                          "blacklisted_${chain}_transformers": ["${chain}-middle"]}));
    expect_text(t, "not even when the session asks for it", middle_in(t, pass), "skipped");
}

SUITE("TRANSFORM-1/5.2/unknown-denial-is-harmless", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    given_default_chain(t);
    const char *near_misses =
        J({"session": {"blacklisted_${chain}_transformers": ["$id", "${chain}-mid", "${chain}-later"]}});
    const Pass *pass = finish_pass(t, start_pass(t, NULL, near_misses));
    expect_count(t, "the whole chain runs", pass->scope, "call ${chain}-*.transform", 3);
    expect_artifact(t, "the lifecycle goes on", pass->next_stage, "$word");
}

SUITE("TRANSFORM-1/5.3/composition", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    const char *mixed = J({
        "${chain}_transformers": ["${chain}-late", "$id", "${chain}-early", "${chain}-middle"],
        "blacklisted_${chain}_transformers": ["${chain}-middle"]});
    expect_text(t, "unknown and denied ids drop out of the session's list",
                transformers_run(t, run_pass(t, mixed)), "late early");

    const Pass *pass = run_pass(t, J({"${chain}_transformers": ["$id"]}));
    expect_text(t, "a list of unknown ids is an empty chain", transformers_run(t, pass), "none");
    expect_artifact(t, "the artifact then passes as it is", pass->next_stage, "$word");
}

static const ChainCase intent_chain[] = {{CASE("main", IN_CORE), INTENT_CHAIN}};

SUITE("TRANSFORM-1/5.3/composed-once", CASES(intent_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_call(t, "utterance-middle.transform");
    run_python(t, call, PY(context["session"]["blacklisted_intent_transformers"] = ["intent-middle"]));
    dismiss(t, call);
    finish_pass(t, pass);
    given_match(t, "a transformer's denial enters the session", pass->downstream,
                J({"context": {"session": {"blacklisted_intent_transformers": ["intent-middle"]}}}));
    expect(t, "it does not touch this utterance", pass->scope, "call intent-middle.transform");

    const Pass *next = run_pass(t, session_of(t, pass->downstream));
    expect_text(t, "it holds from the next", middle_in(t, next), "skipped");
}
