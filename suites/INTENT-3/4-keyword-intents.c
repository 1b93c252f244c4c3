#include "support/declarations.h"
#include "support/skill.h"

/* Registers "$skill:go"; that it matches `fitting` is the control. */
static void define(Case *t, const char *roles, const char *fitting)
{
    declare_intent(t, "$skill:go",
                   merged(t, J({"required": [], "optional": [], "one_of": [], "excluded": []}), roles));
    given_matchable(t, fitting, "$skill:go", NULL);
    given_dispatch(t, fitting, "$skill:go", NULL);
}

SUITE("INTENT-3/4.1/entries-are-expanded", .needs = CORE, CASES(keyword_senders))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word", "($word2|$word3)", "$word4 [$word5]",
                                                        "$word6 [$word7] ($word8|$word9)"]}]}),
           "$word");
    expect_dispatch(t, "a later alternative", "$word3", "$skill:go", NULL);
    expect_dispatch(t, "without an optional word", "$word4", "$skill:go", NULL);
    expect_dispatch(t, "with an optional word", "$word4 $word5", "$skill:go", NULL);
    /* The shorter phrasing does not occur in this one, so it cannot stand in. */
    expect_dispatch(t, "with an optional word inside", "$word6 $word7 $word9", "$skill:go", NULL);
    expect_no_dispatch(t, "a branch is no phrasing of its own", "$word9", "$skill:go", NULL);
}

SUITE("INTENT-3/4.1/whole-contiguous-words", .needs = CORE, CASES(keyword_matchers))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word $word2"]}]}), "$word $word2");
    expect_no_dispatch(t, "not with a word between", "$word so $word2", "$skill:go", NULL);
    expect_no_dispatch(t, "not reversed", "$word2 $word", "$skill:go", NULL);
    expect_no_dispatch(t, "not in part", "$word", "$skill:go", NULL);
    expect_no_dispatch(t, "not as a word's start", "$word ${word2}ness", "$skill:go", NULL);
    expect_no_dispatch(t, "not as a word's end", "under$word $word2", "$skill:go", NULL);
}

SUITE("INTENT-3/4.1/free-word-order", .needs = CORE, CASES(keyword_matchers))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word_a"]}, {"name": "b", "samples": ["$word_b"]}],
                 "one_of": [[{"name": "c", "samples": ["$word_c"]}]]}),
           "$word_a $word_b $word_c");
    expect_dispatch(t, "reversed", "$word_c $word_b $word_a", "$skill:go", NULL);
    expect_dispatch(t, "apart", "$word_b so $word_c $word_a", "$skill:go", NULL);
}

/* With three, an engine that scores instead of demanding would still find two enough. */
SUITE("INTENT-3/4.2/required", .needs = CORE, CASES(keyword_senders), .smoke = true)
{
    define(t, J({"required": [{"name": "a", "samples": ["$word_a"]}, {"name": "b", "samples": ["$word_b"]},
                              {"name": "c", "samples": ["$word_c", "$word_d"]}]}),
           "$word_a $word_b $word_c");
    expect_no_dispatch(t, "the first is missing", "$word_b $word_c", "$skill:go", NULL);
    expect_no_dispatch(t, "the last is missing", "$word_a $word_b", "$skill:go", NULL);
    expect_no_dispatch(t, "one twice is not two", "$word_a $word_c $word_d", "$skill:go", NULL);
}

SUITE("INTENT-3/4.2/optional", .needs = CORE, CASES(keyword_senders))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word_a"]}],
                 "optional": [{"name": "o", "samples": ["$word_o"]}]}), "$word_a $word_o");
    expect_dispatch(t, "it may be missing", "$word_a", "$skill:go", NULL);
    expect_no_dispatch(t, "it is not enough", "$word_o", "$skill:go", NULL);
}

SUITE("INTENT-3/4.2/one-of", .needs = CORE, CASES(keyword_senders))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word_a"]}],
                 "one_of": [[{"name": "b", "samples": ["$word_b"]}, {"name": "c", "samples": ["$word_c"]}],
                            [{"name": "d", "samples": ["$word_d"]}, {"name": "e", "samples": ["$word_e"]}]]}),
           "$word_a $word_b $word_d");
    expect_dispatch(t, "any member will do", "$word_a $word_c $word_e", "$skill:go", NULL);
    expect_dispatch(t, "so will two of a group", "$word_a $word_b $word_c $word_e", "$skill:go", NULL);
    expect_no_dispatch(t, "the first group is missing", "$word_a $word_d $word_e", "$skill:go", NULL);
    expect_no_dispatch(t, "the second group is missing", "$word_a $word_b $word_c", "$skill:go", NULL);
}

/* The last utterance holds an excluded phrase that overlaps a required one. */
SUITE("INTENT-3/4.2/excluded", .needs = CORE, CASES(keyword_senders))
{
    define(t, J({"required": [{"name": "a", "samples": ["$word_a"]}, {"name": "b", "samples": ["$word_b"]}],
                 "excluded": [{"name": "x", "samples": ["$word_x"]},
                              {"name": "y", "samples": ["$word_y", "$word_b $word_z"]}]}),
           "$word_a $word_b");
    expect_no_dispatch(t, "the first, at the end", "$word_a $word_b $word_x", "$skill:go", NULL);
    expect_no_dispatch(t, "the second, at the start", "$word_y $word_a $word_b", "$skill:go", NULL);
    expect_no_dispatch(t, "one that overlaps a required word", "$word_a $word_b $word_z", "$skill:go", NULL);
}

