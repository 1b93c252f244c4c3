#include "TRANSFORM-1/chain.h"

/* The order in which they run by default is §4's to judge. */
static const char *given_default_chain(Case *t)
{
    const Pass *pass = run_pass(t, NULL);
    given_that(t, "all three run by default", count_frames(t, pass->scope, "call ${chain}-*.transform") == 3,
               transformers_run(t, pass));
    return transformers_run(t, pass);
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
    expect_value(t, "the dispatch has all twelve", json_at(dispatch->context, "session"), twelve_fields);
    expect_value(t, "so has the end marker", json_at(finish_turn(t, turn)->context, "session"),
                 twelve_fields);

    turn = say(t, "$word", merged(t, twelve_fields, J({"pipeline": ["first"]})));
    expect_value(t, "so has a turn that nothing matches",
                 json_at(given_unmatched(t, turn)->context, "session"), twelve_fields);
}

SUITE("TRANSFORM-1/5.1/defaults-are-omitted", IN_CORE)
{
    Turn *turn;
    const Frame *dispatch = dispatch_to(t, &turn, "$skill:go", NULL);
    json_t *none_of_them = parse(t, twelve_fields), *value;
    const char *field;
    json_object_foreach (none_of_them, field, value)
        json_object_set_new(none_of_them, field, json_string("@absent"));
    expect_value(t, "a session that came with none has none", json_at(dispatch->context, "session"),
                 dump(t, none_of_them));
    expect_value(t, "nor has it at the end", json_at(finish_turn(t, turn)->context, "session"),
                 dump(t, none_of_them));
}

SUITE("TRANSFORM-1/5.1/session-picks-the-chain", CASES(every_chain))
{
    take_chain(t);
    const char *by_default = given_default_chain(t);
    expect_run(t, "the session's list is what runs",
               run_pass(t, J({"${chain}_transformers": ["${chain}-late", "${chain}-early"]})), "late early");
    expect_run(t, "an empty list means the default", run_pass(t, J({"${chain}_transformers": []})),
               by_default);
}

SUITE("TRANSFORM-1/5.2/denied-is-not-invoked", CASES(every_chain))
{
    take_chain(t);
    const Pass *pass = run_pass(t, J({"blacklisted_${chain}_transformers": ["${chain}-middle"]}));
    given_that(t, "the others run", !call_of(t, pass, "early")->missing && !call_of(t, pass, "late")->missing,
               transformers_run(t, pass));
    expect_that(t, "the denied one does not", call_of(t, pass, "middle")->missing, "called");

    pass = run_pass(t, J({"${chain}_transformers": ["${chain}-middle", "${chain}-late"],
                          "blacklisted_${chain}_transformers": ["${chain}-middle"]}));
    expect_that(t, "not even when the session asks for it", call_of(t, pass, "middle")->missing, "called");
}

SUITE("TRANSFORM-1/5.2/unknown-denial-is-harmless", CASES(every_chain))
{
    take_chain(t);
    given_default_chain(t);
    const char *near_misses =
        J({"session": {"blacklisted_${chain}_transformers": ["$id", "${chain}-mid", "${chain}-later"]}});
    const Pass *pass = finish_pass(t, start_pass(t, NULL, near_misses));
    expect_that(t, "the whole chain runs", count_frames(t, pass->scope, "call ${chain}-*.transform") == 3,
                transformers_run(t, pass));
    expect_artifact(t, "the lifecycle goes on", pass->next_stage, "$word");
}

SUITE("TRANSFORM-1/5.3/composition", CASES(every_chain))
{
    take_chain(t);
    const char *mixed = J({
        "${chain}_transformers": ["${chain}-late", "$id", "${chain}-early", "${chain}-middle"],
        "blacklisted_${chain}_transformers": ["${chain}-middle"]});
    expect_run(t, "unknown and denied ids drop out of the session's list", run_pass(t, mixed), "late early");

    const Pass *pass = run_pass(t, J({"${chain}_transformers": ["$id"]}));
    expect_run(t, "a list of unknown ids is an empty chain", pass, "none");
    expect_artifact(t, "the artifact then passes as it is", pass->next_stage, "$word");
}

static const ChainCase intent_chain[] = {{CASE("main", IN_CORE), INTENT_CHAIN}};

SUITE("TRANSFORM-1/5.3/composed-once", CASES(intent_chain))
{
    take_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_call(t, "utterance-middle.transform");
    write_session(t, call, "blacklisted_intent_transformers", J(["intent-middle"]));
    dismiss(t, call);
    finish_pass(t, pass);
    given_match(t, "a transformer's denial enters the session", pass->downstream,
                J({"context": {"session": {"blacklisted_intent_transformers": ["intent-middle"]}}}));
    expect_that(t, "it does not touch this utterance", !call_of(t, pass, "middle")->missing, "skipped");

    const Pass *next = run_pass(t, session_of(t, pass->downstream));
    expect_that(t, "it holds from the next", call_of(t, next, "middle")->missing, "called");
}
