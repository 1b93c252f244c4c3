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
    Heads heads = register_deciding_hint(t);
    register_entity(t, "$skill:head", NULL);
    register_entity(t, "$skill:head", J({"samples": []}));
    expect_text(t, "no samples: the valid entity stays", hint_state(t, heads.hint), DECIDES);
    register_entity(t, "$skill:head", J({"samples": ["", "$word ("]}));
    expect_text(t, "no valid entry: the valid entity stays", hint_state(t, heads.hint), DECIDES);
}

SUITE("INTENT-4/7.2/rejection-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"missing samples", "{}", NULL},
        {"no samples", J({"samples": []}), NULL},
        {"no valid entry", J({"samples": ["(|)"]}), NULL},
        {0},
    };
    expect_flaws_logged(t, REGISTER_ENTITY, flaws);
}

SUITE("INTENT-4/7.2/bad-entry-skipped", .needs = CORE, CASES(template_matchers))
{
    Heads heads = register_deciding_hint(t);
    register_head(t, heads.rival);
    given_text(t, "the hint can be taken back", hint_state(t, heads.hint), LOST);
    register_entity(t, "$skill:head", fill(t, J({"samples": ["$word (", "(|)", $1]}), heads.hint));
    expect_text(t, "the valid entry is indexed", hint_state(t, heads.hint), DECIDES);

    /* An engine that dropped the brackets, or expanded them leniently, would learn the hint from these. */
    register_entity(t, "$skill:head",
                    fill(t, J({"samples": ["$1 (", "$1 ()", "[$1]", "$word"]}), heads.hint));
    expect_text(t, "nothing is learnt from a bad entry", hint_state(t, heads.hint), LOST);
}

SUITE("INTENT-4/7.2/bad-entry-logged", .needs = CORE, CASES(template_matchers))
{
    static const Flaw flaws[] = {
        {"unparsable", J({"samples": ["$word_a (", "$word"]}), "$word_a ("},
        {"yields nothing", J({"samples": ["(|)", "$word2"]}), "(|)"},
        {0},
    };
    expect_flaws_logged(t, REGISTER_ENTITY, flaws);
}
