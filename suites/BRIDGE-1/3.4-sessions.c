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
    expect_carried(t, "the session has an id, and each field its wire type",
                   note_from(t, "kitchen", sent->context), well_typed_session(t));
}

SUITE("BRIDGE-1/3.4/outbound-has-session", .profile = &bridged)
{
    const char *session = merged(t, full_session(t), J({"x_vendor": [1, null], "location": {"floor": 3}}));
    const Frame *note = note_from(t, "kitchen", NULL);
    let(t, "mapped", json_at(carried(note), "session_id"));
    Scope *answer = note_to(t, address_of(t, "kitchen"), NULL,
                            text(t, "{\"session\": %s}", merged(t, session, J({"session_id": "$mapped"}))));
    expect_carried(t, "the participant gets the whole session",
                   given(t, "the participant gets the message", answer, "call kitchen.received"),
                   text(t, "{\"@exact\": %s}", session));
}

/* The keys of the relayed session that the participant did not send, or NULL. */
static const char *keys_added(Case *t, const Frame *relayed, const char *sent)
{
    const char *key, *added = NULL;
    json_t *value, *known = parse(t, sent);
    json_object_foreach ((json_t *)carried(relayed), key, value)
        if (!json_object_get(known, key) && !g_str_equal(key, "session_id"))
            added = added ? text(t, "%s, %s", added, key) : key;
    return added;
}

static const struct relayed {
    CaseInfo info;
    bool full;
} relayeds[] = {{CASE("bare"), false}, {CASE("full"), true}};

SUITE("BRIDGE-1/3.4.1/session-not-modified", .profile = &bridged, CASES(relayeds))
{
    const struct relayed *row = case_row(t);
    const char *session = merged(t, row->full ? full_session(t) : NULL, J({"x_vendor": [1, null]}));
    const Frame *note = note_from(t, "kitchen", text(t, "{\"session\": %s}", session));
    expect_carried(t, "each field keeps its value", note, merged(t, session, J({"session_id": "@text"})));
    const char *added = keys_added(t, note, session);
    expect_that(t, "no field is added", !added, added);
}

SUITE("BRIDGE-1/3.4.2/managed-ids-distinct", .profile = &bridged)
{
    let(t, "first_id", json_at(carried(note_from(t, "kitchen", NO_SESSION)), "session_id"));
    expect_carried(t, "two participants get two ids", note_from(t, "porch", NO_SESSION),
                   J({"session_id": {"@all": ["@text", {"@not": "$first_id"}]}}));
    expect_carried(t, "a participant keeps its own, which is not the device's",
                   note_from(t, "kitchen", NO_SESSION),
                   J({"session_id": {"@all": ["$first_id", {"@not": "default"}]}}));
}

SUITE("BRIDGE-1/3.4.2/session-materialized", .profile = &bridged)
{
    Scope *scope = watch(t);
    note_from(t, "kitchen", NO_SESSION);
    expect_all_carry(t, "the session has an id and no other field", scope, NOTE,
                     merged(t, all_fields_as(t, J("@absent")), J({"session_id": "@text"})));
}

/* To a program that knows nothing of sessions, the client library is the near end of the bridge. */
static Scope *say_through_library(Case *t)
{
    let(t, "entry", entry_topic(t));
    Scope *turn = watch(t);
    order_satellites(
        t,
        PY(from ovos_bus_client.message import Message; kitchen.client.emit(Message($entry, {"utterances": [$word], "lang": "en-US"}, {}))));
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
                     text(t, "{\"session\": %s}", written));
    const Frame *end =
        given(t, "the participant gets the end marker", turn,
              "call kitchen.received" J({"data": {"message": {"type": "ovos.utterance.handled"}},
                                         "context": {"session": {"active_handlers": {"@has":
                                         {"skill_id": "$skill"}}}}}));
    given_value(t, "it has the handler's write", carried(end), written);
    given_reachable(t, "kitchen");

    Scope *next = say_through_library(t);
    expect_carried(t, "the next utterance has it too",
                   await_frame(t, next, text(t, "%s from hivemind", entry_topic(t))),
                   merged(t, written, J({"active_handlers": {"@has": {"skill_id": "$skill"}}})));
    await_frame(t, next, END_MARKER);
    given_reachable(t, "kitchen");
}
