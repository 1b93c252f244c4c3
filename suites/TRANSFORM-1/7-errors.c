#include "TRANSFORM-1/chain.h"

#define WRITE_ENTRY PY(context["session"]["intent_context"] = {"${chain}-early:topic": {"value": $word2}})
#define ENTRY_WRITTEN J({"${chain}-early:topic": {"value": "$word2"}})

/* In either order of priority, one transformer has run before the middle one and one runs after it. Both
 * ends give the same word, so the second sees it if and only if the middle one did no harm. */
static void flank_the_middle(Case *t)
{
    always_return(t, "early", output_of(t, "$word2", NULL));
    always_return(t, "late", output_of(t, "$word2", NULL));
}

static const Frame *call_after(Case *t, const Pass *pass, const Call *call)
{
    return first_frame(t, after(t, pass->scope, call->frame), "call ${chain}-*.transform");
}

/* §7 promises no transaction, so what becomes of an edit in place before the exception is not judged. */
SUITE("TRANSFORM-1/7/exception-is-survived", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    flank_the_middle(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *middle = given_transformer(t, pass, "middle");
    answer_by_raising(t, middle, "a bug");
    finish_pass(t, pass);
    expect_artifact(t, "the next transformer gets the earlier output", call_after(t, pass, middle), "$word2");
    expect_match(t, "the lifecycle goes on", pass->next_stage, J({}));

    pass = start_pass(t, NULL, NULL);
    reserve_calls(t, "${chain}-*.transform");
    answer_by_raising(t, given_transformer(t, pass, "*"), "a bug");
    for (int others = 0; others < 2; others++)
        answer_by_raising(t, await_call(t, "${chain}-*.transform"), "a bug");
    expect_artifact(t, "if all raise, the input goes on as it was", finish_pass(t, pass)->next_stage,
                    "$word");
}

typedef struct {
    const char *name, *output;
} WrongShape;

static const WrongShape *const wrong_shapes[] = {
    [AUDIO_CHAIN] = (const WrongShape[]){{"nothing", PY(None)}, {"no audio", PY((None, {}))}, {0}},
    [UTTERANCE_CHAIN] = (const WrongShape[]){{"nothing", PY(None)},
                                             {"no list", PY((None, {}))},
                                             {"a string for the list", PY(($word3, {}))},
                                             {"no context", PY(([$word3], None))},
                                             {0}},
    [METADATA_CHAIN] = (const WrongShape[]){{"nothing", PY(None)}, {"a list", J([["mark", "$word3"]])}, {0}},
    [INTENT_CHAIN] = (const WrongShape[]){{"nothing", PY(None)}, {"bare slots", J({"mark": "$word3"})}, {0}},
    [DIALOG_CHAIN] = (const WrongShape[]){{"nothing", PY(None)}, {"no text", PY((None, context))}, {0}},
    [TTS_CHAIN] = (const WrongShape[]){{"nothing", PY(None)}, {"no path", PY((None, context))}, {0}},
};

SUITE("TRANSFORM-1/7/wrong-shape-is-ignored", CASES(every_chain))
{
    let(t, "chain", prepare_chain(t));
    flank_the_middle(t);
    for (const WrongShape *shape = wrong_shapes[chain_of(t)]; shape->name; shape++) {
        Pass *pass = start_pass(t, NULL, NULL);
        Call *middle = given_transformer(t, pass, "middle");
        answer(t, middle, shape->output);
        finish_pass(t, pass);
        expect_artifact(t, text(t, "%s: the next transformer gets the earlier output", shape->name),
                        call_after(t, pass, middle), "$word2");
        expect_match(t, text(t, "%s: the lifecycle goes on", shape->name), pass->next_stage, J({}));
    }
}

/* A log line carries no nonce, so these run alone. */
SUITE("TRANSFORM-1/7/failures-are-logged", .alone = true, CASES(every_chain))
{
    const char *logged = "log *" J({"data": {"line": {"@regex": "${chain}-middle|$id"},
                                             "level": {"@not": "DEBUG"}}});
    let(t, "chain", prepare_chain(t));
    const Scope *all = watch(t);
    Pass *pass = start_pass(t, NULL, NULL);
    answer_by_raising(t, given_transformer(t, pass, "middle"), "$id");
    finish_pass(t, pass);
    expect(t, "an exception", all, logged);

    let_stack_react(t); /* a further line about the exception must not count below */
    const Scope *later = watch(t);
    pass = start_pass(t, NULL, NULL);
    answer(t, given_transformer(t, pass, "middle"), PY(None));
    finish_pass(t, pass);
    expect(t, "an output of the wrong shape", later, logged);
}

#define CANCELLATION J({"canceled": true, "cancel_reason": "other"})

/* With no language in the payload, a host has cause to read the session before the chains run. */
static const struct mishap {
    ChainCase row;
    const char *data, *signal; /* with no signal, it raises */
} mishaps[] = {
    {{CASE("exception", IN_CORE), METADATA_CHAIN}, NULL, NULL},
    {{CASE("cancellation", IN_CORE), METADATA_CHAIN}, J({"lang": "en-US"}), CANCELLATION},
    {{CASE("cancellation-with-no-lang", IN_CORE), METADATA_CHAIN}, NULL, CANCELLATION},
};

SUITE("TRANSFORM-1/7/no-rollback", CASES(mishaps))
{
    const struct mishap *mishap = case_row(t);
    let(t, "chain", prepare_chain(t));
    Pass *pass = start_pass(t, mishap->data, NULL);
    Call *writer = given_call(t, "metadata-*.transform");
    run_python(t, writer, WRITE_ENTRY);
    dismiss(t, writer);
    Call *next = given_call(t, "metadata-*.transform");
    if (mishap->signal)
        answer(t, next, mishap->signal);
    else
        answer_by_raising(t, next, "a bug");
    finish_pass(t, pass);
    expect_value(
        t, "an earlier transformer's write outlasts the turn",
        json_at(given(t, "the turn ends", pass->scope, END_MARKER)->context, "session.intent_context"),
        ENTRY_WRITTEN);
}

static const ChainCase session_writers[] = {{UTTERANCE_CASE}, {METADATA_CASE}, {DIALOG_CASE}};

SUITE("TRANSFORM-1/7/session-is-read-live", CASES(session_writers))
{
    let(t, "chain", prepare_chain(t));
    Pass *pass = start_pass(t, NULL, J({"session": {"pipeline": ["second"]}}));
    Call *call = given_transformer(t, pass, "middle");
    if (chain_of(t) == DIALOG_CHAIN) {
        run_python(t, call, PY(context["session"]["lang"] = "de-DE"));
        dismiss(t, call);
        expect_match(t, "the voice uses the new language", finish_pass(t, pass)->next_stage,
                     J({"data": {"lang": "de-DE"}}));
        return;
    }
    run_python(t, call, PY(context["session"]["pipeline"] = ["first"]));
    run_python(t, call, WRITE_ENTRY);
    dismiss(t, call);
    finish_pass(t, pass);
    expect_match(t, "the new pipeline is asked, with the new context", pass->next_stage,
                 nested(t, "data.session.intent_context", ENTRY_WRITTEN));
    expect_match(t, "the dispatch carries it", pass->downstream,
                 nested(t, "context.session.intent_context", ENTRY_WRITTEN));
}
