#include "support/value_sets.h"

/* An unlisted value fits no sample exactly, so a trained engine guesses. It may guess badly for one set of
 * invented words, or prefer another case's intent. A closed set refuses the value for every set. */
#define MOST_INTENTS 3

static const char *with_slot(Case *t, const char *shape, const char *value)
{
    let(t, "slot", value);
    return expand(t, shape);
}

static void register_with_new_words(Case *t, const char *shape, int number)
{
    const char *intent = text(t, "$skill:go_%d", number);
    let(t, "word_a", expand(t, text(t, "$word_a%d", number)));
    let(t, "word_b", expand(t, text(t, "$word_b%d", number)));
    register_template(t, intent, text(t, "{\"samples\": [\"%s\"]}", with_slot(t, shape, "{fruit}")));
    let_matcher_catch_up(t);
    if (number == 0)
        given_value(t, "a listed value fills the slot", given_slots(t, with_slot(t, shape, "apple"), intent),
                    J({"fruit": "apple"}));
}

void(expect_value_set_open)(Case *t, const char *shape, const char *match_label, const char *fill_label)
{
    register_entity(t, "$skill:fruit", J({"samples": ["apple", "quince"]}));
    let_matcher_catch_up(t);
    const char *filled = J({"fruit": "mango"});
    const json_t *slots = NULL;
    bool matched = false;
    for (int number = 0; number < MOST_INTENTS && !matches(t, slots, filled); number++) {
        register_with_new_words(t, shape, number);
        Turn *turn = matcher_turn(t, with_slot(t, shape, "mango"), NULL);
        const Frame *dispatch = first_frame(t, turn, "$skill:go_*");
        if (dispatch->missing)
            continue;
        matched = true;
        slots = slots_of_turn(t, turn, dispatch);
    }
    expect_that(t, match_label, matched, "missing");
    if (matched)
        expect_value(t, fill_label, slots, filled);
}
