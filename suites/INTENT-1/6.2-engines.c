/* An engine may decline a sample and accept other words, so a match is only a control. The evidence is which
 * slots it binds. */
#include "support/declarations.h"
#include "support/value_sets.h"

static const json_t *slots_from(Case *t, const char *intent, const char *samples, const char *utterance)
{
    declare_intent(t, intent, nested(t, "samples", samples));
    given_matchable(t, utterance, intent, NULL);
    return given_slots(t, utterance, intent);
}

SUITE("INTENT-1/5.1/match-time-fill", .needs = CORE, CASES(template_senders))
{
    const char *samples = J(["$word {thing} $word2 [$word3 {place} $word4]"]);
    expect_value(t, "each slot holds its words",
                 slots_from(t, "$skill:go", samples, "$word red figs $word2 $word3 faro $word4"),
                 J({"thing": "red figs", "place": "faro"}));
    expect_value(t, "an optional slot that was left out has no value",
                 given_slots(t, "$word figs $word2", "$skill:go"), J({"thing": "figs", "place": "@absent"}));
}

SUITE("INTENT-1/5.4/value-set-is-open", .needs = CORE, CASES(template_matchers))
{
    expect_value_set_open(t, SLOT_BETWEEN, "another value still matches", "and fills it");
}

SUITE("INTENT-1/5.6/empty-type-dropped", .needs = CORE)
{
    /* No document says where the map travels; core takes it from the entry's payload. */
    say_with(t, J({"utterances": ["five $word"], "lang": "en-US",
                   "typed_slots": {"date": [], "number": [{"span": [0, 4], "surface": "five", "value": 5}]}}),
             J({"session": {"pipeline": ["first"]}}));
    const Call *match = given_call(t, "first.match");
    if (!json_at(match->args, "message.data.typed_slots"))
        absent(t, "this core carries no typed-slot map to its plugins");
    expect_match(
        t, "the type with no entry is gone", match->frame,
        nested(t, "data.message.data.typed_slots", J({"date": "@absent", "number": {"@length": 1}})));
}

SUITE("INTENT-1/5.6/binds-the-covering-entry", .needs = CORE, CASES(template_senders))
{
    slots_from(t, "$skill:go", J(["nine {number:count} $word $word2"]), "nine five $word $word2");
    Turn *turn = say_with(t, J({"utterances": ["nine five $word $word2"], "lang": "en-US", "typed_slots": {
        "number": [{"span": [0, 4], "surface": "nine", "value": 9},
                   {"span": [5, 9], "surface": "five", "value": 5}]}}),
                          nested(t, "session", all_tiers(t)));
    expect_value(t, "the slot has the number at its place, not the first",
                 dispatched_slots(t, given(t, "the intent is dispatched", turn, "$skill:go")),
                 J({"count": "five"}));
    finish_turn(t, turn);

    /* Spans count code points, the entries are in no order, and the last was read from another candidate. */
    slots_from(t, "$skill2:go", J(["größe {number:low} or {number:high} $word3"]), "größe two or six $word3");
    turn = say_with(t, J({"utterances": ["größe two or six $word3"], "lang": "en-US", "typed_slots": {
        "number": [{"span": [13, 16], "surface": "six", "value": 6}, {"span": [6, 9], "surface": "two", "value": 2},
                   {"span": [6, 9], "surface": "ten", "value": 10}]}}),
                    nested(t, "session", all_tiers(t)));
    expect_value(t, "two slots of one type each have their own",
                 dispatched_slots(t, given(t, "the intent is dispatched", turn, "$skill2:go")),
                 J({"low": "two", "high": "six"}));
}

SUITE("INTENT-1/6.2/engine-expands", .needs = CORE, CASES(template_senders))
{
    const char *samples = J(["$word [($word2|$word3) ]lamp[s] {{thing}} $word4", "$word5 {other} $word6"]);
    expect_value(t, "a sample from inside nested groups",
                 slots_from(t, "$skill:go", samples, "$word $word3 lamps figs $word4"), J({"thing": "figs"}));
    expect_value(t, "the shortest sample", given_slots(t, "$word lamp figs $word4", "$skill:go"),
                 J({"thing": "figs"}));
    expect_value(t, "a template with other slots", given_slots(t, "$word5 figs $word6", "$skill:go"),
                 J({"other": "figs", "thing": "@absent"}));
}

SUITE("INTENT-1/6.2/engine-verifies", .needs = CORE, CASES(template_matchers))
{
    static const struct {
        const char *name, *template, *utterance;
    } forms[] = {
        {"unbalanced", "$word_a {bad} $word_b )", "$word_a figs $word_b"},
        {"empty_group", "$word_c () {bad} $word_d", "$word_c figs $word_d"},
        {"adjacent_slots", "$word_e {bad} [and] {worse} $word_f", "$word_e figs and nuts $word_f"},
        {"repeated_slot", "$word_g {bad} and {bad} $word_h", "$word_g figs and figs $word_h"},
        {"undefined_reference", "$word_i [<nowhere>] {bad} $word_j", "$word_i figs $word_j"},
        {"empty_sample", "[$word_k {bad} $word_l]", "$word_k figs $word_l"},
        {"repeated_typed_slot", "$word_m {bad} and {date:bad} $word_n", "$word_m figs and figs $word_n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        register_template(t, text(t, "$skill:%s", forms[i].name),
                          fill(t, J({"samples": [$1]}), expand(t, forms[i].template)));
    let_matcher_catch_up(t);
    given_value(t, "a well-formed template binds its slot",
                slots_from(t, "$skill2:go", J(["$word {good} $word2"]), "$word figs $word2"),
                J({"good": "figs"}));
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_no_report(t, text(t, "no slot is bound by a template with this fault: %s", forms[i].name),
                         forms[i].utterance, text(t, "$skill:%s", forms[i].name), J({"bad": "@any"}));

    /* Each intent has no other template, so any match shows training, be it on the text as it stands. */
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const char *intent = text(t, "$skill:%s", forms[i].name);
        bool learnt = engine_reports(t, forms[i].utterance, intent, NULL) ||
                      engine_reports(t, forms[i].template, intent, NULL);
        expect_text(t, text(t, "nothing is learnt from a template with this fault: %s", forms[i].name),
                    learnt ? "a match" : NULL, NULL);
    }
}

SUITE("INTENT-1/6.2/typed-slot-keeps-its-words", .needs = CORE, CASES(template_matchers))
{
    slots_from(t, "$skill:plain", J(["$word {span} $word2"]), "$word five minutes $word2");
    register_template(t, "$skill:typed", J({"samples": ["$word3 {duration:span} $word4"]}));
    register_template(t, "$skill:unknown", J({"samples": ["$word5 {recipe:span} $word6"]}));
    let_matcher_catch_up(t);
    const char *as_spoken_words =
        J({"span": "five minutes", "duration:span": "@absent", "recipe:span": "@absent"});
    const Frame *typed =
        expect_dispatch(t, "it matches with no map", "$word3 five minutes $word4", "$skill:typed", NULL);
    expect_value(t, "the bare name holds the words", dispatched_slots(t, typed), as_spoken_words);
    const Frame *unknown =
        expect_dispatch(t, "an unknown type matches", "$word5 five minutes $word6", "$skill:unknown", NULL);
    expect_value(t, "its bare name holds the words too", dispatched_slots(t, unknown), as_spoken_words);
}
