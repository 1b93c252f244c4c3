#include "support/microphone.h"

/* More than ends a command, so that none of its speech is left in the listener's look-back buffer. */
#define SILENT_CHUNKS 4
#define STATE_POLLS 10
#define NO_SESSION J({"session": "@absent"})

static const char *listener_state(Case *t)
{
    const Scope *query = emit(t, "recognizer_loop:state.get", NULL, NO_SESSION);
    return json_text_at(await_frame(t, query, "recognizer_loop:state")->data, "state");
}

bool await_listener_state(Case *t, const char *wanted)
{
    for (int polls = 0; polls < STATE_POLLS; polls++) {
        const char *state = listener_state(t);
        if (!state || g_str_equal(state, wanted))
            return state != NULL;
        let_stack_react(t);
    }
    return false;
}

/* Its next read shows that it is done with the last chunk. */
Scope *feed_chunk(Case *t, const char *label)
{
    Call *read = given_call(t, "mic.read");
    Scope *scope = watch(t);
    answer(t, read, fill(t, J($1), expand(t, label)));
    given(t, "the listener reads on", scope, "call mic.read");
    return scope;
}

static void feed_silence(Case *t)
{
    for (int i = 0; i < SILENT_CHUNKS; i++)
        feed_chunk(t, "");
}

void let_listener_finish(Case *t)
{
    feed_silence(t);
    let_stack_react(t); /* its next read can overtake what it emitted */
}

void dictate(Case *t, const char *label)
{
    always_answer(t, "stt.transcribe", fill(t, J([[$1, 1.0]]), expand(t, label)));
    feed_chunk(t, label);
    feed_chunk(t, label);
    feed_silence(t);
}

Call *dictate_until(Case *t, const char *label, const char *callee)
{
    feed_chunk(t, label);
    feed_chunk(t, label);
    for (int i = 0; i < SILENT_CHUNKS; i++) {
        Call *next = given_call(t, text(t, "mic.read|%s", callee));
        if (!g_str_equal(next->frame->type, "mic.read"))
            return next;
        answer(t, next, J(""));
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
    emit(t, topic, NULL, NO_SESSION);
    return await_listener_state(t, "before_cmd");
}

static void make_idle(Case *t, G_GNUC_UNUSED void *data)
{
    feed_silence(t);
    if (g_strcmp0(listener_state(t), "wakeword") == 0)
        return;
    /* The legacy request also abandons an open capture. */
    emit(t, LISTENER_WAKE, NULL, NO_SESSION);
    emit(t, "recognizer_loop:wake_up", NULL, NO_SESSION);
    await_listener_state(t, "wakeword");
}

static const char *find_listen_topic(Case *t)
{
    const char *legacy = legacy_topic(t, MIC_LISTEN);
    const char *topic = listens_on(t, MIC_LISTEN) || !listens_on(t, legacy) ? MIC_LISTEN : legacy;
    emit(t, "recognizer_loop:wake_up", NULL, NO_SESSION);
    await_listener_state(t, "wakeword");
    let_stack_react(t); /* for the signal of waking */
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
    if (!await_listener_state(t, "before_cmd"))
        given(t, "the request opens a capture", scope, in_any_dialect(t, RECORD_STARTED));
    return scope;
}

Scope *use_listener(Case *t)
{
    needs_puppets(t, LISTENER);
    listen_topic(t); /* finding it out opens a capture, which must be over before the suite watches */
    defer(t, make_idle, NULL);
    return watch(t);
}
