#include "GUI-1/display.h"

static const char *const topics[] = {
    "ovos.listener.wakeword",       "ovos.listener.record.started",
    "ovos.listener.record.ended",   "ovos.stt.failed",
    "ovos.utterance.handle",        "ovos.intent.handler.start",
    "ovos.intent.handler.complete", "ovos.intent.handler.error",
    "ovos.intent.unmatched",        "ovos.utterance.handled",
    "ovos.utterance.speak",         "ovos.audio.output.visemes",
    "ovos.audio.output.started",    "ovos.audio.output.ended",
    "ovos.listener.sleep",          "ovos.listener.awoken",
};

/* What displays were told of these before the spec. */
static const char *const forerunners[][2] = {
    {"ovos.listener.wakeword", "recognizer_loop:wakeword"},
    {"ovos.stt.failed", "recognizer_loop:speech.recognition.unknown"},
    {"ovos.utterance.handle", "recognizer_loop:utterance"},
    {"ovos.intent.handler.start", "mycroft.skill.handler.start"},
    {"ovos.intent.handler.complete", "mycroft.skill.handler.complete"},
    {"ovos.intent.unmatched", "complete_intent_failure"},
    {"ovos.utterance.speak", "speak"},
    {"ovos.audio.output.visemes", "enclosure.mouth.viseme_list"},
    {"ovos.audio.output.started", "recognizer_loop:audio_output_start"},
    {"ovos.audio.output.ended", "recognizer_loop:audio_output_end"},
};

/* The events that a receiver got for this topic, found by their data whatever they are called. */
static const json_t *events_for(Case *t, Display display, const char *receiver, const char *topic)
{
    json_t *events = parse(t, J([]));
    EACH_FRAME (frame, all_frames(t, display.seen, receiver)) {
        const json_t *event = display.adapters ? frame->data : frame->json;
        if (g_strcmp0(json_text_at(event, "data.sent_on"), topic) == 0)
            json_array_append(events, copy(t, event));
    }
    return events;
}

static void expect_all_passed_on(Case *t, Display display, const char *receiver, const char *to_whom)
{
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        const json_t *events = events_for(t, display, receiver, topics[i]);
        const char *label = text(t, "%s is passed on%s", topics[i], to_whom);
        if (json_array_size(events) == 1)
            expect_value(
                t, label, json_array_get(events, 0),
                fill(t, J({"event_name": $1, "data": {"@exact": {"sent_on": $1, "n": [null]}}}), topics[i]));
        else
            expect_text(t, label, text(t, "%zu times", json_array_size(events)), "once");
    }
}

static void expect_passed_on_in_some_form(Case *t, Display display, const char *receiver)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forerunners); i++) {
        size_t events = json_array_size(events_for(t, display, receiver, forerunners[i][0])) +
                        json_array_size(events_for(t, display, receiver, forerunners[i][1]));
        expect_text(t, text(t, "%s is passed on in some form", forerunners[i][0]),
                    events ? "passed on" : "missing", "passed on");
    }
}

SUITE("GUI-1/5.3/status-events", ON_A_DISPLAY)
{
    Display display = open_display(t);
    back_to_back(t, true); /* as they come in a real turn */
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        emit(t, topics[i], fill(t, J({"sent_on": $1, "n": [null]}), topics[i]), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(forerunners); i++)
        emit(t, forerunners[i][1], fill(t, J({"sent_on": $1}), forerunners[i][1]), NULL);
    given_shown(t, display, "$skill", NULL, NULL);
    let_stack_finish(t);
    const char *receiver = display.adapters ? "call screen-a.status" : "socket mycroft.events.triggered";
    expect_all_passed_on(t, display, receiver, "");
    expect_passed_on_in_some_form(t, display, receiver);
    if (display.adapters)
        expect_all_passed_on(t, display, "call screen-b.status", " to the second adapter");
}
