#include "INTENT-4/rejections.h"

SUITE("INTENT-4/5.3/reserved-name-refused", .needs = CORE, CASES(keyword_matchers))
{
    expect_reserved_names_refused(t);
}

SUITE("INTENT-4/5.3/needs-required-or-one-of", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"optional alone", .fields = J({"optional": [{"name": "a", "samples": ["$word_flawed"]}]})},
        {"both lists empty",
         .fields =
             J({"required": [], "one_of": [], "optional": [{"name": "a", "samples": ["$word_flawed"]}],
                "excluded": [{"name": "b", "samples": ["$word"]}]})},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

/* The two descriptors differ in their words, since the name alone is the identity. */
SUITE("INTENT-4/5.3/one-role-per-vocabulary", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"required and optional", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                               "optional": [{"name": "a", "samples": ["$word"]}]})},
        {"optional and excluded", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                               "optional": [{"name": "b", "samples": ["$word2"]}],
                                               "excluded": [{"name": "b", "samples": ["$word3"]}]})},
        {"one_of and excluded", .fields = J({"one_of": [[{"name": "a", "samples": ["$word_flawed"]},
                                                         {"name": "b", "samples": ["$word4"]}]],
                                             "excluded": [{"name": "b", "samples": ["$word5"]}]})},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

SUITE("INTENT-4/5.3/same-name-merges", .needs = CORE, CASES(keyword_matchers))
{
    needs_spec_registrations(t);
    register_keyword(
        t, "$skill:go",
        J({"required": [{"name": "a", "samples": ["$word"]}, {"name": "a", "samples": ["$word2"]}]}));
    register_keyword(
        t, "$skill2:go",
        J({"required": [{"name": "a", "samples": ["$word3"]}],
           "excluded": [{"name": "x", "samples": ["$word4"]}, {"name": "x", "samples": ["$word5"]}]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the first's words suffice", "$word", "$skill:go", NULL);
    expect_dispatch(t, "the second's words suffice", "$word2", "$skill:go", NULL);
    expect_dispatch(t, "a repeated exclusion is not malformed", "$word3", "$skill2:go", NULL);
    expect_no_dispatch(t, "the first exclusion holds", "$word3 $word4", "$skill2:go", NULL);
    expect_no_dispatch(t, "the second exclusion holds", "$word3 $word5", "$skill2:go", NULL);
}

SUITE("INTENT-4/5.3/descriptor-needs-samples", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"required",
         .fields =
             J({"required": [{"name": "a", "samples": ["$word_flawed"]}, {"name": "b", "samples": []}]})},
        {"required, no key",
         .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}, {"name": "b"}]})},
        {"optional", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                  "optional": [{"name": "b", "samples": []}]})},
        {"one_of",
         .fields =
             J({"one_of": [[{"name": "a", "samples": ["$word_flawed"]}, {"name": "b", "samples": []}]]})},
        {"excluded", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                  "excluded": [{"name": "b", "samples": []}]})},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

/* The barren vocabulary is one that the utterance can do without, so only a rejection stops the match. */
SUITE("INTENT-4/5.3/descriptor-must-yield", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"empty sample", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                      "optional": [{"name": "b", "samples": [""]}]})},
        {"unparsable sample", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                           "excluded": [{"name": "b", "samples": ["$word ("]}]})},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

SUITE("INTENT-4/5.3/unknown-fields-ignored", .needs = CORE, CASES(keyword_matchers))
{
    needs_spec_registrations(t);
    register_keyword(
        t, "$skill:go",
        J({"required": [{"name": "a", "samples": ["$word"], "$word2": 1}], "$word3": {"depth": [1, null]}}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the intent is indexed", "$word", "$skill:go", NULL);
}

SUITE("INTENT-4/5.3/rejection-logged", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"reserved name",
         .fields = J({"intent_name": "converse", "required": [{"name": "a", "samples": ["$word_flawed"]}]})},
        {"nothing required", .fields = J({"optional": [{"name": "a", "samples": ["$word_flawed"]}]})},
        {"two roles", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed"]}],
                                   "excluded": [{"name": "a", "samples": ["$word"]}]})},
        {"no samples", .fields = J({"required": [{"name": "a", "samples": []}]})},
        {"no valid sample", .fields = J({"required": [{"name": "a", "samples": ["$word_flawed ("]}]})},
        {0},
    };
    expect_flaws_logged(t, REGISTER_KEYWORD, flaws);
}

/* No format is prescribed, so any will do in which a value follows its field's name: key=value, or JSON. */
SUITE("INTENT-4/5.3/structured-log", .needs = CORE, CASES(all_matchers))
{
    needs_spec_registrations(t);
    Scope *log = watch(t);
    announce(t, matcher(t)->topic, "$skill:$word", NULL, NULL);
    const char *warning = logged_by(t, matcher(t)->module, "WARNING");
    given(t, "the rejection is logged", log, warning);
    static const char *const fields[][2] = {
        {"skill_id", "$skill"}, {"intent_name", "$word"}, {"lang", "en-US"}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        let(t, "pair", expand(t, text(t, "%s[\"']?\\s*[=:]\\s*[\"']?%s", fields[i][0], fields[i][1])));
        expect_that(t, text(t, "%s is a field", fields[i][0]),
                    matches(t, first_frame(t, log, warning)->data, J({"line": {"@regex": "$pair"}})),
                    "prose");
    }
}

SUITE("INTENT-4/5.3/bad-sample-skipped", .needs = CORE, CASES(keyword_matchers))
{
    register_keyword(t, "$skill:go",
                     J({"required": [{"name": "a", "samples": ["$word", "$word2 (", "", "$word3"]}]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the sample before it is indexed", "$word", "$skill:go", NULL);
    expect_dispatch(t, "the sample after it is indexed", "$word3", "$skill:go", NULL);
    expect_no_dispatch(t, "it is not taken literally", "$word2 (", "$skill:go", NULL);
}

SUITE("INTENT-4/5.3/bad-sample-logged", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"unparsable", J({"required": [{"name": "a", "samples": ["$word_flawed (", "$word"]}]}),
         "$word_flawed ("},
        {"yields nothing", J({"required": [{"name": "a", "samples": ["(|)", "$word2"]}]}), "(|)"},
        {0},
    };
    expect_flaws_logged(t, REGISTER_KEYWORD, flaws);
}
