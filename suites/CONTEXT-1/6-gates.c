#include "CONTEXT-1/entries.h"

SUITE("CONTEXT-1/6/requires-gate", CASES(all_senders))
{
    const char *both =
        with_entries(t, J({"$skill:mood": {"value": null, "turns_remaining": 1}, "room": {"value": "hall"}}));
    register_gated(t, J({"requires_context": ["mood", {"key": "room", "scope": "shared"}]}), both);
    expect_open(t, "all entries open the gate, on their last turn too", both);
    expect_shut(t, "none leaves it shut", NULL);
    expect_shut(t, "the first alone leaves it shut", with_flag(t, "$skill:mood"));
    expect_shut(t, "the second alone leaves it shut", with_flag(t, "room"));

    register_phrase(t, "$skill:free", "$word3 $word4", J({"requires_context": [], "excludes_context": []}));
    await_matchable(t, "$word3 $word4", "$skill:free", NULL);
    expect_dispatch(t, "an empty list is no gate", "$word3 $word4", "$skill:free", NULL);
}

SUITE("CONTEXT-1/6.1/excludes-gate", CASES(all_senders))
{
    register_phrase(t, "$skill2:both", "$word3 $word4",
                    J({"requires_context": ["ready"], "excludes_context": ["done"]}));
    register_gated(t, J({"excludes_context": ["done", {"key": "busy", "scope": "shared"},
                                              {"key": "away", "scope": "private"}]}), NULL);
    given_dispatch(t, "$word $word2", "$skill:go", NULL);
    expect_shut(t, "the private entry shuts the gate", with_flag(t, "$skill:done"));
    expect_shut(t, "so does one declared in the long form", with_flag(t, "$skill:away"));
    expect_shut(t, "the shared entry shuts it, on its last turn too",
                with_entries(t, J({"busy": {"value": "yes", "turns_remaining": 1}})));
    expect_open(t, "entries of other scopes do not",
                with_entries(t, J({"done": {"value": null}, "$skill2:done": {"value": null},
                                   "$skill:busy": {"value": null}, "away": {"value": null}})));
    expect_open(t, "dead entries do not",
                with_entries(t, J({"$skill:done": {"value": null, "turns_remaining": 0},
                                   "busy": {"value": null, "expires_at": 1000000000}})));

    const char *ready = with_flag(t, "$skill2:ready");
    given_matchable(t, "$word3 $word4", "$skill2:both", ready);
    expect_no_dispatch(t, "it also shuts an intent whose requirement is met", "$word3 $word4",
                       "$skill2:both|$skill2.activate", merged(t, ready, with_flag(t, "$skill2:done")));
}
