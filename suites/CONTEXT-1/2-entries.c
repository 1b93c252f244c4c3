#include "CONTEXT-1/entries.h"

SUITE("CONTEXT-1/1.1/contexts-are-distinct", CASES(all_matchers))
{
    register_gated(t, J({"requires_context": [{"key": "mood", "scope": "shared"}]}), with_flag(t, "mood"));
    const char *context =
        fill(t, J({"mood": {"value": "calm"}, "intent_context": {"mood": {"value": "calm"}},
                   "session": {"pipeline": ["$1-high", "$1-medium", "$1-low"]}}),
             matcher(t)->pipeline_id);
    Turn *turn =
        say_with(t, J({"utterances": ["$word $word2"], "lang": "en-US", "slots": {"mood": "calm"}}), context);
    const Frame *end = finish_turn(t, turn);
    expect_none(t, "the envelope's context opens no gate", turn, "$skill:go|$skill.activate");
    expect_entries(t, "nor does it become intent context", end, J({"@not": {"mood": "@any"}}));

    turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with(t, given_call(t, "first.match"), "$skill2:go", J({"match_data": {"mood": "calm"}}));
    given(t, "the claim is dispatched", turn, "$skill2:go");
    expect_entries(t, "nor do a match's slots", finish_turn(t, turn), J("@empty"));
}

/* 1026 entries. Turns rank before the clock, so the two with turns go, not the one that expires. */
SUITE("CONTEXT-1/2/entry-cap", .needs = CORE)
{
    json_t *entries = copy(t, NULL);
    for (int i = 0; i < 1022; i++)
        json_object_set(entries, text(t, "k%d", i), parse(t, J({"value": null})));
    json_object_update(entries, parse(t, J({"nine": {"value": null, "turns_remaining": 9},
                                            "five": {"value": null, "turns_remaining": 5},
                                            "six": {"value": null, "turns_remaining": 6},
                                            "timed": {"value": null, "expires_at": 4102444800}})));
    const Frame *end = unmatched_turn(t, fill(t, J({"session": {"intent_context": $1}}), entries));
    const json_t *kept = json_at(session_in(end), "intent_context");
    given_value(t, "the context rides on", kept, J({"k0": "@object"}));
    expect_value(t, "at most 1024 entries stay", json_object_size(kept), J({"@between": [0, 1024]}));
    expect_value(t, "those closest to expiry go", kept,
                 J({"five": "@absent", "six": "@absent", "nine": "@object", "timed": "@object"}));
}

static const char *mood(Case *t, const char *decay)
{
    return nested(t, "intent_context.$skill:mood", merged(t, J({"value": null}), decay));
}

SUITE("CONTEXT-1/2/dead-entries-ignored", CASES(all_matchers))
{
    register_gated(t, J({"requires_context": ["mood"]}), mood(t, NULL));
    expect_open(t, "null limits are no limits", mood(t, J({"turns_remaining": null, "expires_at": null})));
    expect_open(t, "one turn and time to spare is live",
                mood(t, J({"turns_remaining": 1, "expires_at": 4102444800})));
    expect_shut(t, "no turns left is dead", mood(t, J({"turns_remaining": 0, "expires_at": 4102444800})));
    expect_shut(t, "expired is dead", mood(t, J({"turns_remaining": 3, "expires_at": 1000000000})));
    expect_shut(t, "fewer than no turns is dead", mood(t, J({"turns_remaining": -1})));
    expect_shut(t, "expired at the epoch is dead", mood(t, J({"expires_at": 0})));
}
