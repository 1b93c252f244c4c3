/* A named session on its way through a turn, and on to the next. */
#include "support/answers.h"

#define OUTCOMES UNMATCHED "|" HANDLER_COMPLETE "|" HANDLER_ERROR
#define MOST_SESSIONS 256

MONITOR(
    "SESSION-2/3.2/every-message-has-session", .label = "each event of a turn is in its session",
    .topics = ENTRY "|" MATCHED "|" HANDLER_START "|" OUTCOMES "|" SPEAK "|" CANCELLED "|" END_MARKER,
    .passes =
        J([{"type": "ovos.intent.unmatched", "context": {"utterance_id": "u", "session": {"session_id": "a"}}},
           {"type": "ovos.utterance.handled", "context": {"utterance_id": "u", "session": {"session_id": "a"}}}]),
    .fails =
        J([{"type": "ovos.intent.unmatched", "context": {"utterance_id": "u", "session": {"session_id": "a"}}},
           {"type": "ovos.utterance.handled", "context": {"utterance_id": "u"}}]))
{
    const TurnFacts *turn = turn_facts(w);
    bool named = named_session(frame->json);
    if (g_str_equal(frame->topic, ENTRY))
        json_object_clear(turn_state(w));
    else if (!turn->identified || turn->utterances != 1)
        return;
    /* A handler may choose to speak on the device. */
    if (json_object_get(turn_state(w), "named") &&
        (named || !g_str_equal(frame->topic, SPEAK) || !frame->session))
        rule_holds_if(w, named, "the turn's session", worded(w, "%s has lost it", frame->type));
    else if (named)
        json_object_set_new(turn_state(w), "named", json_true());
}

/* The orchestrator may age the others at any time. */
static const char *const settled_fields[] = {"lang",
                                             "output_lang",
                                             "secondary_langs",
                                             "pipeline",
                                             "persona_id",
                                             "site_id",
                                             "fallback_handlers",
                                             "blacklisted_skills",
                                             "blacklisted_intents",
                                             "blacklisted_pipelines"};

MONITOR(
    "SESSION-2/3.3/end-marker-has-final-session",
    .label = "each end marker has the session of the turn's outcome", .topics = OUTCOMES "|" END_MARKER,
    .passes =
        J([{"type": "ovos.intent.handler.complete", "context": {"utterance_id": "u", "session": {"session_id": "a", "persona_id": "b"}}},
           {"type": "ovos.utterance.handled", "context": {"utterance_id": "u", "session": {"session_id": "a", "persona_id": "b"}}}]),
    .fails =
        J([{"type": "ovos.intent.handler.complete", "context": {"utterance_id": "u", "session": {"session_id": "a", "persona_id": "b"}}},
           {"type": "ovos.utterance.handled", "context": {"utterance_id": "u", "session": {"session_id": "a"}}}]))
{
    const TurnFacts *turn = turn_facts(w);
    if (!turn->identified || turn->utterances != 1 || frame->legacy || !named_session(frame->json))
        return;
    json_t *state = turn_state(w), *outcome = json_object_get(state, "session");
    if (!g_str_equal(frame->topic, END_MARKER)) {
        /* Of several handlers, it is not known which ended the turn. */
        json_object_set(state, "session", outcome ? json_null() : (json_t *)frame->session);
        return;
    }
    if (turn->markers > 1 || !field_is(outcome, "session_id", frame->session_id))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(settled_fields); i++) {
        const json_t *value = json_object_get(outcome, settled_fields[i]);
        if (!value_matches(w, value, J("@empty")))
            rule_holds_if(w, json_same(value, json_object_get(frame->session, settled_fields[i])),
                          "the session as the outcome had it", worded(w, "%s differs", settled_fields[i]));
    }
}

/* Sooner, the marker may not have reached the client; later, the client may have begun afresh. */
#define SOONEST_SECONDS 1.0
#define LATEST_SECONDS 30.0

MONITOR(
    "SESSION-2/3.2/client-adopts-at-the-end", .label = "a client brings back what the end marker gave it",
    .topics = ENTRY "|" END_MARKER,
    .passes =
        J([{"at": 0, "type": "ovos.utterance.handled", "context": {"session": {"session_id": "a", "active_handlers": [{}]}}},
           {"at": 5, "type": "ovos.utterance.handle", "context": {"session": {"session_id": "a", "active_handlers": [{}]}}}]),
    .fails =
        J([{"at": 0, "type": "ovos.utterance.handled", "context": {"session": {"session_id": "a", "active_handlers": [{}]}}},
           {"at": 5, "type": "ovos.utterance.handle", "context": {"session": {"session_id": "a"}}}]))
{
    if (!named_session(frame->json) || frame->at < 0)
        return;
    json_t *given = trace_state(w), *at = json_object_get(given, frame->session_id);
    double since = at ? frame->at - json_number_value(at) : -1;
    json_object_del(given, frame->session_id);
    if (json_object_size(given) == MOST_SESSIONS)
        json_object_clear(given);
    if (g_str_equal(frame->topic, END_MARKER)) {
        if (field_size(frame->session, "active_handlers"))
            json_object_set_new(given, frame->session_id, json_real(frame->at));
    } else if (since >= SOONEST_SECONDS && since <= LATEST_SECONDS && !frame->legacy &&
               g_strcmp0(frame->sender, HARNESS_SENDER) != 0) { /* a case is no client */
        rule_holds_if(
            w, json_at(frame->session, "active_handlers") || field_size(frame->session, "active_skills"),
            "the end marker's active handlers", "an utterance without them");
    }
}
