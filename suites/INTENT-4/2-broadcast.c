#include "INTENT-4/manifest.h"

#include <string.h>

/* Adapt writes a disable into the default session's blacklist, which puts the nonce into whatever core then
 * announces of its own accord, such as padatious's training. So that list does not count. */
static bool concerns_case(Case *t, const Frame *frame)
{
    json_t *rest = copy(t, frame->json);
    json_object_del((json_t *)json_at(rest, "context.session"), "blacklisted_intents");
    return strstr(dump(t, rest), expand(t, "$nonce")) != NULL;
}

SUITE("INTENT-4/2/no-acknowledgement", .profile = &with_padatious)
{
    Scope *answers = watch(t);
    register_any(t, REGISTER_KEYWORD, "$skill:go", "en-US", NULL);
    register_any(t, REGISTER_TEMPLATE, "$skill:go", "en-US", NULL);
    register_template(t, "$skill2:malformed", J({"samples": []}));
    register_keyword(t, "$skill2:malformed", NULL);
    register_entity(t, "$skill2:malformed", J({"samples": []}));
    register_any(t, REGISTER_KEYWORD, "$skill2:converse", "en-US", NULL);
    announce(t, DISABLE_INTENT, "$skill2:unknown", NULL, NULL);
    register_entity(t, "$skill:thing", J({"samples": ["$word"]}));
    given_entries(t, "go en-us keyword default, go en-us template default");
    announce(t, DISABLE_INTENT, "$skill:go", NULL, NULL);
    announce(t, ENABLE_INTENT, "$skill:go", NULL, NULL);
    announce(t, DEREGISTER_ENTITY, "$skill:thing", NULL, NULL);
    announce(t, DEREGISTER_INTENT, "$skill:go", NULL, NULL);
    announce(t, DEREGISTER_SKILL, "$skill", NULL, NULL);
    given_entries(t, "");
    let_stack_finish(t);
    size_t others = 0;
    EACH_FRAME (frame, all_frames(t, answers, "*" J({"type": {"@not": "ovos.intent.list.response"}})))
        others += concerns_case(t, frame);
    expect_value(t, "only the queries are answered", others, "0");
}

SUITE("INTENT-4/2/manifest-does-not-validate", .needs = CORE)
{
    register_template(t, "$skill:empty", J({"samples": []}));
    register_template(t, "$skill:unparsable", J({"samples": ["$word ("]}));
    register_template(t, "$skill:bare", NULL);
    register_keyword(t, "$skill:bare", NULL);
    register_template(t, "$skill:undeclared", J({"samples": ["$word2"], "required_slots": ["nowhere"]}));
    register_keyword(t, "$skill:unconstrained", J({"optional": [{"name": "a", "samples": ["$word3"]}]}));
    register_any(t, REGISTER_TEMPLATE, "$skill:unspoken", "sw-KE", NULL);
    expect_entries(t, "each is listed",
                   "empty en-us template default, unparsable en-us template default, "
                   "undeclared en-us template default, unconstrained en-us keyword default, "
                   "bare en-us template default, bare en-us keyword default, "
                   "unspoken sw-ke template default");
    expect_match(
        t, "a malformed payload is kept as it came",
        query_manifest(t, DESCRIBE, J({"skill_id": "$skill", "intent_name": "unparsable", "lang": "en-US"})),
        J({"data": {"definitions": [{"definition": {"samples": ["$word ("]}}]}}));
}
