/* A trace does not show what a bridge was given, so these judge the hub and the satellites. */
#include "support/answers.h"

MONITOR(
    "BRIDGE-1/3.3/site-not-overwritten", .label = "each event of a turn has the utterance's site",
    .topics = ENTRY "|" MATCHED "|" UNMATCHED "|" HANDLER_START "|" HANDLER_COMPLETE "|" HANDLER_ERROR
                    "|" END_MARKER,
    .passes =
        J([{"type": "ovos.utterance.handle", "context": {"session": {"session_id": "a", "site_id": "b"}}},
           {"type": "ovos.utterance.handled", "context": {"session": {"session_id": "a", "site_id": "b"}}}]),
    .fails =
        J([{"type": "ovos.utterance.handle", "context": {"session": {"session_id": "a", "site_id": "b"}}},
           {"type": "ovos.utterance.handled", "context": {"session": {"session_id": "a", "site_id": "c"}}}]))
{
    const TurnFacts *turn = turn_facts(w);
    if (!turn->whole || turn->utterances != 1 || turn->markers > g_str_equal(frame->topic, END_MARKER) ||
        !named_session(frame->json))
        return;
    const json_t *sent = json_object_get(turn_state(w), "session");
    if (g_str_equal(frame->topic, ENTRY))
        json_object_set(turn_state(w), "session", (json_t *)frame->session);
    else if (*field(sent, "site_id") && field_is(sent, "session_id", frame->session_id))
        rule_holds_if(w, field_is(frame->session, "site_id", field(sent, "site_id")), "the utterance's site",
                      "another site, or none");
}

/* In a turn, a transformer may know the site. Nothing that answers a query does. */
static Fit infers_no_site(G_GNUC_UNUSED Watch *w, const json_t *request, const Heard *answer)
{
    const json_t *asked = named_session(request);
    return !field_is(asked, "session_id", answer->session_id) ? FIT_UNRELATED
           : json_at(asked, "site_id")                        ? FIT_IDLE
           : *field(answer->session, "site_id")               ? FIT_BROKEN
                                                              : FIT_KEPT;
}

MONITOR(
    "BRIDGE-1/3.3/no-site-inferred", .label = "no answer gives a site to a session that had none",
    .topics = QUERIES,
    .passes = J([{"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
                 {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a"}}}]),
    .fails =
        J([{"type": "ovos.intent.list.response"},
           {"type": "ovos.intent.list", "context": {"session": {"session_id": "a"}}},
           {"type": "ovos.intent.list.response", "context": {"session": {"session_id": "a", "site_id": "b"}}}]))
{
    rule_answers(w, frame, infers_no_site, "no site", "an answer with a site");
}

#define PATIENCE_SECONDS 5.0 /* after which a satellite may have given the turn up */
#define MOST_SESSIONS 256

/* A satellite is whoever speaks in a named session under a source. The state has, for each session in which a
 * turn has ended, the utterance that is open or null. Speech may invite an answer or an interruption. */
MONITOR(
    "BRIDGE-1/4.2.1/satellite-awaits-end-marker", .label = "a satellite sends one utterance at a time",
    .topics = ENTRY "|" SPEAK "|" END_MARKER "|ovos.mic.listen|*.get_response.enable",
    .passes =
        J([{"at": 0, "type": "ovos.utterance.handled", "context": {"session": {"session_id": "a"}}},
           {"at": 1, "type": "ovos.utterance.handle", "context": {"source": "b", "session": {"session_id": "a"}}},
           {"at": 2, "type": "ovos.utterance.speak", "context": {"session": {"session_id": "a"}}},
           {"at": 3, "type": "ovos.utterance.handle", "context": {"source": "b", "session": {"session_id": "a"}}}]),
    .fails =
        J([{"at": 0, "type": "ovos.utterance.handled", "context": {"session": {"session_id": "a"}}},
           {"at": 1, "type": "ovos.utterance.handle", "context": {"source": "b", "session": {"session_id": "a"}}},
           {"at": 2, "type": "ovos.utterance.handle", "context": {"source": "b", "session": {"session_id": "a"}}}]))
{
    if (!named_session(frame->json) || frame->at < 0)
        return;
    json_t *sessions = trace_state(w), *open = json_object_get(sessions, frame->session_id);
    const char *source = field(frame->context, "source");
    if (!g_str_equal(frame->topic, ENTRY)) {
        if (!open && json_object_size(sessions) == MOST_SESSIONS)
            json_object_clear(sessions);
        if (open || g_str_equal(frame->topic, END_MARKER))
            json_object_set_new(sessions, frame->session_id, json_null());
    } else if (open && *source && !frame->legacy && g_strcmp0(frame->sender, HARNESS_SENDER) != 0) {
        bool hasty = field_is(open, "source", source) &&
                     frame->at - json_number_value(json_at(open, "at")) < PATIENCE_SECONDS;
        rule_holds_if(w, !hasty, "an end marker between two utterances", "a second utterance before it");
        json_object_set_new(sessions, frame->session_id,
                            json_pack("{s:s, s:f}", "source", source, "at", frame->at));
    }
}
