/* What holds of every envelope. A library builds those, so no finding names the topic. */
#include "support/monitor.h"

static bool is_absent_or_object(const json_t *value)
{
    return !value || json_is_object(value);
}

MONITOR("MSG-1/2/only-the-three-keys", .label = "each frame has a type, and at most object data and context",
        .topics = "*", .passes = J([{"type": "a.b"}, {"type": "a.b", "data": {}, "context": {}}]),
        .fails = J([{"type": "a.b", "data": null}, {"type": "a.b", "session": {}}]))
{
    size_t members = 1 + (frame->data != NULL) + (frame->context != NULL);
    const char *fault = !*frame->type                             ? "no type that is text"
                        : !is_absent_or_object(frame->data)       ? "data that is no object"
                        : !is_absent_or_object(frame->context)    ? "a context that is no object"
                        : json_object_size(frame->json) > members ? "another top-level key"
                                                                  : NULL;
    rule_holds_if(w, !fault, "a type, and at most object data and context", fault);
}

static const char *syntax_fault(const char *topic)
{
    bool segment_empty = true;
    for (; *topic; topic++) {
        bool separator = *topic == '.' || *topic == ':';
        if (separator && segment_empty)
            break;
        if (!separator && !g_ascii_isalnum(*topic) && *topic != '_' && *topic != '-')
            return g_ascii_isspace(*topic) ? "a topic with white space" : "a topic with another character";
        segment_empty = separator;
    }
    return segment_empty ? "a topic with an empty segment" : NULL;
}

MONITOR("MSG-1/2.1/topic-syntax", .label = "each topic is well formed", .topics = "*",
        .passes = J([{"type": "skill-a.b:Go_2"}]), .fails = J([{"type": "a.:b"}, {"type": "a b"}]))
{
    if (!*frame->type)
        return;
    const char *fault = syntax_fault(frame->type);
    rule_holds_if(w, !fault, "segments of letters, digits, _ and -, parted by . or :", fault);
}

MONITOR("MSG-1/2.1.1/one-colon-in-a-dispatch", .label = "no topic has two colons", .topics = "*:*",
        .passes = J([{"type": "a.b:go"}]), .fails = J([{"type": "a:b:go"}]))
{
    rule_holds_if(w, strchr(frame->type, ':') == strrchr(frame->type, ':'), "one colon",
                  "a topic with a second colon");
}

MONITOR("MSG-1/3.3/no-empty-identifier", .label = "no frame has an empty source or destination",
        .topics = "*", .passes = J([{"type": "a.b", "context": {"source": "a", "destination": []}}]),
        .fails = J([{"type": "a.b", "context": {"destination": ["a", ""]}}]))
{
    static const char *const keys[] = {"source", "destination"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const json_t *identifier = json_object_get(frame->context, keys[i]);
        if (identifier && value_matches(w, identifier, J({"@either": ["", {"@has": ""}]})))
            rule_broken(w, "no empty identifier", worded(w, "an empty %s", keys[i]));
        else if (identifier)
            rule_kept(w);
    }
}

MONITOR("MSG-1/6/one-strict-json-object", .label = "each frame is one strict JSON object", .topics = "*",
        .passes = J([{"type": "a.b"}]), .fails = J([["a.b"]]))
{
    rule_holds_if(w, frame->strict && json_is_object(frame->json), "one object of strict JSON",
                  "a frame that is not");
}
