#include "bus/fault.h"

#include "bus/transcript.h"

#define GRAMMAR                                                                           \
    "^(?:(?<drop>drop)|(?<duplicate>duplicate)|delay (?<delay>[0-9]{1,3}(?:\\.[0-9]+)?)|" \
    "alter (?<path>[^ =.]+(?:\\.[^ =.]+)*)=(?<value>.+?)) (?<topic>\\S+)(?: from (?<service>\\S+))?$"

struct Fault {
    char *topic, *service;
    Tampering effect;
    json_t *changes; /* to merge into the frame, or NULL */
};

/* NULL if the group took no part. */
static char *group_text(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static json_t *nest(const char *path, json_t *value)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (guint i = g_strv_length(keys); value && i-- > 0;)
        value = json_pack("{s:o}", keys[i], value);
    return value;
}

Fault *fault_parse(const char *text, GError **error)
{
    g_autoptr(GRegex) grammar = g_regex_new(GRAMMAR, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_utf8_validate(text, -1, NULL) || !g_regex_match(grammar, text, 0, &match)) {
        fail_input(error, "--fault takes \"drop TOPIC\", \"duplicate TOPIC\", \"delay SECONDS TOPIC\" or "
                          "\"alter PATH=JSON TOPIC\", and then perhaps \"from SERVICE\"");
        return NULL;
    }
    g_autofree char *drop = group_text(match, "drop"), *duplicate = group_text(match, "duplicate"),
                    *delay = group_text(match, "delay"), *path = group_text(match, "path"),
                    *value = group_text(match, "value");
    g_autoptr(Fault) fault = g_new(Fault, 1);
    *fault = (Fault){.topic = group_text(match, "topic"),
                     .service = group_text(match, "service"),
                     .effect = {.copies = drop        ? 0
                                          : duplicate ? 2
                                                      : 1,
                                .delay = delay ? g_ascii_strtod(delay, NULL) : 0},
                     .changes = path ? nest(path, json_loads(value, JSON_DECODE_ANY, NULL)) : NULL};
    if (path && !fault->changes) {
        fail_input(error, "--fault: %s is not JSON; a string needs its double quotes", value);
        return NULL;
    }
    return g_steal_pointer(&fault);
}

void fault_free(Fault *fault)
{
    g_free(fault->topic);
    g_free(fault->service);
    json_decref(fault->changes);
    g_free(fault);
}

const char *fault_service(const Fault *fault)
{
    return fault->service;
}

Tampering fault_apply(const Fault *fault, const char *service, const char *raw, size_t size)
{
    const Tampering untouched = {.copies = 1};
    if (!fault || (fault->service && !g_str_equal(fault->service, service)))
        return untouched;
    json_auto_t *frame = json_loadb(raw, size, JSON_ALLOW_NUL, NULL);
    const char *topic = json_text_at(frame, "type");
    if (!topic || json_at(frame, "context." PROBE_KEY) || !g_pattern_match_simple(fault->topic, topic))
        return untouched;
    Tampering effect = fault->effect;
    if (fault->changes) {
        json_merge(frame, fault->changes);
        effect.replacement = json_dumps(frame, 0);
    }
    return effect;
}
