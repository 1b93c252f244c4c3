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

SUITE("GUI-1/5.3/status-events", ON_A_DISPLAY)
{
    Display display = open_display(t);
    back_to_back(t, true); /* as they come in a real turn */
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        emit(t, topics[i], fill(t, J({"sent_on": $1, "n": [null]}), topics[i]), NULL);
    given_shown(t, display, "$skill", NULL, NULL);
    let_stack_finish(t);
    expect_all_passed_on(t, display,
                         display.adapters ? "call screen-a.status" : "socket mycroft.events.triggered", "");
    if (display.adapters)
        expect_all_passed_on(t, display, "call screen-b.status", " to the second adapter");
}
