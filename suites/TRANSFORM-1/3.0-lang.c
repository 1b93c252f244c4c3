/* A listener has no message to take a language from (AUDIO-IN-1 §4), so the audio chain is not judged here.
 */
#include "TRANSFORM-1/chain.h"

#define GERMAN J({"lang": "de-DE"})

static const ChainCase chains_with_lang[] = {{UTTERANCE_CASE}, {DIALOG_CASE}, {TTS_CASE}};

/* A host with no such parameter may put the language in the context. */
static bool has_lang_parameter(const Call *call)
{
    return json_at(call->args, "lang") != NULL;
}

SUITE("TRANSFORM-1/3.0/lang-is-passed", CASES(chains_with_lang))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, GERMAN, NULL);
    Call *call = given_transformer(t, pass, "early");
    expect_value(t, "the payload's language is a parameter", call->args, GERMAN);
    if (chain_of(t) == UTTERANCE_CHAIN)
        expect_value(t, "it reaches the transformer in some way",
                     has_lang_parameter(call) ? call->args : call->frame->context, GERMAN);
    dismiss(t, call);
    finish_pass(t, pass);
}

SUITE("TRANSFORM-1/3.0/lang-is-not-invented", CASES(chains_with_lang))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, J({"session": {"lang": "fr-FR", "stt_lang": "fr-FR"}}));
    Call *call = given_transformer(t, pass, "early");
    if (!has_lang_parameter(call))
        via_legacy(t);
    expect_value(t, "with none in the payload, none is given",
                 has_lang_parameter(call) ? call->args : call->frame->context, J({"lang": "@empty"}));
    dismiss(t, call);
    finish_pass(t, pass);
}

static const struct translation {
    ChainCase row;
    const char *output, *result;
} translations[] = {
    {{UTTERANCE_CASE}, PY(([$word2], "fr-FR", {})), J({"data": {"message": {"data": {"lang": "fr-FR"}}}})},
    {{DIALOG_CASE}, PY(($word2, "fr-FR", context)), J({"data": {"lang": "fr-FR"}})},
};

SUITE("TRANSFORM-1/3.0/lang-is-written-back", CASES(translations))
{
    const struct translation *translation = case_row(t);
    prepare_chain(t);
    Pass *pass = start_pass(t, GERMAN, NULL);
    Call *call = given_transformer(t, pass, "late");
    if (!has_lang_parameter(call))
        via_legacy(t);
    answer(t, call,
           has_lang_parameter(call) ? translation->output : output_of(t, "$word2", J({"lang": "fr-FR"})));
    expect_match(t, "the next stage has the translator's language", finish_pass(t, pass)->next_stage,
                 translation->result);
}
