#include "support/satellites.h"

static const struct sent {
    CaseInfo info;
    const char *context;
} sents[] = {
    {CASE("named"), NULL},
    {CASE("no-session"), NO_SESSION},
    {CASE("empty-session"), J({"session": {"session_id": "@absent"}})},
    {CASE("null-session"), J({"session": null})},
    {CASE("null-fields"), J({"session": {"session_id": null, "lang": null, "persona_id": null}})},
};

SUITE("BRIDGE-1/3.4/inbound-has-valid-session", .profile = &bridged, CASES(sents))
{
    const struct sent *sent = case_row(t);
    expect_session(t, "the session has an id, and each field its wire type",
                   note_from(t, "kitchen", sent->context), well_typed_session(t));
}

SUITE("BRIDGE-1/3.4/outbound-has-session", .profile = &bridged)
{
    const char *session = merged(t, full_session(t), J({"x_vendor": [1, null], "location": {"floor": 3}}));
    const json_t *id = json_at(session_in(note_from(t, "kitchen", NULL)), "session_id");
    const char *on_the_hub = merged(t, session, fill(t, J({"session_id": $1}), id));
    Scope *answer = note_to(t, address_of(t, "kitchen"), NULL, nested(t, "session", on_the_hub));
    expect_session(t, "the participant gets the whole session",
                   given(t, "the participant gets the message", answer, "call kitchen.received"),
                   nested(t, "@exact", session));
}

static const struct relayed {
    CaseInfo info;
    bool full;
} relayeds[] = {{CASE("bare"), false}, {CASE("full"), true}};

SUITE("BRIDGE-1/3.4.1/session-not-modified", .profile = &bridged, CASES(relayeds))
{
    const struct relayed *row = case_row(t);
    const char *session = merged(t, row->full ? full_session(t) : NULL, J({"x_vendor": [1, null]}));
    const Frame *note = note_from(t, "kitchen", nested(t, "session", session));
    const char *kept = merged(t, session, J({"session_id": "@text"}));
    expect_session(t, "each field keeps its value", note, kept);
    expect_text(t, "no field is added", other_keys(t, session_in(note), kept), NULL);
    if (!row->full)
        return;

    /* A test for truth would take these for omitted. */
    const char *empty = J({"x_count": 0, "x_flag": false, "x_text": "", "location": {"lat": 0, "lon": 0}});
    expect_session(t, "so does one that is zero or false",
                   note_from(t, "kitchen", nested(t, "session", empty)), empty);
    expect_session(
        t, "nothing of them is in the next message", note_from(t, "kitchen", NULL),
        J({"x_vendor": "@absent", "x_count": "@absent", "persona_id": "@absent", "intent_context": "@empty"}));
}

SUITE("BRIDGE-1/3.4.2/managed-ids-distinct", .profile = &bridged)
{
    const json_t *id = json_at(session_in(note_from(t, "kitchen", NO_SESSION)), "session_id");
    expect_session(t, "two participants get two ids", note_from(t, "porch", NO_SESSION),
                   fill(t, J({"session_id": {"@all": ["@text", {"@not": $1}]}}), id));
    expect_session(t, "a participant keeps its own, which is not the device's",
                   note_from(t, "kitchen", NO_SESSION),
                   fill(t, J({"session_id": {"@all": [$1, {"@not": "default"}]}}), id));
}

SUITE("BRIDGE-1/3.4.2/session-materialized", .profile = &bridged)
{
    Scope *scope = watch(t);
    note_from(t, "kitchen", NO_SESSION);
    const char *bare = merged(t, all_fields_as(t, J("@absent")), J({"session_id": "@text"}));
    expect_text(t, "the session has an id and no other field", session_faults(t, scope, NOTE, bare), NULL);
}

/* To a program that knows nothing of sessions, the client library is the near end of the bridge. */
static Scope *say_through_library(Case *t)
{
    Scope *turn = watch(t);
    run_on_satellites(
        t, fill(t, PY(from ovos_bus_client.message import Message;
                      kitchen.client.emit(Message($1, {"utterances": [$word], "lang": "en-US"}, {}))),
                entry_topic(t)));
    return turn;
}

SUITE("BRIDGE-1/3.4.2/updates-carried-on", .profile = &bridged, .alone = true)
{
    reserve_calls(t, "third.match"); /* it can come before the satellite reports that it has sent */
    Scope *turn = say_through_library(t);
    claim(t, given_call(t, "third.match"), "$skill:go");
    always_answer(t, "third.match", NULL);
    const char *written = J({"intent_context": {"$id": {"value": "tea", "turns_remaining": 1}}});
    complete_handler(t, given(t, "the claim is dispatched", turn, "$skill:go"),
                     nested(t, "session", written));
    const Frame *end =
        given(t, "the participant gets the end marker", turn,
              "call kitchen.received" J({"data": {"message": {"type": "ovos.utterance.handled"}},
                                         "context": {"session": {"active_handlers": {"@has":
                                         {"skill_id": "$skill"}}}}}));
    given_match(t, "it has the handler's write", end, nested(t, "context.session", written));
    given_reachable(t, "kitchen");

    Scope *next = say_through_library(t);
    expect_session(t, "the next utterance has it too",
                   await_frame(t, next, text(t, "%s from hivemind", entry_topic(t))),
                   merged(t, written, J({"active_handlers": {"@has": {"skill_id": "$skill"}}})));
    await_frame(t, next, END_MARKER);
    given_reachable(t, "kitchen");
}
