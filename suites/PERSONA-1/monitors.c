/* What holds of the personas' ids and messages. */
#include "support/turn_rules.h"

#define LISTED "ovos.persona.list.response"
#define MOST_PERSONAS 256
#define LIST(plugin, id) \
    IN_TURN(LISTED, "{\"pipeline_id\": " #plugin ", \"personas\": [{\"persona_id\": " #id "}]}", "")

static void rule_plain_id(Watch *w, const char *id)
{
    if (*id)
        rule_holds_if(w, !id[strspn(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")],
                      "ASCII letters, digits, _ and -", "another character");
}

MONITOR("PERSONA-1/3/id-characters", .label = "each persona's id is plain",
        .topics = ENTRY "|" END_MARKER "|" LISTED, .passes = "[" LIST("p", "ada-2") "]",
        .fails = "[" LIST("p", "Ada L") "]")
{
    rule_plain_id(w, field(frame->session, "persona_id"));
    if (is_on(frame, LISTED))
        EACH_ITEM (persona, json_at(frame->data, "personas"))
            rule_plain_id(w, field(persona, "persona_id"));
}

MONITOR(
    "PERSONA-1/8.5/always-answered", .label = "each answer has a response or an error",
    .topics = "ovos.persona.answer",
    .passes =
        J([{"type": "ovos.persona.answer", "data": {"persona_id": "ada", "utterance": "why", "response": "so"}}]),
    .fails = J([{"type": "ovos.persona.answer", "data": {"persona_id": "ada", "utterance": "why"}}]))
{
    /* The echo of a malformed query may be malformed. */
    rule_pattern(w,
                 json_at(frame->data, "error")
                     ? J({"data": {"error": "@string", "response": "@absent"}})
                     : J({"data": {"persona_id": "@string", "utterance": "@string", "response": "@string"}}));
}

MONITOR("PERSONA-1/8.7/list", .label = "each list names its plugin and its personas", .topics = LISTED,
        .passes = "[" LIST("p", "ada") "]", .fails = "[" LIST("p", 1) "]")
{
    rule_pattern(w, J({"data": {"pipeline_id": "@text", "personas": {"@all": ["@array", {"@each": {
        "persona_id": "@text", "name": {"@either": ["@absent", "@string"]},
        "tags": {"@either": ["@absent", {"@all": ["@array", {"@each": "@string"}]}]}}}]}}}));
}

/* Between two requests an id may have moved to another plugin. */
MONITOR("PERSONA-1/9/unique-ids", .label = "no two plugins list one persona",
        .topics = "ovos.persona.list|" LISTED, .passes = "[" LIST("p", "ada") "," LIST("q", "bob") "]",
        .fails = "[" LIST("p", "ada") "," LIST("q", "ada") "]")
{
    json_t *hosts = trace_state(w);
    if (!is_on(frame, LISTED)) {
        json_object_clear(hosts);
        return;
    }
    const char *plugin = field(frame->data, "pipeline_id");
    EACH_ITEM (persona, json_at(frame->data, "personas")) {
        const char *id = json_text_at(persona, "persona_id"),
                   *host = id ? json_string_value(json_object_get(hosts, id)) : NULL;
        if (id)
            rule_holds_if(w, !host || g_str_equal(host, plugin), "one plugin for each id",
                          "an id in two plugins");
        if (id && !host && json_object_size(hosts) < MOST_PERSONAS)
            json_object_set_new(hosts, id, json_string(plugin));
    }
}

MONITOR(
    "PERSONA-1/11/transition-signals", .label = "each signal names a persona and a session",
    .topics = "ovos.persona.activated|ovos.persona.dismissed",
    .passes = J([{"type": "ovos.persona.activated", "data": {"persona_id": "ada", "session_id": "default"}}]),
    .fails = J([{"type": "ovos.persona.dismissed", "data": {"persona_id": "ada"}}]))
{
    rule_pattern(w, J({"data": {"persona_id": "@text", "session_id": "@text"}}));
}
