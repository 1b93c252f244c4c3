/* What holds of an answer, which is a reply. */
#include "support/answers.h"

static const char *identifier(const json_t *frame, const char *key)
{
    const json_t *value = json_object_get(json_object_get(frame, "context"), key);
    return json_string_value(json_is_array(value) ? json_array_get(value, 0) : value) ?: "";
}

/* A bridge on the way may have renamed either side, so only a pair that is lost or left as it was is wrong.
 */
static Fit swaps_the_pair(G_GNUC_UNUSED Watch *w, const json_t *request, const Heard *answer)
{
    const char *asker = identifier(request, "source"), *addressee = identifier(answer->json, "destination");
    if (!*asker)
        return FIT_IDLE;
    if (g_str_equal(addressee, asker))
        return FIT_KEPT;
    bool unswapped = g_str_equal(addressee, identifier(request, "destination")) &&
                     g_str_equal(asker, identifier(answer->json, "source"));
    return !*addressee || unswapped ? FIT_BROKEN : FIT_UNRELATED;
}

MONITOR("MSG-1/5.2/reply-swaps-the-pair", .label = "each answer is addressed to its asker", .topics = QUERIES,
        .passes = J([{"type": "ovos.intent.list", "context": {"source": "a"}},
                     {"type": "ovos.intent.list.response"},
                     {"type": "ovos.intent.list"},
                     {"type": "ovos.intent.list.response"},
                     {"type": "ovos.intent.list.response", "context": {"source": "a", "destination": "a"}}]),
        .fails = J([{"type": "ovos.intent.list.response"},
                    {"type": "ovos.intent.list", "context": {"source": "a", "destination": "b"}},
                    {"type": "ovos.intent.list.response", "context": {"source": "a", "destination": "b"}}]))
{
    rule_answers(w, frame, swaps_the_pair, "the request's source as the destination",
                 "an answer that is not addressed to its asker");
}

/* A bridge may rename the session too. */
static Fit keeps_the_session(G_GNUC_UNUSED Watch *w, const json_t *request, const Heard *answer)
{
    const json_t *asked = named_session(request);
    if (!named_session(answer->json))
        return asked ? FIT_BROKEN : FIT_IDLE;
    return field_is(asked, "session_id", answer->session_id) ? FIT_KEPT : FIT_UNRELATED;
}

MONITOR("MSG-1/4.1/session-propagated", .label = "each answer is in its request's session", .topics = QUERIES,
        .passes = J([{"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
                     {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a"}}}]),
        .fails = J([{"type": "ovos.intent.list.response"},
                    {"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
                    {"type": "ovos.intent.list.response"}]))
{
    rule_answers(w, frame, keeps_the_session, "the request's session", "an answer in the default session");
}

/* Old topics that have a colon are answered with the suffix, and are no dispatches. */
MONITOR("MSG-1/5.3/no-undefined-response", .label = "no response is made of a response or a dispatch",
        .topics = "*.response", .passes = J([{"type": "a.b.response"}, {"type": "question:query.response"}]),
        .fails = J([{"type": "a:go.response", "context": {"skill_id": "a"}}]))
{
    const char *skill = field(frame->context, "skill_id");
    if (g_str_has_suffix(frame->type, ".response.response"))
        rule_broken(w, "the suffix once", "a response to a response");
    else if (!strchr(frame->type, ':'))
        rule_kept(w);
    else if (*skill && g_str_has_prefix(frame->type, worded(w, "%s:", skill)) &&
             !json_at(frame->data, "utterance"))
        rule_broken(w, "an answer on a dotted topic", "a response to a dispatch");
}
