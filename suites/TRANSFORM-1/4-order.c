#include "TRANSFORM-1/chain.h"

SUITE("TRANSFORM-1/4/ascending-priority", CASES(every_chain))
{
    take_chain(t);
    expect_run(t, "the lowest number runs first", run_pass(t, NULL), "early middle late");
}

SUITE("TRANSFORM-1/4/default-priority", CASES(every_chain))
{
    take_chain(t);
    Pass *pass = start_pass(t, NULL, NULL);
    Call *call = reach(t, pass, "middle");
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
    take_chain(t);
    const char *seen = transformers_run(t, run_pass(t, NULL));
    /* The list names one twice, which is §1.1's to judge. */
    expect_that(t, "the listed ones run in that order, and no other",
                g_regex_match_simple("^middle early( middle)?$", seen, 0, 0), seen);
}
