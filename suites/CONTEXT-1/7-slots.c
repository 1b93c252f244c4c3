#include "CONTEXT-1/entries.h"

/* A legacy engine puts a prefix before the slot's name. */
static const json_t *person_in(Case *t, const Frame *dispatch)
{
    json_t *slots = (json_t *)dispatched_slots(t, dispatch), *value;
    const char *name, *slot = expand(t, "$plain_slot");
    if (json_object_get(slots, slot))
        return json_object_get(slots, slot);
    json_object_foreach (slots, name, value) {
        if (g_str_has_suffix(name, slot)) {
            via_legacy(t);
            return value;
        }
    }
    return NULL;
}

static const json_t *person_for(Case *t, const char *utterance, const char *entries)
{
    return person_in(t, given_dispatch(t, utterance, "$skill:go", with_entries(t, entries)));
}

static void given_context_fills(Case *t)
{
    given_value(t, "a live value fills the slot",
                person_for(t, "$word $word2", J({"$plain_slot": {"value": "$word_live"}})), J("$word_live"));
}

static void expect_group_member_filled(Case *t)
{
    register_keyword(
        t, "$skill:grouped",
        J({"required": [{"name": "verb", "samples": ["$word4 $word5"]}], "optional": [], "excluded": [],
           "one_of": [[{"name": "other", "samples": ["$word6"]}, {"name": "$plain_member", "samples": ["$word7"]}]]}));
    given_matchable(t, "$word4 $word5 $word7", "$skill:grouped", NULL);
    const Frame *dispatch =
        expect_dispatch(t, "a value stands in for a member of a group", "$word4 $word5", "$skill:grouped",
                        with_entries(t, J({"$plain_member": {"value": "$word_shared"}})));
    expect_value(t, "the member has that value",
                 slot_in_some_form(t, dispatched_slots(t, dispatch), "$plain_member"), J("$word_shared"));
}

/* The intent declares no gate. */
SUITE("CONTEXT-1/7/context-fills-slot", CASES(all_matchers))
{
    register_with_person(t, true);
    static const struct {
        const char *name, *entries, *value;
    } scopes[] = {
        {"shared", J({"$plain_slot": {"value": "$word_shared"}}), J("$word_shared")},
        {"private", J({"$skill:$plain_slot": {"value": "$word_private"}}), J("$word_private")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        const char *name = scopes[i].name;
        const Frame *dispatch =
            expect_dispatch(t, text(t, "the intent matches with a %s value", name), "$word $word2",
                            "$skill:go", with_entries(t, scopes[i].entries));
        expect_value(t, text(t, "the %s value is the slot's", name), person_in(t, dispatch), scopes[i].value);
        expect_value(t, text(t, "the %s value is under the slot's bare name", name),
                     dispatched_slots(t, dispatch), J({"$plain_slot": "@any"}));
    }
    if (!matcher_takes_templates(t)) {
        expect_group_member_filled(t);
        return;
    }

    /* A pronoun stands in the slot's place, and the slot's blacklist leaves it unresolved. */
    register_template(t, "$skill:ask", J({"samples": ["$word4 {$plain_slot} $word5"],
                                          "slot_blacklist": {"$plain_slot": ["$word_he"]}}));
    given_matchable(t, "$word4 $word_ann $word5", "$skill:ask", NULL);
    const Frame *dispatch = given_dispatch(t, "$word4 $word_he $word5", "$skill:ask",
                                           with_entries(t, J({"$plain_slot": {"value": "$word_shared"}})));
    expect_value(t, "it takes the place of an excluded word", person_in(t, dispatch), J("$word_shared"));
}

SUITE("CONTEXT-1/7/private-before-shared", CASES(all_senders))
{
    register_with_person(t, true);
    expect_value(
        t, "the skill's own value wins",
        person_for(
            t, "$word $word2",
            J({"$plain_slot": {"value": "$word_shared"}, "$skill:$plain_slot": {"value": "$word_own"}})),
        J("$word_own"));
    expect_value(
        t, "another skill's does not",
        person_for(
            t, "$word $word2",
            J({"$skill2:$plain_slot": {"value": "$word_other"}, "$plain_slot": {"value": "$word_shared"}})),
        J("$word_shared"));
    expect_value(t, "nor does the skill's own, once dead",
                 person_for(t, "$word $word2",
                            J({"$skill:$plain_slot": {"value": "$word_own", "expires_at": 1000000000},
                               "$plain_slot": {"value": "$word_shared"}})),
                 J("$word_shared"));
}

SUITE("CONTEXT-1/7/flag-fills-nothing", CASES(all_matchers))
{
    register_with_person(t, false);
    given_context_fills(t);
    const json_t *person = person_for(
        t, "$word $word2", J({"$plain_slot": {"value": null}, "$skill:$plain_slot": {"value": null}}));
    expect_value(t, "the slot stays unfilled", person, J("@absent"));
    person = person_for(t, "$word $word2", J({"$skill2:$plain_slot": {"value": "$word_other"},
                                              "$plain_slot": {"value": "$word_dead", "turns_remaining": 0}}));
    expect_value(t, "nor does another skill's value fill it, or a dead one", person, J("@absent"));
}

SUITE("CONTEXT-1/7/utterance-wins", CASES(all_matchers))
{
    register_with_person(t, true);
    given_context_fills(t);
    expect_value(
        t, "what was said replaces the context's value",
        person_for(
            t, "$word $word_ann $word3",
            J({"$plain_slot": {"value": "$word_shared"}, "$skill:$plain_slot": {"value": "$word_own"}})),
        J("$word_ann"));
    expect_value(t, "and a shared value that stands alone",
                 person_for(t, "$word $word_ann $word3", J({"$plain_slot": {"value": "$word_shared"}})),
                 J("$word_ann"));
}
