#include "support/declarations.h"

SUITE("INTENT-2/4.3/blacklist-suppresses", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go",
                      J({"samples": ["$word {thing} $word2"], "blacklist": ["art", "old film"]}));
    register_template(t, "$skill:other", J({"samples": ["$word3 {thing} $word4"]}));
    given_matchable(t, "$word figs $word2", "$skill:go", NULL);
    given_matchable(t, "$word3 figs $word4", "$skill:other", NULL);
    expect_no_dispatch(t, "a listed word suppresses it", "$word art $word2", "$skill:go", NULL);
    expect_no_dispatch(t, "so does a listed phrase", "$word an old film $word2", "$skill:go", NULL);
    expect_dispatch(t, "part of a word does not", "$word start $word2", "$skill:go", NULL);
    expect_dispatch(t, "nor a phrase's words apart", "$word old red film $word2", "$skill:go", NULL);
    expect_dispatch(t, "another intent is not affected", "$word3 art $word4", "$skill:other", NULL);
}

SUITE("INTENT-2/4.3/excluded-value-not-bound", .needs = CORE, CASES(template_senders))
{
    declare_intent(t, "$skill:go", J({"samples": ["$word {person} $word2 {place} $word3"],
                                         "slot_blacklist": {"person": ["he", "that one"]}}));
    given_matchable(t, "$word ana $word2 faro $word3", "$skill:go", NULL);
    expect_value(t, "a value that only starts like it is bound",
                 given_slots(t, "$word helen $word2 faro $word3", "$skill:go"), J({"person": "helen"}));
    expect_value(t, "so is one that only holds it",
                 given_slots(t, "$word he man $word2 faro $word3", "$skill:go"), J({"person": "he man"}));
    expect_value(t, "the excluded value is left unbound, in that slot alone",
                 given_slots(t, "$word he $word2 he $word3", "$skill:go"),
                 J({"person": "@absent", "place": "he"}));
    expect_value(t, "so is a later one, of two words",
                 given_slots(t, "$word that one $word2 faro $word3", "$skill:go"),
                 J({"person": "@absent", "place": "faro"}));
}

/* The entity tagger is the one transformer of the stack that writes slots. It hears what a skill sends. */
SUITE("INTENT-2/4.3/transformer-applies-the-exclusion", .needs = SKILLS, .packages = "ahocorasick-ner")
{
    run_python(t, host(t), PY(
        from ahocorasick_ner.opm import AhocorasickNERTransformer;
        from ovos_bus_client.message import Message;
        from ovos_plugin_manager.templates.pipeline import IntentHandlerMatch;
        from ovos_utils.fakebus import FakeBus;
        tagger = AhocorasickNERTransformer(); own_bus = FakeBus(); tagger.bind(own_bus);
        own_bus.emit(Message("padatious:register_entity", {
            "skill_id": $skill, "name": "person", "lang": "en-US", "samples": ["helena", "somebody"],
            "blacklist": ["somebody"]}))));
    const char *slots = PY(tagger.transform(IntentHandlerMatch("$skill:go", {}, $skill, $1)).match_data);
    given_value(t, "it writes a value into the slot",
                run_python(t, host(t), fill(t, slots, "how tall is helena")), J({"person": "helena"}));
    expect_value(t, "but not an excluded one", run_python(t, host(t), fill(t, slots, "how tall is somebody")),
                 J({"person": "@absent"}));
}
