#include "support/persona.h"
#include "support/poll.h"

SUITE("PERSONA-1/8.1/speaks-in-order", .profile = &with_personas)
{
    Turn *turn = say_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    answer(t, given_call(t, SENTENCE), J("$word4."));
    answer(t, given_call(t, SENTENCE), J("$word5."));
    answer(t, given_call(t, SENTENCE), J("$word6."));
    given_end(t, turn);
    const char *spoken = "";
    EACH_FRAME (speech, all_frames(t, turn, SPEAK))
        spoken = text(t, "%s%s%s", spoken, *spoken ? " " : "", json_text_at(speech->data, "utterance") ?: "");
    expect_text(t, "all of it is spoken, in order", *spoken ? spoken : "missing", "$word4. $word5. $word6.");
}

static void expect_speech_derived(Case *t, const char *label, const char *utterance)
{
    Turn *turn = say_with(
        t, fill(t, J({"utterances": [$1], "lang": "en-US"}), expand(t, utterance)),
        J({"source": "$peer", "destination": "$peer2", "room": "attic",
           "session": {"persona_id": "marigold", "pipeline": ["ovos-persona-pipeline-plugin-high"]}}));
    const Frame *dispatch = given(t, "the plugin claims", turn, PERSONA_DISPATCH);
    let(t, "turn_id", json_at(dispatch->context, "utterance_id") ?: parse(t, J("@absent")));
    expect_each(t, label, turn, as_spoken(t, turn, SPEAK),
                J({"context": {"source": "$peer2", "destination": "$peer", "room": "attic",
                               "utterance_id": "$turn_id", "session": {"session_id": "$session"}}}));
    await_frame(t, turn, END_MARKER);
}

SUITE("PERSONA-1/8.1/speech-derived", .profile = &with_personas)
{
    let_engine_reply(t);
    always_answer(t, SENTENCE J({"data": {"index": 1}}), J("$word_more"));
    expect_speech_derived(t, "it goes back to the asker, in the same turn", SMALL_TALK);
    expect_speech_derived(t, "so does the answer to a command", LIST_PERSONAS);
    expect_speech_derived(t, "so does that to a check", CHECK_PERSONA);
    expect_speech_derived(t, "so does that to a one-off query", ASK_ABOUT_WORD("horatio"));
    expect_speech_derived(t, "so does that to a summon", SUMMON_MARIGOLD);
    expect_speech_derived(t, "so does that to a release", RELEASE_PERSONA);
}

SUITE("PERSONA-1/8.3/prompt-listens", .profile = &with_personas)
{
    Turn *turn = say_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    answer(t, given_call(t, SENTENCE), J("Which one do you mean?"));
    given_end(t, turn);
    expect_match(t, "the question reopens the microphone",
                 given(t, "it is spoken", turn, as_spoken(t, turn, SPEAK)), J({"data": {"listen": true}}));
}

SUITE("PERSONA-1/8.3/converse-dispatch", .profile = &with_personas, .seconds = 3)
{
    Exchange earlier = talk_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    given_answerer(t, "the persona answers", earlier, "marigold");
    Scope *follow_up =
        emit(t, PERSONA_PLUGIN ":converse", J({"utterance": "$word4", "lang": "en-US", "slots": {}}),
             nested(t, "session", earlier.session));
    expect(t, "the follow-up reaches the persona", follow_up,
           "call " SENTENCE J({"data": {"said": {"@has": "$word4"}}}));
}

/* What is left of a session without the fields that any dispatch changes. */
static const json_t *apart_from_handlers(Case *t, Exchange exchange)
{
    json_t *session = parse(t, exchange.session);
    json_object_del(session, "active_handlers");
    json_object_del(session, "converse_handlers");
    json_object_del(session, "active_skills");
    return session;
}

SUITE("PERSONA-1/8.4/summary-in-session", .profile = &with_personas)
{
    Exchange summon = given_summoned(t, NULL);
    Exchange chat = talk_to_persona(t, SMALL_TALK, summon.session);
    given_answerer(t, "the persona answers", chat, "marigold");
    bool same = json_same(apart_from_handlers(t, summon), apart_from_handlers(t, chat));
    expect_text(t, "the exchange leaves a trace in the session", same ? "no field changed" : "a change",
                "a change");
}

static const struct stop {
    CaseInfo info;
    const char *utterance;
} stops[] = {{CASE("stop"), "stop"}, {CASE("global-stop"), "stop everything"}};

/* A held sentence keeps one of core's threads, so the cases run alone. */
SUITE("PERSONA-1/8.6/stop-ends-generation", .profile = &with_personas, .alone = true, CASES(stops))
{
    const struct stop *stop = case_row(t);
    Stream stopped = start_stream(t, "$session"), other = start_stream(t, "$session2");
    Turn *turn = say(t, stop->utterance,
                     merged(t, stopped.session, J({"pipeline": ["ovos-stop-pipeline-plugin-high"]})));
    given_match(t, "the stop plugin claims", poll_dispatch(t, turn), J({}));
    let_stack_finish(t);
    Scope *silence = expect_stream_ceases(t, &stopped);

    answer(t, other.next, J("$word_other"));
    expect(t, "another session's answer goes on", other.turn,
           text(t, "%s" J({"data": {"utterance": "$word_other"}}), in_any_dialect(t, SPEAK)));
    dismiss(t, await_call(t, SENTENCE J({"data": {"asked_in": "$session2"}})));

    let_stack_finish(t);
    close_scope(t, silence);
    Turn *next = say_to_persona(t, SMALL_TALK, WITH_MARIGOLD);
    answer(t, await_call(t, SENTENCE J({"data": {"asked_in": "$session", "index": 0}})), J("$word_next"));
    expect(t, "the stopped session's next question is answered", next,
           text(t, "%s" J({"data": {"utterance": "$word_next"}}), in_any_dialect(t, SPEAK)));
    dismiss(t, await_call(t, SENTENCE J({"data": {"asked_in": "$session", "index": 1}})));
}
