#include "INTENT-4/manifest.h"
#include "INTENT-4/producer.h"

/* The topic is the deployment's to choose; this is the one that ovos-workshop's launcher follows. */
#define READY "mycroft.ready"

SUITE("INTENT-4/10/skill-registers-again", .needs = CORE | SKILLS, .alone = true)
{
    Scope *loading = watch(t);
    const Frame *first = launch_producer(t);
    close_scope(t, loading);
    Scope *later = watch(t);
    emit(t, READY, NULL, J({"session": "@absent"}));
    let(t, "payload", first->data);
    expect_match(t, "the payload is the same", expect(t, "it registers again", later, first->type),
                 J({"data": "$payload"}));
    EACH_FRAME (other, all_frames(t, loading, REGISTER_KEYWORD "|" REGISTER_ENTITY)) {
        let(t, "payload", other->data);
        if (first_time(t, other->type))
            expect(t, text(t, "%s is sent again too", other->type), later,
                   text(t, "%s %s", other->type, J({"data": "$payload"})));
    }
    given(t, "the reload ends", later, "mycroft.skills.loaded");
}

/* The announcement comes in a session of its own, which a derived message would inherit. */
SUITE("INTENT-4/10/again-in-the-same-session", .needs = CORE | SKILLS, .alone = true)
{
    const Frame *first = launch_producer(t);
    const char *scope = json_text_at(first->context, "session.session_id") ?: "default";
    Scope *later = watch(t);
    emit(t, READY, NULL, NULL);
    const char *again =
        json_text_at(given(t, "it registers again", later, first->type)->context, "session.session_id")
            ?: "default";
    expect_text(t, "the session is the first one's", again, scope);
    given(t, "the reload ends", later, "mycroft.skills.loaded");
}

SUITE("INTENT-4/10.1/list-response", .needs = CORE, .smoke = true)
{
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    let_stack_finish(t);
    const Frame *response =
        expect_one(t, "one response", emit(t, LIST, J({"skill_id": "$skill"}), NULL), LIST ".response");
    let(t, "english", parse(t, J({"@regex": "(?i)^en-US\\z"})));
    expect_match(t, "an entry for each method", response,
                 J({"data": {"ok": true,
                             "intents": {"@unordered": [{"method": "keyword"}, {"method": "template"}]}}}));
    expect_match(t, "each entry has every field", response,
                 J({"data": {"intents": {"@each":
                    {"skill_id": "$skill", "intent_name": "go", "lang": "$english", "enabled": true,
                     "session_id": "default"}}}}));
}

/* Other cases' entries are left out. */
static const char *own_listing(Case *t, const char *filters)
{
    const json_t *entries = json_at(query_manifest(t, LIST, filters)->data, "intents");
    json_t *own = parse(t, "[]");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (matches(t, json_array_get(entries, i), J({"skill_id": {"@either": ["$skill", "$skill2"]}})))
            json_array_append(own, json_array_get(entries, i));
    return sorted_listing(t, listing_of(t, own));
}

SUITE("INTENT-4/10.1/list-filters", .needs = CORE)
{
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "de-DE", "$session");
    register_any(t, REGISTER_TEMPLATE, "$skill2:other", "de-DE", "$session2");
    expect_entries(t, "by skill: every language and session",
                   "go en-us template default, go de-de template $session");
    expect_filtered(t, "by language", J({"skill_id": "$skill", "lang": "de-DE"}),
                    "go de-de template $session");
    expect_filtered(t, "an unknown skill has none", J({"skill_id": "$skill3"}), "");
    expect_text(t, "no filter: every skill", own_listing(t, NULL),
                "go de-de template $session, go en-us template default, other de-de template $session2");
    expect_text(t, "by language alone", own_listing(t, J({"lang": "de-DE"})),
                "go de-de template $session, other de-de template $session2");
}

