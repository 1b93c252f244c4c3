#include "TRANSFORM-1/chain.h"

/* No reserved word, and nothing that tidying would leave alone. The transformer also blames another. */
#define SIGNAL J({"canceled": true, "cancel_reason": " Free-Form: $word9 ", "cancel_by": "${chain}-early"})

static const ChainCase core_cancellers[] = {{UTTERANCE_CASE}, {METADATA_CASE}};

/* With a listener's cancellation, it is core that ends the lifecycle. */
static const ChainCase cancellers_before_a_match[] = {
    {CASE("audio", ON_A_WHOLE_DEVICE), AUDIO_CHAIN},
    {UTTERANCE_CASE},
    {METADATA_CASE},
};

/* The middle transformer cancels, and returns a sound artifact with the signal. Gives what follows its call.
 */
static Scope *cancel(Case *t)
{
    let(t, "chain", prepare_chain(t));
    const Scope *all = watch(t); /* a pass's own scope may close at the first terminal event */
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "middle");
    answer(t, call, output_of(t, "$word2", SIGNAL));
    finish_pass(t, pass);
    return after(t, all, call->frame);
}

static const Frame *given_cancelled(Case *t, const Scope *rest)
{
    return given(t, "the turn is cancelled", rest, CANCELLED);
}

SUITE("TRANSFORM-1/8/no-cancelling-from-the-bus", IN_CORE)
{
    const Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *call = given_call(t, "utterance-middle.transform");
    forward_from(t, call->frame, CANCELLED, J({"cancel_reason": "other", "cancel_by": "$id"}),
                 J({"canceled": true, "cancel_reason": "other"}));
    let_stack_react(t); /* core must have read it before the chain goes on */
    dismiss(t, call);
    claim(t, expect_call(t, "the utterance is still matched", "first.match"), "$skill:go");
    const Frame *dispatch = expect(t, "and dispatched", turn, "$skill:go");
    forward_from(t, dispatch, CANCELLED, J({"cancel_reason": "other", "cancel_by": "$id"}),
                 J({"canceled": true, "cancel_reason": "other"}));
    finish_turn(t, turn);
    expect_none(t, "core announces no cancellation, before the match or after it", turn, CANCELLED);
}

static const struct {
    const char *name, *signal;
} half_signals[] = {
    {"no reason", J({"canceled": true})},
    {"no flag", J({"cancel_reason": "other"})},
    {"a false flag", J({"canceled": false, "cancel_reason": "other"})},
};

