#include "ovos/renamed.h"

#include <glib.h>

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

const char *legacy_name_of(const char *topic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(renamed[i].topic, topic))
            return renamed[i].legacy;
    return NULL;
}

const char *spec_name_of(const char *legacy)
{
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(renamed[i].legacy, legacy))
            return renamed[i].topic;
    return NULL;
}

bool is_legacy_name(const char *topic)
{
    return spec_name_of(topic) != NULL;
}