SUITE("INTENT-4/10.1/list-effective-pool", .needs = CORE)
{
    register_any(t, REGISTER_TEMPLATE, "$skill:shared", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:mine", "en-US", "$session");
    register_any(t, REGISTER_TEMPLATE, "$skill:theirs", "en-US", "$session2");
    expect_filtered(t, "a session has its own and the default's",
                    J({"skill_id": "$skill", "session_id": "$session"}),
                    "shared en-us template default, mine en-us template $session");
    expect_filtered(t, "an unknown session has the default's",
                    J({"skill_id": "$skill", "session_id": "$session3"}), "shared en-us template default");
    expect_filtered(t, "so has the default session", J({"skill_id": "$skill", "session_id": "default"}),
                    "shared en-us template default");

    register_any(t, REGISTER_KEYWORD, "$skill:mine", "en-US", "$session");
    register_any(t, REGISTER_TEMPLATE, "$skill:mine", "de-DE", "$session");
    expect_filtered(t, "the pool keeps methods and languages apart",
                    J({"skill_id": "$skill", "session_id": "$session"}),
                    "shared en-us template default, mine en-us template $session, "
                    "mine en-us keyword $session, mine de-de template $session");
    expect_filtered(t, "a language narrows all of the pool",
                    J({"skill_id": "$skill", "session_id": "$session", "lang": "de-DE"}),
                    "mine de-de template $session");
}

SUITE("INTENT-4/10.2/describe-response", .needs = CORE)
{
    let(t, "template", parse(t, J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US",
                                   "samples": ["($word|$word2) {what}"],
                                   "blacklist": ["$word3"], "$word4": {"depth": [1, null]}})));
    let(t, "keyword", parse(t, J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US",
                                  "required": [{"name": "a", "samples": ["$word5"]}]})));
    register_template(t, "$skill:go", J("$template"));
    announce(t, REGISTER_KEYWORD, "$skill:go", J("$keyword"), "$session");
    let_stack_finish(t);
    Scope *query = emit(t, DESCRIBE, J({"skill_id": "$skill", "intent_name": "go", "lang": "en-US"}), NULL);
    const Frame *response = expect_one(t, "one response", query, DESCRIBE ".response");
    expect_match(t, "each definition is as it was sent", response,
                 J({"data": {"ok": true, "definitions": {"@unordered": [
                     {"method": "template", "definition": {"@exact": "$template"}},
                     {"method": "keyword", "definition": {"@exact": "$keyword"}}]}}}));
    expect_match(t, "each entry identifies itself", response, J({"data": {"definitions": {"@all": [
        {"@each": {"skill_id": "$skill", "intent_name": "go", "lang": {"@regex": "(?i)^en-US\\z"}}},
        {"@unordered": [{"method": "template", "session_id": "default"},
                        {"method": "keyword", "session_id": "$session"}]}]}}}));

    /* Whether this one is listed is no matter here. */
    register_template(t, "$skill:nameless", J({"intent_name": "@absent", "samples": ["$word6"]}));
    let_stack_finish(t);
    expect_match(t, "a registration with no name does not spoil the skill's description",
                 await_frame(t, emit(t, DESCRIBE, J({"skill_id": "$skill", "lang": "en-US"}), NULL),
                             DESCRIBE ".response"),
                 J({"data": {"ok": true, "definitions": {"@has": {"definition": {"@exact": "$template"}}}}}));
}

static const char *described(Case *t, const char *filters)
{
    return listing_of(
        t, json_at(query_manifest(t, DESCRIBE, merged(t, J({"skill_id": "$skill"}), filters))->data,
                   "definitions"));
}

#define IN_ORDER                                                                        \
    "ask en-us template default, go de-de template default, go en-us keyword default, " \
    "go en-us template default, ask de-de keyword a-$id"

/* In an order that is not the recommended one. The named session sorts before "default". */
static void register_assortment(Case *t)
{
    register_any(t, REGISTER_TEMPLATE, "$skill2:ask", "en-US", NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:ask", "de-DE", "a-$id");
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "de-DE", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:ask", "en-US", NULL);
    given_entries(t, IN_ORDER);
}

SUITE("INTENT-4/10.2/describe-filters", .needs = CORE)
{
    static const char *const queries[][3] = {
        {"the skill alone", "{}", IN_ORDER},
        {"by name", J({"intent_name": "ask"}), "ask en-us template default, ask de-de keyword a-$id"},
        {"by language, in any case", J({"lang": "DE-de"}),
         "go de-de template default, ask de-de keyword a-$id"},
        {"by method", J({"method": "keyword"}), "go en-us keyword default, ask de-de keyword a-$id"},
        {"by the other method", J({"method": "template", "intent_name": "go"}),
         "go de-de template default, go en-us template default"},
        {"by session", J({"intent_name": "ask", "session_id": "default"}), "ask en-us template default"},
        {"by all", J({"intent_name": "ask", "lang": "de-DE", "method": "keyword", "session_id": "a-$id"}),
         "ask de-de keyword a-$id"},
    };
    register_assortment(t);
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        expect_text(t, queries[i][0], sorted_listing(t, described(t, queries[i][1])),
                    sorted_listing(t, queries[i][2]));
}

SUITE("INTENT-4/10.2/describe-order", .needs = CORE)
{
    register_assortment(t);
    const char *seen = described(t, NULL);
    given_text(t, "all are described", sorted_listing(t, seen), sorted_listing(t, IN_ORDER));
    expect_text(t, "session, name, language, method", seen, IN_ORDER);
}

SUITE("INTENT-4/10.2/describe-errors", .needs = CORE)
{
    register_any(t, REGISTER_TEMPLATE, "$skill:$plain", "en-US", NULL);
    given_entries(t, "$plain en-us template default");
    static const char *const queries[][2] = {
        {"no skill_id", J({"intent_name": "$plain", "lang": "en-US"})},
        {"an unknown skill", J({"skill_id": "$skill2"})},
        {"an unknown intent", J({"skill_id": "$skill", "intent_name": "$plain2"})},
        {"a language that it lacks", J({"skill_id": "$skill", "intent_name": "$plain", "lang": "de-DE"})},
        {"a filter that nothing passes",
         J({"skill_id": "$skill", "intent_name": "$plain", "lang": "en-US", "method": "keyword"})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        /* The context names the skill, which is no substitute. */
        Scope *query = emit(t, DESCRIBE, queries[i][1], J({"skill_id": "$skill"}));
        expect_each(t, queries[i][0], query, DESCRIBE ".response",
                    J({"data": {"ok": false, "error": "@text", "definitions": "@empty"}}));
    }
}
