/* The manifest. It keeps malformed registrations as they came, so their own fields may be anything. */
#include "support/answers.h"
#include "support/definitions.h"

#define LISTED "ovos.intent.list.response"
#define DESCRIBED "ovos.intent.describe.response"

static bool is_refusal(const Heard *frame)
{
    return json_is_false(json_at(frame->data, "ok"));
}

MONITOR("INTENT-4/10.1/list-response", .label = "each listed intent has its identity, method, flag and scope",
        .topics = LISTED,
        .passes = J([{"type": "ovos.intent.list.response", "data": {"ok": true, "intents": [
            {"skill_id": "a", "intent_name": "b", "lang": "en", "method": "keyword", "enabled": true, "session_id": "default"}]}}]),
        .fails = J([{"type": "ovos.intent.list.response", "data": {"ok": true, "intents": ["a:b"]}}]))
{
    if (!is_refusal(frame)) /* access may be restricted */
        rule_pattern(w, J({"data": {"ok": true, "intents": {"@all": ["@array", {"@each": {
            "skill_id": "@any", "intent_name": "@any", "lang": "@any", "method": {"@either": ["keyword", "template"]},
            "enabled": "@boolean", "session_id": "@text"}}]}}}));
}

MONITOR(
    "INTENT-4/3.2/reserved-names-not-listed", .label = "no listed intent has a reserved name",
    .topics = LISTED,
    .passes = J([{"type": "ovos.intent.list.response", "data": {"intents": [{"intent_name": "stop_it"}]}}]),
    .fails = J([{"type": "ovos.intent.list.response", "data": {"intents": [{"intent_name": "stop"}]}}]))
{
    EACH_ITEM (intent, json_at(frame->data, "intents"))
        rule_holds_if(w,
                      !g_strv_contains(NAMES("converse", "response", "stop", "fallback", "common_query"),
                                       field(intent, "intent_name")),
                      "no reserved name", "a reserved name is listed");
}

MONITOR(
    "INTENT-4/10.2/describe-response", .label = "each description has its key and its definition",
    .topics = DESCRIBED,
    .passes = J([{"type": "ovos.intent.describe.response", "data": {"ok": true, "definitions": [
        {"skill_id": "a", "intent_name": "b", "lang": "en", "method": "keyword", "session_id": "default", "definition": {}}]}}]),
    .fails =
        J([{"type": "ovos.intent.describe.response", "data": {"ok": true, "definitions": [{"definition": {}}]}}]))
{
    if (!is_refusal(frame))
        rule_pattern(w, J({"data": {"ok": true, "definitions": {"@all": ["@array", {"@each": {
            "skill_id": "@any", "intent_name": "@any", "lang": "@any", "method": {"@either": ["keyword", "template"]},
            "session_id": "@text", "definition": "@object"}}]}}}));
}

MONITOR("INTENT-4/10.2/describe-errors", .label = "a description of nothing is an error with a reason",
        .topics = DESCRIBED,
        .passes = J([{"type": "ovos.intent.describe.response", "data": {"ok": false, "error": "a"}}]),
        .fails = J([{"type": "ovos.intent.describe.response", "data": {"ok": true, "definitions": []}}]))
{
    if (is_refusal(frame) || value_matches(w, frame->data, J({"definitions": []})))
        rule_pattern(w, J({"data": {"ok": false, "error": "@string"}}));
}

/* Languages are left out: an orchestrator may take one tag for another. */
static Fit keeps_to(const json_t *request, const json_t *entries, const char *const *filters)
{
    Fit fit = FIT_IDLE;
    for (; *filters; filters++) {
        const char *wanted = field(json_object_get(request, "data"), *filters);
        EACH_ITEM (entry, *wanted ? entries : NULL) {
            bool inherited = g_str_equal(*filters, "session_id") && field_is(entry, *filters, "default");
            if (!field_is(entry, *filters, wanted) && !inherited)
                return FIT_BROKEN;
            fit = FIT_KEPT;
        }
    }
    return fit;
}

static Fit list_fits(G_GNUC_UNUSED Watch *w, const json_t *request, const Heard *answer)
{
    return keeps_to(request, json_at(answer->data, "intents"), NAMES("skill_id", "session_id"));
}