SUITE("TRANSFORM-1/8.1/half-a-signal-is-ignored", CASES(chains_with_context))
{
    let(t, "chain", prepare_chain(t));
    always_return(t, "early", output_of(t, "$word2", NULL));
    always_return(t, "late", output_of(t, "$word2", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(half_signals); i++) {
        Pass *pass = start_pass(t, NULL, NULL);
        Call *middle = given_transformer(t, pass, "middle");
        answer(t, middle, output_of(t, "$word3", half_signals[i].signal));
        const Scope *rest = after(t, finish_pass(t, pass)->scope, middle->frame);
        const Frame *next = first_frame(t, rest, "call ${chain}-*.transform");
        expect_match(t, text(t, "%s: the chain goes on", half_signals[i].name), next, J({}));
        if (!next->missing)
            expect_artifact(t, text(t, "%s: that output is dropped", half_signals[i].name), next, "$word2");
        expect_match(t, text(t, "%s: the next stage is reached", half_signals[i].name), pass->next_stage,
                     J({}));
    }
}

SUITE("TRANSFORM-1/8.1/half-a-signal-is-logged", .alone = true, CASES(core_cancellers))
{
    let(t, "chain", prepare_chain(t));
    for (size_t i = 0; i < G_N_ELEMENTS(half_signals); i++) {
        const Scope *all = watch(t);
        Pass *pass = start_pass(t, NULL, NULL);
        answer(t, given_transformer(t, pass, "middle"), output_of(t, "$word3", half_signals[i].signal));
        finish_pass(t, pass);
        expect(t, half_signals[i].name, all,
               "log core" J({"data": {"line": {"@contains": "${chain}-middle"},
                                      "level": {"@either": ["WARNING", "ERROR"]}}}));
        let_stack_react(t); /* a further line about this signal must not count for the next */
    }
}

SUITE("TRANSFORM-1/8.1/reason-is-untouched", CASES(cancellers_before_a_match))
{
    const Frame *cancelled = given_cancelled(t, cancel(t));
    expect_value(t, "the reason is the transformer's, to the letter",
                 json_at(cancelled->data, "cancel_reason") ?: json_at(cancelled->context, "cancel_reason"),
                 J(" Free-Form: $word9 "));
}

static const ChainCase stamped_cancellers[] = {
    {CASE("audio", ON_A_WHOLE_DEVICE), AUDIO_CHAIN},
    {UTTERANCE_CASE},
    {METADATA_CASE},
    {CASE("ahead-of-a-bystander", IN_CORE), UTTERANCE_CHAIN},
};

/* Where a host still runs the metadata chain, the last case has that hand back the context as it came. */
static const Scope *cancel_among_others(Case *t)
{
    if (case_row(t) == &stamped_cancellers[3])
        always_answer(t, "metadata-*.transform", PY(context));
    return cancel(t);
}

SUITE("TRANSFORM-1/8.1/canceller-is-stamped", CASES(stamped_cancellers))
{
    expect_match(t, "cancel_by is who really cancelled", given_cancelled(t, cancel_among_others(t)),
                 J({"context": {"cancel_by": "${chain}-middle"}}));
}

SUITE("TRANSFORM-1/8.1/stops-the-chain", CASES(chains_with_context))
{
    Scope *rest = cancel(t);
    let_stack_finish(t);
    close_scope(t, rest);
    expect_none(t, "no further transformer of the chain is called", rest, "call ${chain}-*.transform");

    const Pass *next = finish_pass(t, start_pass(t, NULL, NULL));
    expect_count(t, "the whole chain runs for the next lifecycle", next->scope, "call ${chain}-*.transform",
                 3);
    expect_artifact(t, "that one goes on as it came", next->next_stage, "$word");
    expect_match(t, "it bears no trace of the signal", next->downstream,
                 J({"context": {"canceled": "@absent", "cancel_by": "@absent"}}));
}

static const struct stage {
    ChainCase row;
    const char *later_chains;
} stages[] = {
    {{CASE("audio", ON_A_WHOLE_DEVICE), AUDIO_CHAIN}, "call utterance-*|metadata-*|intent-*"},
    {{UTTERANCE_CASE}, "call metadata-*|intent-*"},
    {{METADATA_CASE}, "call intent-*"},
    {{DIALOG_CASE}, "call tts-*"},
};

SUITE("TRANSFORM-1/8.1/skips-later-chains", CASES(stages))
{
    const struct stage *stage = case_row(t);
    const Scope *rest = cancel(t);
    let_stack_finish(t); /* a host may announce the cancellation and then go on */
    expect_text(t, "no later chain runs", count_frames(t, rest, stage->later_chains) ? "one ran" : "none ran",
                "none ran");
    if (stage->row.chain == AUDIO_CHAIN || stage->row.chain == UTTERANCE_CHAIN)
        expect_none(t, "the turn does not get as far as the matchers", rest, "call *.match|intent-*");
}

static const struct ending {
    ChainCase row;
    const char *sequel;
} endings[] = {
    {{UTTERANCE_CASE}, "call *.match"},
    {{METADATA_CASE}, "call *.match"},
    {{DIALOG_CASE}, "call player.play"},
    {{TTS_CASE}, "call player.play"},
};

/* Speech comes after its turn's end marker, so whether a second one is due is left open. */
SUITE("TRANSFORM-1/8.1/ends-the-lifecycle", CASES(endings))
{
    const struct ending *ending = case_row(t);
    const Scope *rest = cancel(t);
    let_stack_finish(t);
    expect_text(t, "nothing is matched or played",
                count_frames(t, rest, ending->sequel) ? "it went on" : "it ended", "it ended");
    expect_match(t, "the cancellation is announced", first_frame(t, rest, CANCELLED), J({}));
}

SUITE("TRANSFORM-1/8.1/keys-survive", CASES(stamped_cancellers))
{
    const char *keys = J({"context": {"canceled": true, "cancel_reason": "@text", "cancel_by": "@text"}});
    const Scope *rest = cancel_among_others(t);
    expect_match(t, "the cancellation has all three", given_cancelled(t, rest), keys);
    expect_match(t, "so has the end marker", await_frame(t, rest, END_MARKER), keys);
    /* Whether cancel_by is stamped over what the transformer claimed is another row's to judge. */
    expect_match(t, "their values are unchanged there", first_frame(t, rest, END_MARKER), J({
        "context": {"cancel_reason": " Free-Form: $word9 ", "cancel_by": {"@either": ["${chain}-middle", "${chain}-early"]}}}));
}

/* The other way to signal: in the context that the transformer was given. */
static void expect_signal_in_place_counts(Case *t)
{
    let(t, "chain", prepare_chain(t));
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "late");
    run_python(t, call, PY(context.update(canceled=True, cancel_reason="other")));
    answer(t, call, chain_of(t) == METADATA_CHAIN ? PY(context) : PY(([$word], context)));
    expect_match(t, "a signal that the last one sets in place is announced",
                 first_frame(t, finish_pass(t, pass)->scope, CANCELLED),
                 J({"data": {"cancel_reason": "other", "cancel_by": "${chain}-late"}}));
}

SUITE("TRANSFORM-1/8.2/terminal-events", CASES(cancellers_before_a_match))
{
    if (chain_of(t) != AUDIO_CHAIN)
        expect_signal_in_place_counts(t);
    const Scope *rest = cancel(t);
    expect_sequence(t, "the cancellation, then one end marker", rest, CANCELLED "|" END_MARKER,
                    CANCELLED " " END_MARKER);
    expect_match(t, "its payload says why, and who", first_frame(t, rest, CANCELLED),
                 J({"data": {"cancel_reason": " Free-Form: $word9 ", "cancel_by": "${chain}-middle"}}));
}

/* With an empty list and no matcher that claims it, this turn would be unmatched if it went on. */
SUITE("TRANSFORM-1/8.2/not-unmatched", CASES(core_cancellers))
{
    let(t, "chain", prepare_chain(t));
    Pass *pass = start_pass(t, NULL, J({"session": {"pipeline": ["second"]}}));
    answer(t, given_transformer(t, pass, "middle"),
           chain_of(t) == UTTERANCE_CHAIN ? fill(t, PY(([], $1)), parse(t, SIGNAL)) : SIGNAL);
    given(t, "the turn ends", pass->scope, END_MARKER);
    expect_none(t, "no unmatched event", pass->scope, in_any_dialect(t, UNMATCHED));
}
