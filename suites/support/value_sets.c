#include "support/value_sets.h"

/* An unlisted value fits no sample exactly, so a trained engine guesses. It may guess badly for one set of
 * invented words, or prefer another case's intent. A closed set refuses the value for every set. */
#define MOST_INTENTS 3

static const char *sentence(Case *t, SlotPlace place, int number, const char *slot)
{
    return place == SLOT_LAST ? text(t, "$word_a%d $word_b%d %s", number, number, slot)
                              : text(t, "$word_a%d %s $word_b%d", number, slot, number);
}

void(expect_value_set_open)(Case *t, SlotPlace place, const char *match_label, const char *fill_label)
{
    register_entity(t, "$skill:fruit", J({"samples": ["apple", "quince"]}));
    let_matcher_catch_up(t);
    const char *filled = J({"fruit": "mango"}), *dispatched = "missing";
    const json_t *slots = NULL;
    for (int number = 0; number < MOST_INTENTS && !matches(t, slots, filled); number++) {
        const char *intent = text(t, "$skill:go_%d", number);
        register_template(t, intent,
                          phrase_fields(t, REGISTER_TEMPLATE, intent, sentence(t, place, number, "{fruit}")));
        let_matcher_catch_up(t);
        if (number == 0)
            given_value(t, "a listed value fills the slot",
                        given_slots(t, sentence(t, place, 0, "apple"), intent), J({"fruit": "apple"}));
        Turn *turn = matcher_turn(t, sentence(t, place, number, "mango"), NULL);
        const Frame *dispatch = first_frame(t, turn, "$skill:go_*");
        if (dispatch->missing)
            continue;
        dispatched = "a dispatch";
        slots = json_at(first_frame(t, turn, MATCHED)->data, "slots") ?: dispatched_slots(t, dispatch);
    }
    expect_text(t, match_label, dispatched, "a dispatch");
    if (slots)
        expect_value(t, fill_label, slots, filled);
}
