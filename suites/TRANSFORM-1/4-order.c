#include "TRANSFORM-1/chain.h"

SUITE("TRANSFORM-1/4/ascending-priority", CASES(every_chain))
{
    prepare_chain(t);
    expect_text(t, "the lowest number runs first", transformers_run(t, run_pass(t, NULL)),
                "early middle late");
}

SUITE("TRANSFORM-1/4/default-priority", CASES(every_chain))
{
    prepare_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = given_transformer(t, pass, "middle");
    expect_match(t, "one that declares none has 50", try_python(t, call, PY(self.priority)),
                 J({"data": {"value": 50}}));
    dismiss(t, call);
    finish_pass(t, pass);
}

static const ChainCase ordered_chains[] = {
    {CASE("audio", ON_A_WHOLE_DEVICE), AUDIO_CHAIN},
    {CASE("utterance", .needs = CORE, .profile = &explicit_order), UTTERANCE_CHAIN},
    {CASE("metadata", .needs = CORE, .profile = &explicit_order), METADATA_CHAIN},
    {CASE("intent", .needs = CORE, .profile = &explicit_order), INTENT_CHAIN},
    {CASE("dialog", ON_A_WHOLE_DEVICE), DIALOG_CHAIN},
    {CASE("tts", ON_A_WHOLE_DEVICE), TTS_CHAIN},
};

SUITE("TRANSFORM-1/4/explicit-order", CASES(ordered_chains))
{
    prepare_chain(t);
    /* The list names one twice, which is §1.1's to judge. */
    expect_value(t, "the listed ones run in that order, and no other", transformers_run(t, run_pass(t, NULL)),
                 J({"@either": ["middle early", "middle early middle"]}));
}
