#include "INTENT-4/hints.h"
#include "INTENT-4/manifest.h"
#include "support/carrier.h"

SUITE("INTENT-4/8.1/manifest-replaces", .needs = CORE)
{
    register_four_ways(t);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", "$session");
    register_template(t, "$skill:go", J({"samples": ["$word"]}));
    expect_entries(t, "no entry is added or lost",
                   "go en-us keyword default, go en-us template default, go de-de keyword default, "
                   "go de-de template default, go en-us template $session");
    const json_t *definitions = json_at(
        query_manifest(t, DESCRIBE, J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US"}))->data,
        "definitions");
    expect_value(t, "only that key's definition is new", definitions, J({"@unordered": [
        {"method": "template", "session_id": "default", "definition": {"samples": ["$word"]}},
        {"method": "template", "session_id": "$session",
         "definition": {"samples": ["$word_any $word_other"]}},
        {"method": "keyword", "definition": {"samples": "@absent"}}]}));

    register_template(t, "$skill:go", J({"lang": "de-DE", "samples": ["$word2"], "blacklist": ["$word3"]}));
    let_stack_finish(t);
    register_template(t, "$skill:go", J({"lang": "de-DE", "samples": ["$word4"]}));
    let_stack_finish(t);
    const char *german =
        J({"skill_id": "$skill", "intent_name": "go", "lang": "de-DE", "method": "template"});
    expect_match(
        t, "no field of the old definition is left", query_manifest(t, DESCRIBE, german),
        J({"data": {"definitions": [{"definition": {"samples": ["$word4"], "blacklist": "@absent"}}]}}));
    expect_match(t, "the other language keeps its definition",
                 query_manifest(t, DESCRIBE, merged(t, german, J({"lang": "en-US"}))),
                 J({"data": {"definitions": {"@has": {"definition": {"samples": ["$word"]}}}}}));
}

/* The new definition drops the old one's suppression and gate too, which an engine may store apart. */
SUITE("INTENT-4/8.1/matcher-replaces", .needs = CORE, CASES(all_matchers))
{
    const char *suppression = matcher_takes_templates(t)
                                  ? J({"blacklist": ["$word3"]})
                                  : J({"excluded": [{"name": "x", "samples": ["$word3"]}]});
    register_phrase(t, "$skill:go", "$word $word2", suppression);
    register_phrase(t, "$skill:gated", "$word5 $word6", J({"excludes_context": ["done"]}));
    given_matchable(t, "$word5 $word6", "$skill:gated", TOP_TIER);
    given_matchable(t, "$word $word2", "$skill:go", TOP_TIER);
    register_phrase(t, "$skill:go", "$word3 $word4", NULL);
    register_phrase(t, "$skill:gated", "$word5 $word6", NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the new words match, free of the old suppression", "$word3 $word4", "$skill:go",
                    NULL);
    expect_dispatch(t, "the old gate is gone", "$word5 $word6", "$skill:gated",
                    J({"intent_context": {"$skill:done": {"value": null}}}));
    expect_no_dispatch(t, "the old words do not", "$word $word2", "$skill:go", TOP_TIER);
}

SUITE("INTENT-4/8.1/manifest-keeps-disabled", .profile = &with_padatious)
{
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    given_entries(t, "go en-us keyword default");
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    given_entries(t, "go en-us keyword default off");
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    expect_entries(t, "a replacement stays disabled", "go en-us keyword default off");

    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    given_entries(t, "go en-us keyword default off");
    announce(t, DEREGISTER_INTENT, "$skill:go", NULL, NULL);
    given_entries(t, "");
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    expect_entries(t, "deregistering resets it", "go en-us keyword default");
}

/* In the default session, since an engine may honour a disable only where it was sent. */
SUITE("INTENT-4/8.1/matcher-keeps-disabled", .profile = &with_german, .alone = true, CASES(all_matchers))
{
    use_fresh_default_session(t);
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    given_matchable(t, "$word $word2", "$skill:go", NULL);
    given_dispatch(t, "$word $word2", "$skill:go", LOCAL_SESSION);
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    let_matcher_catch_up(t);
    Turn *turn = matcher_turn(t, "$word $word2", LOCAL_SESSION);
    given_that(t, "the intent is disabled", first_frame(t, turn, "$skill:go")->missing, "a dispatch");
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    let_matcher_catch_up(t);
    expect_no_dispatch(t, "a replacement stays disabled", "$word $word2", "$skill:go", LOCAL_SESSION);

    announce(t, DEREGISTER_INTENT, "$skill:go", NULL, NULL);
    let_matcher_catch_up(t);
    register_phrase(t, "$skill:go", "$word $word2", NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "deregistering resets it", "$word $word2", "$skill:go", LOCAL_SESSION);
}

SUITE("INTENT-4/8.1/entity-replaces", .profile = &with_german, CASES(template_matchers))
{
    register_telling_hint(t);
    register_entity(t, "$skill:head", J({"lang": "de-DE", "samples": ["$rival"]}));
    register_entity(t, "$skill2:head", J({"samples": ["$rival"]}));
    expect_hint(t, "another language's or skill's entity leaves it", true);
    expect_values_replaced(t, "the old values are gone");
}
