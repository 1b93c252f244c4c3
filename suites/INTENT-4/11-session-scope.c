#include "INTENT-4/manifest.h"

SUITE("INTENT-4/11.1/keyed-by-context-session", .needs = CORE)
{
    const char *claim_to_another = J({"samples": ["$word $word2"], "session_id": "$session2"});
    announce(t, REGISTER_TEMPLATE, "$skill:named", claim_to_another, "$session");
    announce(t, REGISTER_TEMPLATE, "$skill:local", claim_to_another, NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:named", "en-US", "$session");
    expect_entries(
        t, "the payload's session_id counts for nothing",
        "named en-us template $session, named en-us keyword $session, local en-us template default");
}

SUITE("INTENT-4/11.1/no-session-is-default", .profile = &with_german)
{
    register_any(t, REGISTER_KEYWORD, "$skill:no_session", "en-US", NULL);
    emit(t, REGISTER_KEYWORD, J({"skill_id": "$skill", "intent_name": "no_id", "lang": "en-US",
                                 "required": [{"name": "a", "samples": ["$word"]}]}),
         J({"skill_id": "$skill", "session": {"session_id": "@absent", "lang": "en-US"}}));
    expect_entries(t, "both are in the default scope",
                   "no_session en-us keyword default, no_id en-us keyword default");
}

SUITE("INTENT-4/11.2/default-is-inherited", .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    announce(t, matcher(t)->topic, "$skill:own",
             phrase_fields(t, matcher(t)->topic, "$skill:own", "$word3 $word4"), "$session");
    let_matcher_catch_up(t);
    expect_dispatch(t, "in a session with intents of its own", "$word $word2", "$skill:go", NULL);
    expect_dispatch(t, "in a session with none", "$word $word2", "$skill:go", J({"session_id": "$session2"}));
    expect_no_dispatch(t, "blacklisted_skills narrows the pool", "$word $word2", "$skill:go",
                       J({"blacklisted_skills": ["$skill"]}));
    expect_no_dispatch(t, "blacklisted_intents narrows the pool", "$word $word2", "$skill:go",
                       J({"blacklisted_intents": ["$skill:go"]}));
    expect_dispatch(
        t, "they take out nothing else", "$word $word2", "$skill:go",
        J({"blacklisted_skills": ["$skill2"], "blacklisted_intents": ["$skill:own", "$skill2:go"]}));
}

SUITE("INTENT-4/11.2/both-scopes-are-kept", .needs = CORE)
{
    const char *both = "go en-us template default, go en-us template $session";
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", "$session");
    expect_entries(t, "both are in the index", both);
    expect_filtered(t, "both are in the session's pool", J({"skill_id": "$skill", "session_id": "$session"}),
                    both);
}

static void register_in_three_scopes(Case *t)
{
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", "$session");
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", "$session2");
    given_entries(t, "go en-us keyword default, go en-us keyword $session, go en-us keyword $session2");
}

/* In this suite and the next, each payload names the scope that must be left alone. */
SUITE("INTENT-4/11.3/deregistration-is-scoped", .profile = &with_padatious)
{
    register_in_three_scopes(t);
    announce(t, DEREGISTER_INTENT, "$skill:go", J({"session_id": "$session2"}), "$session");
    expect_entries(t, "a session removes only its own",
                   "go en-us keyword default, go en-us keyword $session2");
    announce(t, DEREGISTER_INTENT, "$skill:go", J({"session_id": "$session2", "lang": "@absent"}), NULL);
    expect_entries(t, "so does the default session", "go en-us keyword $session2");

    register_any(t, REGISTER_KEYWORD, "$skill:go", "de-DE", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "fr-FR", "$session2");
    given_entries(t, "go de-de keyword default, go en-us keyword $session2, go fr-fr template $session2");
    announce(t, DEREGISTER_INTENT, "$skill:go", EVERY_LANGUAGE, "$session2");
    expect_entries(t, "with no lang, a session removes all of its own", "go de-de keyword default");
}

SUITE("INTENT-4/11.3/disable-is-scoped", .profile = &with_german)
{
    register_in_three_scopes(t);
    announce(t, DISABLE_INTENT, "$skill:go", J({"session_id": "$session2"}), "$session");
    expect_entries(t, "a session disables only its own",
                   "go en-us keyword default, go en-us keyword $session off, go en-us keyword $session2");
    announce(t, DISABLE_INTENT, "$skill:go", J({"session_id": "$session2"}), NULL);
    expect_entries(t, "so does the default session",
                   "go en-us keyword default off, go en-us keyword $session off, go en-us keyword $session2");
    announce(t, ENABLE_INTENT, "$skill:go", J({"session_id": "$session"}), NULL);
    expect_entries(t, "an enable is scoped too",
                   "go en-us keyword default, go en-us keyword $session off, go en-us keyword $session2");
    announce(t, DISABLE_INTENT, "$skill:go", EVERY_LANGUAGE, "$session2");
    expect_entries(t, "so is a disable with no lang",
                   "go en-us keyword default, go en-us keyword $session off, go en-us keyword $session2 off");
    announce(t, ENABLE_INTENT, "$skill:go", EVERY_LANGUAGE, "$session");
    expect_entries(t, "a session enables only its own",
                   "go en-us keyword default, go en-us keyword $session, go en-us keyword $session2 off");
}

/* It binds an engine that knows only the default pool too: that pool is not a satellite's to change. */
SUITE("INTENT-4/11.3/matcher-keeps-default-pool", .alone = true, .profile = &with_german, CASES(all_matchers))
{
    static const Phrase phrases[] = {
        {"$skill:go", "$word $word2", NULL},
        {"$skill2:go", "$word3 $word4", NULL},
        {"$skill3:go", "$word5 $word6", NULL},
    };
    given_phrases(t, phrases);
    /* In padatious a removal can be lost if it meets the end of a sentinel's training pass. */
    let_stack_react(t);
    announce(t, DEREGISTER_INTENT, "$skill:go", NULL, "$session_far");
    let_matcher_catch_up(t);
    let_stack_react(t);
    announce(t, DEREGISTER_SKILL, "$skill2", NULL, "$session_far");
    announce(t, DISABLE_INTENT, "$skill3:go", NULL, "$session_far");
    let_matcher_catch_up(t);
    expect_dispatch(t, "after a satellite deregisters the intent", "$word $word2", "$skill:go", NULL);
    expect_dispatch(t, "after a satellite deregisters the skill", "$word3 $word4", "$skill2:go", NULL);
    expect_dispatch(t, "after a satellite disables the intent", "$word5 $word6", "$skill3:go", NULL);
}

static void register_for_session(Case *t, const char *intent, const char *phrase)
{
    announce(t, matcher(t)->topic, intent, phrase_fields(t, matcher(t)->topic, intent, phrase), "$session");
    let_matcher_catch_up(t);
}

/* Whether or not the engine supports sessions, the intent is in no other session's pool. */
SUITE("INTENT-4/11.4/session-intent-stays-private", .needs = CORE, CASES(all_matchers))
{
    register_for_session(t, "$skill:own", "$word $word2");
    expect_no_dispatch(t, "another session does not match it", "$word $word2", "$skill:own",
                       J({"session_id": "$session2"}));
}

SUITE("INTENT-4/11.4/whole-pool-is-matched", .needs = CORE, CASES(all_matchers))
{
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    register_for_session(t, "$skill:own", "$word3 $word4");
    if (!engine_reports(t, "$word3 $word4", "$skill:own", NULL))
        absent(t, "this engine matches the default pool only");
    register_for_session(t, "$skill:go", "$word5 $word6");
    const char *tiers = without_guesses(t);
    expect_dispatch(t, "the session's own intent", "$word3 $word4", "$skill:own", tiers);
    expect_dispatch(t, "the session's entry of a shared name", "$word5 $word6", "$skill:go", tiers);
    expect_dispatch(t, "the default entry of that name", "$word $word2", "$skill:go", tiers);
}

SUITE("INTENT-4/11.5/dispatch-returns-to-source", .needs = CORE)
{
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", "$session");
    Turn *turn =
        say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                 J({"source": "$peer", "destination": "$peer2", "session": {"pipeline": ["first"]}}));
    claim(t, given_call(t, "first.match"), "$skill:go");
    expect_match(t, "it is addressed to the utterance's source",
                 given(t, "the claim is dispatched", turn, "$skill:go"),
                 J({"context": {"destination": {"@either": ["$peer", ["$peer"]]},
                                "session": {"session_id": "$session"}}}));
    finish_turn(t, turn);
}
