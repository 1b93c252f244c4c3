#include "support/microphone.h"

/* More than ends a command, so that none of its speech is left in the listener's look-back buffer. */
#define SILENT_CHUNKS 4
#define STATE_POLLS 10

static const char *listener_state(Case *t)
{
    const Scope *query = emit(t, "recognizer_loop:state.get", NULL, J({"session": "@absent"}));
    return json_text_at(await_frame(t, query, "recognizer_loop:state")->data, "state");
}

bool listener_reaches(Case *t, const char *states)
{
    for (int polls = 0; polls < STATE_POLLS; polls++) {
        const char *state = listener_state(t);
        if (!state || g_regex_match_simple(text(t, "^(%s)$", states), state, 0, 0))
            return state != NULL;
        let_stack_react(t);
    }
    return false;
}

static void give_chunk(Case *t, Call *read, const char *label)
{
    answer(t, read, text(t, "\"%s\"", label));
}

/* Its next read shows that it is done with the last chunk. */
Scope *feed_chunk(Case *t, const char *label)
{
    Call *read = given_call(t, "mic.read");
    Scope *scope = watch(t);
    give_chunk(t, read, label);
    given(t, "the listener reads on", scope, "call mic.read");
    return scope;
}

void let_listener_finish(Case *t)
{
    for (int i = 0; i < SILENT_CHUNKS; i++)
        feed_chunk(t, "");
    let_stack_react(t);
}

void dictate(Case *t, const char *label)
{
    always_answer(t, "stt.transcribe", text(t, "[[\"%s\", 1.0]]", label));
    feed_chunk(t, label);
    feed_chunk(t, label);
    for (int i = 0; i < SILENT_CHUNKS; i++)
        feed_chunk(t, "");
}

Call *dictate_until(Case *t, const char *label, const char *callee)
{
    feed_chunk(t, label);
    feed_chunk(t, label);
    for (int i = 0; i < SILENT_CHUNKS; i++) {
        Call *next = given_call(t, text(t, "mic.read|%s", callee));
        if (!g_str_equal(next->frame->type, "mic.read"))
            return next;
        give_chunk(t, next, "");
    }
    return given_call(t, callee);
}

const Frame *capture_command(Case *t, const char *label)
{
    const Scope *capture = feed_chunk(t, WAKE_WORD);
    dictate(t, label);
    return given(t, "a capture gives an utterance", capture,
                 text(t, "%s from listener", as_spoken(t, capture, ENTRY)));
}

static bool listens_on(Case *t, const char *topic)
{
    emit(t, topic, NULL, J({"session": "@absent"}));
    return listener_reaches(t, "before_cmd");
}

static void make_idle(Case *t, G_GNUC_UNUSED void *data)
{
    for (int i = 0; i < SILENT_CHUNKS; i++)
        feed_chunk(t, "");
    if (g_strcmp0(listener_state(t), "wakeword") == 0)
        return;
    /* The legacy request also abandons an open capture. */
    emit(t, LISTENER_WAKE, NULL, J({"session": "@absent"}));
    emit(t, "recognizer_loop:wake_up", NULL, J({"session": "@absent"}));
    let_stack_react(t);
    listener_reaches(t, "wakeword");
}

static const char *find_listen_topic(Case *t)
{
    const char *legacy = legacy_topic(t, MIC_LISTEN);
    const char *topic = listens_on(t, MIC_LISTEN) || !listens_on(t, legacy) ? MIC_LISTEN : legacy;
    emit(t, "recognizer_loop:wake_up", NULL, J({"session": "@absent"}));
    listener_reaches(t, "wakeword");
    let_stack_react(t);
    return topic;
}

static const char *listen_topic(Case *t)
{
    return once(t, "which topic opens the microphone", find_listen_topic);
}

Scope *ask_to_listen(Case *t, const char *context)
{
    const char *topic = listen_topic(t);
    if (!g_str_equal(topic, MIC_LISTEN))
        via_legacy(t);
    Scope *scope = watch(t);
    emit(t, topic, NULL, context);
    return scope;
}

/* The listener announces a capture before it is ready for one, so its state is what to wait for. */
Scope *open_microphone(Case *t, const char *context)
{
    Scope *scope = ask_to_listen(t, context);
    if (!listener_reaches(t, "before_cmd"))
        given(t, "the request opens a capture", scope, in_any_dialect(t, RECORD_STARTED));
    return scope;
}

Scope *take_microphone(Case *t)
{
    listen_topic(t); /* finding it out opens a capture, which must be over before the suite watches */
    defer(t, make_idle, NULL);
    return watch(t);
}