/* Offers a real skill a malformed intent, and then a valid one as the control. */
static void expect_withheld(Case *t, const char *builder)
{
    Scope *sent = watch(t);
    skill_file(t, "$skill", "locale/en-US/a.voc", "$word\n");
    skill_file(t, "$skill", "locale/en-US/b.voc", "$word2\n");
    make_skill(t, "$skill", PLAIN_SKILL, NULL);
    skill_keywords(t, "$skill", "malformed", builder);
    skill_keywords(t, "$skill", "valid", PY(IntentBuilder("valid").require("a")));
    const char *topic = registration_topic(t, sent, REGISTER_KEYWORD);
    const char *named = g_str_equal(topic, REGISTER_KEYWORD)
                            ? REGISTER_KEYWORD J({"data": {"intent_name": $1}})
                            : LEGACY_KEYWORD J({"data": {"name": "$skill:$1"}});
    given(t, "a valid intent is registered", sent, fill(t, named, "valid"));
    expect_none(t, "the malformed one is not", sent, fill(t, named, "malformed"));
}

SUITE("INTENT-3/4.2/something-is-required", .needs = CORE | SKILLS, .provokes = true)
{
    expect_withheld(t, PY(IntentBuilder("malformed").optionally("a").exclude("b")));
}

SUITE("INTENT-3/4.2/one-role-per-vocabulary", .needs = CORE | SKILLS, .provokes = true)
{
    expect_withheld(t, PY(IntentBuilder("malformed").require("a").exclude("a")));
}

static const json_t *values_of(Case *t, const json_t *slots)
{
    json_t *values = parse(t, "[]"), *members = copy(t, slots), *value;
    const char *key;
    json_object_foreach (members, key, value)
        json_array_append(values, value);
    return values;
}

/* An engine that holds a word both as itself and as an alias picks one by chance, so one line would not do.
 */
#define LINES 20

static const json_t *lines_of_alternatives(Case *t)
{
    json_t *lines = parse(t, J(["$word", "$word_a $word_a2"]));
    for (int i = 0; i < LINES; i++)
        json_array_append_new(lines, json_string(expand(t, text(t, "($word_left_%d|$word_right_%d)", i, i))));
    return lines;
}

SUITE("INTENT-3/4.3/captured-values", .needs = CORE, CASES(keyword_senders))
{
    const char *utterance = "$word_a $word_a2 $word_c $word_o";
    let(t, "lines", lines_of_alternatives(t));
    define(t, J({"required": [{"name": "a", "samples": "$lines"}],
                 "one_of": [[{"name": "b", "samples": ["$word_b"]}, {"name": "c", "samples": ["$word_c"]}]],
                 "optional": [{"name": "o", "samples": ["$word_o"]}, {"name": "p", "samples": ["$word_p"]}],
                 "excluded": [{"name": "x", "samples": ["$word_x"]}]}),
           utterance);
    const json_t *slots = given_slots(t, utterance, "$skill:go");
    expect_value(t, "what occurred is under its name", slots,
                 J({"a": "$word_a $word_a2", "c": "$word_c", "o": "$word_o"}));
    expect_value(t, "what did not has no key", slots, J({"b": "@absent", "p": "@absent", "x": "@absent"}));
    expect_value(t, "each phrase is captured", values_of(t, slots),
                 J({"@all": [{"@has": "$word_a $word_a2"}, {"@has": "$word_c"}, {"@has": "$word_o"}]}));
    expect_value(t, "a phrase is under its name in some form", slot_in_some_form(t, slots, "c"),
                 J("$word_c"));
    expect_value(t, "what did not occur has no key in any form",
                 slot_in_some_form(t, slots, "b") ?: slot_in_some_form(t, slots, "p"), J("@absent"));

    bool as_said = true;
    for (int i = 0; i < 2 * LINES && as_said; i++) {
        const char *word = expand(t, text(t, "$word_%s_%d", i % 2 ? "left" : "right", i / 2));
        const Frame *reply = ask_for_intent(t, text(t, "%s $word_c", word), all_tiers(t));
        as_said =
            matches(t, slot_in_some_form(t, json_at(reply->data, "intent"), "a"), fill(t, J("$1"), word));
    }
    expect_text(t, "each alternative of a line is captured as it was said",
                as_said ? NULL : "one is captured as another", NULL);
}

SUITE("INTENT-3/4.4/no-entity-hints", .needs = CORE, CASES(keyword_matchers))
{
    define(t, J({"required": [{"name": "colour", "samples": ["$word"]}]}), "$word");
    register_entity(t, "$skill:colour", J({"samples": ["$word2"]}));
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "its values are not keywords", "$word2", "$skill:go", NULL);
    announce(t, DEREGISTER_ENTITY, "$skill:colour", NULL, NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "removing it leaves the vocabulary", "$word", "$skill:go", NULL);
}