MONITOR(
    "INTENT-4/10.1/list-filters", .label = "each list keeps to the skill and session asked for",
    .topics = QUERY("ovos.intent.list"),
    .passes = J([{"type": "ovos.intent.list", "data": {"session_id": "a"}},
                 {"type": "ovos.intent.list.response", "data": {"intents": [{"session_id": "default"}]}}]),
    .fails =
        J([{"type": "ovos.intent.list.response"}, {"type": "ovos.intent.list", "data": {"skill_id": "a"}},
           {"type": "ovos.intent.list.response", "data": {"intents": [{"skill_id": "b"}]}}]))
{
    rule_answers(w, frame, list_fits, "only what was asked for", "another skill's or session's intent");
}

static Fit description_fits(G_GNUC_UNUSED Watch *w, const json_t *request, const Heard *answer)
{
    return keeps_to(request, json_at(answer->data, "definitions"),
                    NAMES("skill_id", "intent_name", "method", "session_id"));
}

MONITOR(
    "INTENT-4/10.2/describe-filters", .label = "each description keeps to what was asked for",
    .topics = QUERY("ovos.intent.describe"),
    .passes = J([{"type": "ovos.intent.describe", "data": {"skill_id": "a"}},
                 {"type": "ovos.intent.describe.response", "data": {"definitions": [{"skill_id": "a"}]}}]),
    .fails =
        J([{"type": "ovos.intent.describe.response"}, {"type": "ovos.intent.describe", "data": {"skill_id": "a"}},
           {"type": "ovos.intent.describe.response", "data": {"definitions": [{"skill_id": "b"}]}}]))
{
    rule_answers(w, frame, description_fits, "only what was asked for", "another definition");
}

#define READY "mycroft.ready"
#define REASSERT_SECONDS 30.0
#define MOST_DISABLED 1024

/* The state has each disabled intent, with the time of an announcement that no disable has followed yet. The
 * disabler may have left, so the finding waits for a list that shows the harm. */
MONITOR(
    "INTENT-4/8.5/disabler-reasserts", .label = "what was disabled is disabled again once the stack is ready",
    .topics = "ovos.intent.disable|ovos.intent.enable|ovos.intent.deregister|ovos.skill.deregister|" READY
              "|" LISTED,
    .passes = J([{"at": 0, "type": "ovos.intent.disable", "data": {"skill_id": "a", "intent_name": "b"}},
                 {"at": 1, "type": "mycroft.ready"},
                 {"at": 2, "type": "ovos.intent.disable", "data": {"skill_id": "a", "intent_name": "b"}}]),
    .fails =
        J([{"at": 0, "type": "ovos.intent.disable", "data": {"skill_id": "a", "intent_name": "b"}},
           {"at": 1, "type": "mycroft.ready"},
           {"at": 40, "type": "ovos.intent.list.response", "data": {"intents": [
               {"session_id": "default", "skill_id": "a", "intent_name": "b", "lang": "en", "enabled": true}]}}]))
{
    json_t *disabled = trace_state(w);
    const char *key = worded(w, "%s %s:%s", frame->session_id, field(frame->data, "skill_id"),
                             field(frame->data, "intent_name"));
    if (g_str_equal(frame->topic, READY)) {
        EACH_MEMBER (each, held, disabled)
            json_object_set_new(held, "ready", json_real(frame->at));
    } else if (g_str_equal(frame->topic, LISTED)) {
        EACH_ITEM (intent, json_object_size(disabled) ? json_at(frame->data, "intents") : NULL) {
            const json_t *held = json_object_get(disabled, worded(w, "%s %s:%s", field(intent, "session_id"),
                                                                  field(intent, "skill_id"),
                                                                  field(intent, "intent_name"))),
                         *ready = json_at(held, "ready");
            bool same_lang =
                !*field(held, "lang") || !g_ascii_strcasecmp(field(held, "lang"), field(intent, "lang"));
            if (ready && same_lang && frame->at - json_number_value(ready) > REASSERT_SECONDS &&
                json_is_true(json_at(intent, "enabled")))
                rule_broken(w, "a second ovos.intent.disable", "none, and the intent is enabled");
        }
    } else if (g_str_equal(frame->topic, "ovos.intent.disable")) {
        if (json_at(json_object_get(disabled, key), "ready"))
            rule_kept(w);
        if (json_object_size(disabled) == MOST_DISABLED)
            json_object_clear(disabled);
        json_object_set_new(disabled, key, json_pack("{s:s}", "lang", field(frame->data, "lang")));
    } else if (g_str_equal(frame->topic, "ovos.skill.deregister")) {
        json_object_clear(disabled);
    } else {
        json_object_del(disabled, key);
    }
}
