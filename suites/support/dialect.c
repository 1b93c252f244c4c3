#include "support/dialect.h"

/* A test holds this table against ovos-spec-tools. */
static const struct {
    const char *topic, *legacy;
} renamed[] = {
    {"ovos.utterance.handle", "recognizer_loop:utterance"},
    {"ovos.utterance.speak", "speak"},
    {"ovos.intent.unmatched", "complete_intent_failure"},
    {"ovos.audio.output.started", "recognizer_loop:audio_output_start"},
    {"ovos.audio.output.ended", "recognizer_loop:audio_output_end"},
    {"ovos.mic.listen", "mycroft.mic.listen"},
    {"ovos.utterance.speak.b64", "speak:b64_audio"},
    {"ovos.audio.speech", "speak:b64_audio.response"},
    {"ovos.audio.queue", "mycroft.audio.queue"},
    {"ovos.audio.play_sound", "mycroft.audio.play_sound"},
    {"ovos.audio.is_speaking", "mycroft.audio.speak.status"},
    {"ovos.audio.stop", "mycroft.audio.speech.stop"},
    {"ovos.listener.record.started", "recognizer_loop:record_begin"},
    {"ovos.listener.record.ended", "recognizer_loop:record_end"},
    {"ovos.listener.sleep", "recognizer_loop:sleep"},
    {"ovos.listener.awoken", "mycroft.awoken"},
    {"ovos.stop.pong", "skill.stop.pong"},
    {"ovos.stop", "mycroft.stop"},
    {"ovos.fallback.register", "ovos.skills.fallback.register"},
    {"ovos.fallback.deregister", "ovos.skills.fallback.deregister"},
    {"ovos.fallback.ping", "ovos.skills.fallback.ping"},
    {"ovos.fallback.pong", "ovos.skills.fallback.pong"},
};

const char *legacy_topic(Case *t, const char *topic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(renamed[i].topic, topic))
            return renamed[i].legacy;
    cannot_judge(t, "%s has no legacy name", topic);
}

const char *in_any_dialect(Case *t, const char *topic)
{
    return text(t, "%s|%s", topic, legacy_topic(t, topic));
}

const char *as_spoken(Case *t, const Scope *scope, const char *topic)
{
    const Frame *first = look(t, scope, in_any_dialect(t, topic));
    if (first->missing || g_str_equal(first->type, topic))
        return topic;
    /* Some bus clients send an unmarked legacy copy just before the frame itself. */
    let_stack_react(t);
    if (!peek(t, scope, topic)->missing)
        return topic;
    via_legacy(t);
    return first->type;
}

static bool takes_utterances_on(Case *t, const char *topic)
{
    Scope *turn = emit_turn(t, topic, J({"utterances": ["$word"], "lang": "en-US"}),
                            J({"session": {"pipeline": ["converse"]}}), END_MARKER, END_MARKER);
    return !look(t, turn, text(t, END_MARKER "|%s", in_any_dialect(t, UNMATCHED)))->missing;
}

static const char *find_entry_topic(Case *t)
{
    return takes_utterances_on(t, ENTRY) || !takes_utterances_on(t, legacy_topic(t, ENTRY))
               ? ENTRY
               : legacy_topic(t, ENTRY);
}

const char *entry_topic(Case *t)
{
    const char *topic = once(t, "which topic takes utterances", find_entry_topic);
    if (!g_str_equal(topic, ENTRY))
        via_legacy(t);
    return topic;
}
