#include "INTENT-4/hints.h"

#define SHORT_HEAD "$word_a"
#define LONG_HEAD "$word_a $word_and $word_b"

static bool head_is(Case *t, const char *words)
{
    let_matcher_catch_up(t);
    const json_t *slots = given_slots(t, "$word_pick " LONG_HEAD " $word_and $word_c", "$skill:pick");
    return matches(t, slots, text(t, "{\"head\": \"%s\"}", words));
}

void register_hinted_intent(Case *t)
{
    register_template(t, "$skill:pick", J({"samples": ["$word_pick {head} $word_and {tail}"]}));
}

void register_telling_hint(Case *t)
{
    register_hinted_intent(t);
    bool prefers_short = head_is(t, SHORT_HEAD);
    let(t, "hint", expand(t, prefers_short ? LONG_HEAD : SHORT_HEAD));
    let(t, "rival", expand(t, prefers_short ? SHORT_HEAD : LONG_HEAD));
    register_entity(t, "$skill:head", J({"samples": ["$hint"]}));
    if (!head_is(t, "$hint"))
        absent(t, "entity hints do not change what this engine extracts");
}

void expect_hint(Case *t, const char *label, bool in_force)
{
    expect_that(t, label, head_is(t, "$hint") == in_force,
                in_force ? "the hint is lost" : "the hint still decides");
}

void expect_values_replaced(Case *t, const char *label)
{
    register_entity(t, "$skill:head", J({"samples": ["$hint", "$rival"]}));
    let(t, "loser", expand(t, head_is(t, "$hint") ? "$rival" : "$hint"));
    register_entity(t, "$skill:head", J({"samples": ["$loser"]}));
    expect_that(t, label, head_is(t, "$loser"), "the hint still decides");
}

void given_hint_gone(Case *t)
{
    given_that(t, "the hint can be taken back", !head_is(t, "$hint"), "the hint still decides");
}
