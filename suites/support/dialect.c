#include "support/dialect.h"

#include "ovos/renamed.h"

const char *legacy_topic(Case *t, const char *topic)
{
    if (!legacy_name_of(topic))
        cannot_judge(t, "%s has no legacy name", topic);
    return legacy_name_of(topic);
}

const char *in_any_dialect(Case *t, const char *topic)
{
    return text(t, "%s|%s", topic, legacy_topic(t, topic));
}

const char *as_spoken(Case *t, const Scope *scope, const char *topic)
{
    const Frame *first = await_frame(t, scope, in_any_dialect(t, topic));
    if (first->missing || g_str_equal(first->type, topic))
        return topic;
    /* Some bus clients send an unmarked legacy copy just before the frame itself. */
    let_stack_react(t);
    if (!first_frame(t, scope, topic)->missing)
        return topic;
    via_legacy(t);
    return first->type;
}

static bool takes_utterances_on(Case *t, const char *topic)
{
    Scope *turn = emit_turn(t, topic, J({"utterances": ["$word"], "lang": "en-US"}),
                            J({"session": {"pipeline": ["converse"]}}), END_MARKER, END_MARKER);
    return !await_frame(t, turn, text(t, END_MARKER "|%s", in_any_dialect(t, UNMATCHED)))->missing;
}

static const char *find_entry_topic(Case *t)
{
    const char *legacy = legacy_topic(t, ENTRY);
    return !takes_utterances_on(t, ENTRY) && takes_utterances_on(t, legacy) ? legacy : ENTRY;
}

const char *entry_topic(Case *t)
{
    const char *topic = once(t, "which topic takes utterances", find_entry_topic);
    if (!g_str_equal(topic, ENTRY))
        via_legacy(t);
    return topic;
}
