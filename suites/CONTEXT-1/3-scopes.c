#include "CONTEXT-1/entries.h"

SUITE("CONTEXT-1/3.1/private-lookup", CASES(all_matchers))
{
    /* One gate in each notation. */
    const char *own = J({"$skill:mood": {"value": null}, "$skill:room": {"value": null}});
    register_gated(t, J({"requires_context": ["mood", {"key": "room", "scope": "private"}]}),
                   with_entries(t, own));
    expect_open(t, "the skill's own entries open the gate", with_entries(t, own));
    expect_shut(t, "a shared entry does not stand in for the short form",
                with_entries(t, J({"mood": {"value": null}, "$skill:room": {"value": null}})));
    expect_shut(t, "nor for the long form",
                with_entries(t, J({"$skill:mood": {"value": null}, "room": {"value": null}})));
    expect_shut(t, "another skill's entries do not",
                with_entries(t, J({"$skill2:mood": {"value": null}, "$skill2:room": {"value": null}})));
}

SUITE("CONTEXT-1/3.1/shared-lookup", CASES(all_matchers))
{
    register_gated(t, J({"requires_context": [{"key": "mood", "scope": "shared"}]}), with_flag(t, "mood"));
    expect_open(t, "the bare key opens the gate", with_flag(t, "mood"));
    expect_shut(t, "the skill's own private entry does not", with_flag(t, "$skill:mood"));
    expect_shut(t, "another skill's does not", with_flag(t, "$skill2:mood"));
}

static size_t dispatches_of(Case *t, const char *intent, const char *phrase, const char *flag)
{
    Turn *turn = say_to_matcher(t, phrase, with_flag(t, flag));
    finish_turn(t, turn);
    return !await_frame(t, turn, intent)->missing;
}

/* Two intents share a phrase, and their gates let one through at a time. An engine that picks its best match
 * first, and gates it afterwards, gets one of the two, whichever way it breaks the tie. */
static void expect_each_reachable(Case *t, const char *gate, const char *phrase, const char *opens_a,
                                  const char *opens_b)
{
    const char *a = text(t, "$skill:%s_a", gate), *b = text(t, "$skill:%s_b", gate);
    register_phrase(t, a, phrase, fill(t, J({$1: ["a"]}), gate));
    register_phrase(t, b, phrase, fill(t, J({$1: ["b"]}), gate));
    let_matcher_catch_up(t);
    size_t reached = dispatches_of(t, a, phrase, opens_a);
    reached += dispatches_of(t, b, phrase, opens_b);
    expect_text(t, text(t, "%s chooses between two intents", gate), text(t, "%zu of 2", reached), "2 of 2");
}

SUITE("CONTEXT-1/3.2/shut-intent-hides-no-other", CASES(all_matchers))
{
    expect_each_reachable(t, "requires_context", "$word $word2", "$skill:a", "$skill:b");
    expect_each_reachable(t, "excludes_context", "$word3 $word4", "$skill:b", "$skill:a");
}
