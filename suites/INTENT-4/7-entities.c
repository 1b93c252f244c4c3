#include "INTENT-4/hints.h"
#include "INTENT-4/producer.h"
#include "INTENT-4/rejections.h"

SUITE("INTENT-4/7/skill-sends-entity-payload", .needs = CORE | SKILLS)
{
    expect_each(
        t, "the entity's values are sent", make_producer(t), REGISTER_ENTITY,
        J({"data": {"entity_name": "genre", "samples": {"@unordered": ["$word_jazz", "$word_folk"]}}}));
}

SUITE("INTENT-4/7/entity-is-optional", .needs = CORE, CASES(template_matchers))
{
    register_template(t, "$skill:go", J({"samples": ["$word {genre}"]}));
    let_matcher_catch_up(t);
    if (!expect_dispatch(t, "the intent matches with no entity", "$word $word2", "$skill:go", NULL)->missing)
        expect_value(t, "its slot is filled", given_slots(t, "$word $word2", "$skill:go"),
                     J({"genre": "$word2"}));
}

/* Had it been indexed, it would have replaced the valid one. */
SUITE("INTENT-4/7.2/malformed-entity-refused", .needs = CORE, CASES(template_matchers))
{
    register_telling_hint(t);
    register_entity(t, "$skill:head", NULL);
    register_entity(t, "$skill:head", J({"samples": []}));
    expect_hint(t, "no samples: the valid entity stays", true);
    register_entity(t, "$skill:head", J({"samples": ["", "$word ("]}));
    expect_hint(t, "no valid entry: the valid entity stays", true);
}

SUITE("INTENT-4/7.2/rejection-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"missing samples", .fields = "{}"},
        {"no samples", .fields = J({"samples": []})},
        {"no valid entry", .fields = J({"samples": ["(|)"]})},
        {0},
    };
    expect_flaws_logged(t, REGISTER_ENTITY, flaws);
}

SUITE("INTENT-4/7.2/bad-entry-skipped", .needs = CORE, CASES(template_matchers))
{
    register_telling_hint(t);
    register_entity(t, "$skill:head", J({"samples": ["$rival"]}));
    given_hint_gone(t);
    register_entity(t, "$skill:head", J({"samples": ["$word (", "(|)", "$hint"]}));
    expect_hint(t, "the valid entry is indexed", true);
}

SUITE("INTENT-4/7.2/bad-entry-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"unparsable", J({"samples": ["$word_flawed (", "$word"]}), "$word_flawed ("},
        {"yields nothing", J({"samples": ["(|)", "$word2"]}), "(|)"},
        {0},
    };
    expect_flaws_logged(t, REGISTER_ENTITY, flaws);
}
