#include "INTENT-4/rejections.h"

SUITE("INTENT-4/5.3/reserved-name-refused", .needs = CORE, CASES(keyword_matchers))
{
    expect_reserved_names_refused(t);
}

SUITE("INTENT-4/5.3/needs-required-or-one-of", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"optional alone", J({"optional": [{"name": "a", "samples": ["$word_a"]}]}), "$word_a"},
        {"both lists empty", J({"required": [],
                                "one_of": [],
                                "optional": [{"name": "a", "samples": ["$word_b"]}],
                                "excluded": [{"name": "b", "samples": ["$word"]}]}), "$word_b"},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

/* The two descriptors differ in their words, since the name alone is the identity. */
SUITE("INTENT-4/5.3/one-role-per-vocabulary", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"required and optional", J({"required": [{"name": "a", "samples": ["$word_a"]}],
                                     "optional": [{"name": "a", "samples": ["$word"]}]}), "$word_a"},
        {"optional and excluded", J({"required": [{"name": "a", "samples": ["$word_b"]}],
                                     "optional": [{"name": "b", "samples": ["$word2"]}],
                                     "excluded": [{"name": "b", "samples": ["$word3"]}]}), "$word_b"},
        {"one_of and excluded",
         J({"one_of": [[{"name": "a", "samples": ["$word_c"]}, {"name": "b", "samples": ["$word4"]}]],
            "excluded": [{"name": "b", "samples": ["$word5"]}]}),
         "$word_c"},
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
        {"required", J({"required": [{"name": "a", "samples": ["$word_a"]}, {"name": "b", "samples": []}]}),
         "$word_a"},
        {"required, no key", J({"required": [{"name": "a", "samples": ["$word_b"]}, {"name": "b"}]}),
         "$word_b"},
        {"optional", J({"required": [{"name": "a", "samples": ["$word_c"]}],
                        "optional": [{"name": "b", "samples": []}]}), "$word_c"},
        {"one_of", J({"one_of": [[{"name": "a", "samples": ["$word_d"]}, {"name": "b", "samples": []}]]}),
         "$word_d"},
        {"excluded", J({"required": [{"name": "a", "samples": ["$word_e"]}],
                        "excluded": [{"name": "b", "samples": []}]}), "$word_e"},
        {0},
    };
    expect_flaws_refused(t, flaws);
}

/* The barren vocabulary is one that the utterance can do without, so only a rejection stops the match. */
SUITE("INTENT-4/5.3/descriptor-must-yield", .needs = CORE, CASES(keyword_matchers))
{
    static const Flaw flaws[] = {
        {"empty sample", J({"required": [{"name": "a", "samples": ["$word_a"]}],
                            "optional": [{"name": "b", "samples": [""]}]}), "$word_a"},
        {"unparsable sample", J({"required": [{"name": "a", "samples": ["$word_b"]}],
                                 "excluded": [{"name": "b", "samples": ["$word ("]}]}), "$word_b"},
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
        {"reserved name", J({"intent_name": "converse", "required": [{"name": "a", "samples": ["$word_a"]}]}),
         NULL},
        {"nothing required", J({"optional": [{"name": "a", "samples": ["$word_b"]}]}), NULL},
        {"two roles", J({"required": [{"name": "a", "samples": ["$word_c"]}],
                         "excluded": [{"name": "a", "samples": ["$word"]}]}), NULL},
        {"no samples", J({"required": [{"name": "a", "samples": []}]}), NULL},
        {"no valid sample", J({"required": [{"name": "a", "samples": ["$word_e ("]}]}), NULL},
        {0},
    };
    expect_flaws_logged(t, REGISTER_KEYWORD, flaws);
}

/* No format is prescribed, so any will do in which a value follows its field's name: key=value, or JSON. */
SUITE("INTENT-4/5.3/structured-log", .needs = CORE, CASES(all_matchers))
{
    needs_spec_registrations(t);
    Scope *log = watch(t);
    announce(t, matcher(t)->topic, "$skill:$plain", NULL, NULL);
    const char *warning = logged_by(t, matcher(t)->module, "WARNING", NULL);
    const char *line = json_text_at(given(t, "the rejection is logged", log, warning)->data, "line");
    static const char *const fields[][2] = {
        {"skill_id", "$skill"}, {"intent_name", "$plain"}, {"lang", "en-US"}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        const char *pair = expand(t, text(t, "%s[\"']?\\s*[=:]\\s*[\"']?%s", fields[i][0], fields[i][1]));
        expect_text(t, text(t, "%s is a field", fields[i][0]),
                    g_regex_match_simple(pair, line, 0, 0) ? "a field" : "prose", "a field");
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
        {"unparsable", J({"required": [{"name": "a", "samples": ["$word_a (", "$word"]}]}), "$word_a ("},
        {"yields nothing", J({"required": [{"name": "a", "samples": ["(|)", "$word2"]}]}), "(|)"},
        {0},
    };
    expect_flaws_logged(t, REGISTER_KEYWORD, flaws);
}
