#include "INTENT-4/languages.h"
#include "INTENT-4/manifest.h"
#include "support/carrier.h"

/* Adapt writes a disable into the default session, so these keep off the stack that other specs share. */

SUITE("INTENT-4/8.5/manifest-tracks-enabled", .profile = &with_german)
{
    register_four_ways(t);
    register_any(t, REGISTER_KEYWORD, "$skill:go_on", "de-DE", NULL);
    announce(t, DISABLE_INTENT, "$skill:go", GERMAN, NULL);
    expect_entries(t, "both methods of one language are disabled",
                   "go en-us keyword default, go en-us template default, go de-de keyword default off, "
                   "go de-de template default off, go_on de-de keyword default");
    announce(t, DISABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    expect_entries(
        t, "with no lang, every language is disabled",
        "go en-us keyword default off, go en-us template default off, go de-de keyword default off, "
        "go de-de template default off, go_on de-de keyword default");
    expect_match(t, "the definitions are kept",
                 query_manifest(t, DESCRIBE, J({"skill_id": "$skill", "intent_name": "go", "lang": "de-DE"})),
                 J({"data": {"definitions": {"@unordered": [{"definition": {"required": "@array"}},
                                                            {"definition": {"samples": "@array"}}]}}}));
    announce(t, ENABLE_INTENT, "$skill:go", GERMAN, NULL);
    expect_entries(t, "both methods of one language are enabled",
                   "go en-us keyword default off, go en-us template default off, go de-de keyword default, "
                   "go de-de template default, go_on de-de keyword default");
    announce(t, ENABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    expect_entries(t, "with no lang, every language is enabled",
                   "go en-us keyword default, go en-us template default, go de-de keyword default, "
                   "go de-de template default, go_on de-de keyword default");
}

static void disable_in_two_languages(Case *t)
{
    static const Phrase phrases[] = {
        {"$skill:go", "$word $word2", NULL},
        {"$skill:go", "$word3 $word4", GERMAN},
        {"$skill:go_on", "$word5 $word6", NULL},
    };
    const char *local_german = merged(t, LOCAL_SESSION, GERMAN);
    given_phrases(t, phrases);

    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "it is disabled in the default session", "$word $word2", "$skill:go",
                       LOCAL_SESSION);
    expect_no_dispatch(t, "it is disabled in a session that inherits it", "$word $word2", "$skill:go", NULL);
    expect_dispatch(t, "the skill's other intent is not", "$word5 $word6", "$skill:go_on", NULL);
    let_stack_react(t); /* core hears its own update of the default session, which would undo the next */
    expect_dispatch(t, "the other language still matches", "$word3 $word4", "$skill:go", local_german);

    announce(t, DISABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "with no lang, every language is disabled", "$word3 $word4", "$skill:go",
                       local_german);

    announce(t, ENABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "one enable undoes both", "$word $word2", "$skill:go", LOCAL_SESSION);
    expect_dispatch(t, "with no lang, every language is enabled", "$word3 $word4", "$skill:go", local_german);
}

static void disable_in_one_language(Case *t)
{
    static const Phrase phrases[] = {{"$skill:go", "$word $word2", NULL},
                                     {"$skill:go_on", "$word5 $word6", NULL}};
    given_phrases(t, phrases);

    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "it is disabled in the default session", "$word $word2", "$skill:go",
                       LOCAL_SESSION);
    expect_no_dispatch(t, "it is disabled in a session that inherits it", "$word $word2", "$skill:go", NULL);
    expect_dispatch(t, "the skill's other intent is not", "$word5 $word6", "$skill:go_on", NULL);

    announce(t, DISABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    let_matcher_catch_up(t);
    announce(t, ENABLE_INTENT, "$skill:go", EVERY_LANGUAGE, NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "one enable undoes both", "$word $word2", "$skill:go", LOCAL_SESSION);
}

/* A default registration is the one that every session inherits, so disabling it disables it for all. */
SUITE("INTENT-4/8.5/matcher-honours-disable", .profile = &with_german, .alone = true,
      CASES(matchers_by_languages))
{
    use_fresh_default_session(t);
    if (in_two_languages(t))
        disable_in_two_languages(t);
    else
        disable_in_one_language(t);
}

SUITE("INTENT-4/8.5/manifest-ignores-repeats", .profile = &with_german)
{
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    announce(t, ENABLE_INTENT, "$skill:never", NULL, NULL);
    expect_entries(t, "an unknown intent gains no entry", "");
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    expect_entries(t, "an earlier disable is not remembered", "go en-us keyword default");
    announce(t, ENABLE_INTENT, "$skill:go", NULL, NULL);
    expect_entries(t, "enabling it again changes nothing", "go en-us keyword default");
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    expect_entries(t, "two disables do not toggle", "go en-us keyword default off");
    announce(t, ENABLE_INTENT, "$skill:go", NULL, NULL);
    expect_entries(t, "nor do they add up", "go en-us keyword default");
}

SUITE("INTENT-4/8.5/matcher-ignores-unknown", .alone = true, .profile = &with_german, CASES(all_matchers))
{
    register_phrase(t, "$skill:gone", "$word $word2", NULL);
    given_matchable(t, "$word $word2", "$skill:gone", NULL);
    announce(t, DISABLE_INTENT, "$skill:gone", NULL, NULL);
    announce(t, DISABLE_INTENT, "$skill:later", NULL, NULL);
    announce(t, DISABLE_INTENT, "$skill:later", NULL, "$session");
    let_matcher_catch_up(t);
    announce(t, DEREGISTER_INTENT, "$skill:gone", NULL, NULL);
    register_phrase(t, "$skill:later", "$word3 $word4", NULL);
    let_matcher_catch_up(t);
    announce(t, ENABLE_INTENT, "$skill:gone", NULL, NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "an enable does not revive what was deregistered", "$word $word2", "$skill:gone",
                       NULL);
    expect_dispatch(t, "a disable before the registration is forgotten", "$word3 $word4", "$skill:later",
                    NULL);
}

SUITE("INTENT-4/8.5/restart-forgets-disabled", .needs = CORE, .alone = true, .seconds = 3)
{
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    given_entries(t, "go en-us keyword default");
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    given_entries(t, "go en-us keyword default off");
    kill_service(t, CORE);
    start_service(t, CORE, NULL);
    await_ready(t);
    expect_entries(t, "the manifest starts empty", "");
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    expect_entries(t, "the intent comes back enabled", "go en-us keyword default");
}
