#include "INTENT-4/rejections.h"

SUITE("INTENT-4/6.3/reserved-name-refused", .needs = CORE, CASES(template_matchers))
{
    expect_reserved_names_refused(t);
}

SUITE("INTENT-4/6.3/needs-samples", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"missing", "{}", NULL},
        {"empty", J({"samples": []}), NULL},
        {"empty, with a gate", J({"samples": [], "requires_context": ["$plain_gate"]}), NULL},
        {0},
    };
    expect_flaws_displace_nothing(t, flaws);
}

SUITE("INTENT-4/6.3/needs-a-valid-template", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {{"none valid", J({"samples": ["$word_a (", "(|)", ""]}), NULL}, {0}};
    expect_flaws_displace_nothing(t, flaws);
    expect_no_dispatch(t, "it is not taken literally", "$word_a (", "$skill_0:*", top_tier(t));
}

SUITE("INTENT-4/6.3/undeclared-required-slot-refused", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word {what}"], "required_slots": ["nowhere"]}));
    register_template(t, "$skill2:go",
                      J({"samples": ["$word2 $word3", "$word4 ( {what}"], "required_slots": ["what"]}));
    let_matcher_catch_up(t);
    expect_no_report(t, "declared nowhere: not indexed", "$word $word5", "$skill:go", NULL);
    expect_no_report(t, "declared by a bad template: not indexed", "$word2 $word3", "$skill2:go", NULL);
    expect_no_dispatch(t, "it is never dispatched", "$word $word5", "$skill:go", NULL);

    /* An engine that indexed it could never fill the slot either, but would lose the intent that it had. */
    static const Flaw flaws[] = {
        {"declared nowhere", J({"samples": ["$word_a"], "required_slots": ["nowhere"]}), NULL}, {0}};
    expect_flaws_displace_nothing(t, flaws);
}

SUITE("INTENT-4/6.3/bad-template-skipped", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:unparsable", J({"samples": ["$word $word2", "$word3 (", "$word4 $word5"]}));
    register_template(t, "$skill:barren", J({"samples": ["(|)", "$word6 $word7"]}));
    register_template(t, "$skill:assorted", J({"samples": [
        "$word_a ()", "$word_b {x} {y}", "$word_c {x} $word_d {x}", "$word_e <nowhere>", "$word_f {2nd}",
        "$word8 $word9"]}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the template before it is indexed", "$word $word2", "$skill:unparsable", NULL);
    expect_dispatch(t, "the template after it is indexed", "$word4 $word5", "$skill:unparsable", NULL);
    expect_dispatch(t, "one that yields nothing does no harm", "$word6 $word7", "$skill:barren", NULL);
    expect_dispatch(t, "nor do the other malformed forms", "$word8 $word9", "$skill:assorted", NULL);
    expect_no_dispatch(t, "it is not taken literally", "$word3 (", "$skill:unparsable", top_tier(t));
}

SUITE("INTENT-4/6.3/bad-template-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"unparsable", J({"samples": ["$word_a (", "$word $word2"]}), "$word_a ("},
        {"yields nothing", J({"samples": ["(|)", "$word3 $word4"]}), "(|)"},
        {0},
    };
    expect_flaws_logged(t, REGISTER_TEMPLATE, flaws);
}

SUITE("INTENT-4/6.3/rejection-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"reserved name", J({"intent_name": "converse", "samples": ["$word_a"]}), NULL},
        {"no samples", J({"samples": []}), NULL},
        {"no valid template", J({"samples": ["$word_c ("]}), NULL},
        {"undeclared required slot", J({"samples": ["$word_d"], "required_slots": ["nowhere"]}), NULL},
        {0},
    };
    expect_flaws_logged(t, REGISTER_TEMPLATE, flaws);
}

SUITE("INTENT-4/6.3/unknown-fields-ignored", .needs = CORE, CASES(template_matchers))
{
    needs_spec_registrations(t);
    register_phrase(t, "$skill:go", "$word $word2", J({"$word3": {"depth": [1, null]}}));
    let_matcher_catch_up(t);
    expect_dispatch(t, "the intent is indexed", "$word $word2", "$skill:go", NULL);
}
