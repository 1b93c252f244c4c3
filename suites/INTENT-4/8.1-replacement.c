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
    const char *english = J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US"});
    expect_match(t, "only that key's definition is new", query_manifest(t, DESCRIBE, english), J({
        "data": {"definitions": {"@unordered": [
            {"method": "template", "session_id": "default", "definition": {"samples": ["$word"]}},
            {"method": "template", "session_id": "$session", "definition": {"samples": ["$word_any $word_other"]}},
            {"method": "keyword", "definition": {"samples": "@absent"}}]}}}));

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
    given_matchable(t, "$word5 $word6", "$skill:gated", top_tier(t));
    given_matchable(t, "$word $word2", "$skill:go", top_tier(t));
    register_phrase(t, "$skill:go", "$word3 $word4", NULL);
    register_phrase(t, "$skill:gated", "$word5 $word6", NULL);
    let_matcher_catch_up(t);
    expect_dispatch(t, "the new words match, free of the old suppression", "$word3 $word4", "$skill:go",
                    NULL);
    expect_dispatch(t, "the old gate is gone", "$word5 $word6", "$skill:gated",
                    J({"intent_context": {"$skill:done": {"value": null}}}));
    expect_no_dispatch(t, "the old words do not", "$word $word2", "$skill:go", top_tier(t));
    if (!matcher_takes_templates(t))
        return;

    const char *slotted = J({"samples": ["$word7 {who} $word8"]});
    register_template(t, "$skill:ask", merged(t, slotted, J({"slot_blacklist": {"who": ["$word_he"]}})));
    given_matchable(t, "$word7 $word_ann $word8", "$skill:ask", top_tier(t));
    register_template(t, "$skill:ask", slotted);
    let_matcher_catch_up(t);
    expect_value(t, "the old slot blacklist is gone", given_slots(t, "$word7 $word_he $word8", "$skill:ask"),
                 J({"who": "$word_he"}));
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
    given_text(t, "the intent is disabled", count_frames(t, turn, "$skill:go") ? "a dispatch" : NULL, NULL);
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
    Heads heads = register_deciding_hint(t);
    register_entity(t, "$skill:head", fill(t, J({"lang": "de-DE", "samples": [$1]}), heads.rival));
    register_entity(t, "$skill2:head", fill(t, J({"samples": [$1]}), heads.rival));
    expect_text(t, "another language's or skill's entity leaves it", hint_state(t, heads.hint), DECIDES);

    /* Both heads, and then only the one that lost: an engine that keeps old values reads as before. */
    register_entity(t, "$skill:head", fill(t, J({"samples": [$1, $2]}), heads.hint, heads.rival));
    const char *loser = g_str_equal(hint_state(t, heads.hint), DECIDES) ? heads.rival : heads.hint;
    register_head(t, loser);
    expect_text(t, "the old values are gone", hint_state(t, loser), DECIDES);
}
