#include "support/satellites.h"

static const struct route {
    CaseInfo info;
    const char *context;
} routes[] = {
    {CASE("foreign-session"), NULL},
    {CASE("no-session"), NO_SESSION},
    {CASE("no-source"), J({"source": "@absent"})},
    {CASE("from-another-participant"), J({"source": "$other_address"})},
};

SUITE("BRIDGE-1/3.2/relayed-by-destination", .profile = &bridged, CASES(routes))
{
    const struct route *route = case_row(t);
    let(t, "other_address", address_of(t, "porch"));
    const json_t *address = address_of(t, "kitchen");
    Scope *sent = note_to(t, address, J({"text": "$word"}), route->context);
    given_reachable(t, "kitchen");
    let_stack_finish(t);
    const Frame *call = first_frame(t, sent, "call kitchen.received");
    expect_match(t, "the participant gets the message", call,
                 J({"data": {"message": {"type": "conform.note", "data": {"@exact": {"text": "$word"}}}}}));
    if (!call->missing)
        expect_one(t, "it gets it once", sent, "call kitchen.received");
}

/* Both use one session id, so only the destination tells whose the answers are. */
SUITE("BRIDGE-1/3.2/only-the-addressee", .profile = &bridged)
{
    note_from(t, "porch", NULL);
    reserve_calls(t, "third.match"); /* it can come before the satellite reports that it has sent */
    Scope *turn = send_up(t, "kitchen", entry_topic(t), J({"utterances": ["$word"], "lang": "en-US"}), NULL);
    claim(t, given_call(t, "third.match"), "$skill:go");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    forward_from(t, dispatch, SPEAK, J({"utterance": "hello", "lang": "en-US"}), NULL);
    finish_turn(t, turn);
    expect(t, "the speaker gets the answer", turn,
           "call kitchen.received" J({"data": {"message": {"data": {"utterance": "hello"}}}}));
    expect(t, "the speaker gets the end marker", turn,
           "call kitchen.received" J({"data": {"message": {"type": "ovos.utterance.handled"}}}));
    expect_none(t, "the other gets nothing of the turn", turn,
                "call porch.received" J({"context": {"conform_mark": "$id_mark"}}));
    given_reachable(t, "porch");
}

SUITE("BRIDGE-1/3.2/groups-by-site-id", .profile = &bridged)
{
    note_from(t, "porch", J({"session": {"site_id": "porch"}}));
    Scope *sent = emit(t, NOTE, NULL, J({"session": {"session_id": "$session2", "site_id": "porch"}}));
    given_reachable(t, "porch");
    given_reachable(t, "kitchen");
    if (first_frame(t, sent, "call *.received")->missing)
        absent(t, "the bridge does not route bus messages to groups, which is its choice");
    expect(t, "the site's participant gets the message", sent, "call porch.received");
    expect_none(t, "the other does not", sent, "call kitchen.received");
}

/* A note from the kitchen in this session, if the bridge gives that another id. */
static const Frame *mapped_note(Case *t, const char *session_id)
{
    session_id = expand(t, session_id);
    const Frame *note = note_from(t, "kitchen", fill(t, J({"session": {"session_id": $1}}), session_id));
    if (matches(t, session_in(note), fill(t, J({"session_id": {"@either": [$1, "shared"]}}), session_id)))
        absent(t, "the bridge does not map session ids, which is its choice");
    return note;
}

SUITE("BRIDGE-1/3.2/mapping-keyed-by-participant", .profile = &bridged, .alone = true)
{
    let(t, "mapped", json_at(session_in(mapped_note(t, "$session")), "session_id"));
    expect_session(t, "another id maps to another value", mapped_note(t, "$session2"),
                   J({"session_id": {"@not": "$mapped"}}));
    expect_session(t, "the id default is mapped like any other",
                   note_from(t, "kitchen", J({"session": {"session_id": "default"}})),
                   J({"session_id": {"@all": ["@text", {"@not": "default"}, {"@not": "$mapped"}]}}));
    disconnect_satellite(t, "kitchen");
    reconnect_satellite(t, "kitchen");
    expect_session(t, "the value is the same after a reconnect", mapped_note(t, "$session"),
                   J({"session_id": "$mapped"}));

    Scope *answer = note_to(t, address_of(t, "kitchen"), NULL, J({"session": {"session_id": "$mapped"}}));
    expect_session(t, "it is mapped back on the way out", await_frame(t, answer, "call kitchen.received"),
                   J({"session_id": "$session"}));

    /* The hub's own ids have a colon too. */
    const char *odd = "a:$session::é";
    answer = note_to(
        t, address_of(t, "kitchen"), NULL,
        fill(t, J({"session": {"session_id": $1}}), json_at(session_in(mapped_note(t, odd)), "session_id")));
    expect_session(t, "so is an id with colons", await_frame(t, answer, "call kitchen.received"),
                   fill(t, J({"session_id": $1}), expand(t, odd)));
}

SUITE("BRIDGE-1/3.2/cleanup-uses-hub-side-id", .profile = &bridged, .alone = true)
{
    const json_t *mapped = json_at(session_in(mapped_note(t, "shared")), "session_id"); /* the greeting's */
    Scope *parting = disconnect_satellite(t, "kitchen");
    close_scope(t, parting);
    if (first_frame(t, parting, "* from hivemind")->missing)
        absent(t, "the bridge announces no departure, which is its choice");
    expect_each_session(t, "what tells of the departure has the hub's id for the session", parting,
                        "* from hivemind", fill(t, J({"session_id": $1}), mapped));
}

#define OWN_KEYS \
    J({"x_trace": {"hops": [1, null, "ü"]}, "x_flag": false, "utterance_id": "$id", "lang": "de-DE"})

static const struct direction {
    CaseInfo info;
    bool inbound;
} directions[] = {{CASE("inbound"), true}, {CASE("outbound"), false}};

SUITE("BRIDGE-1/3.2/context-unchanged", .profile = &bridged, CASES(directions))
{
    const struct direction *direction = case_row(t);
    const json_t *destination = direction->inbound ? parse(t, J("audio")) : address_of(t, "kitchen");
    const char *sent = merged(t, OWN_KEYS, fill(t, J({"destination": $1}), destination));
    const Frame *relayed = direction->inbound
                               ? note_from(t, "kitchen", sent)
                               : given(t, "the participant gets the message",
                                       note_to(t, destination, NULL, sent), "call kitchen.received");
    expect_value(t, "the destination is unchanged", json_at(relayed->context, "destination"),
                 dump(t, destination));
    expect_match(t, "the other keys are unchanged", relayed, nested(t, "context", OWN_KEYS));
    /* The session is section 3.4's affair. A source may be replaced in either direction. */
    const char *known = merged(t, sent, J({"session": 1, "source": 1, "conform_mark": 1, "conform_tag": 1}));
    expect_text(t, "no key is added", other_keys(t, relayed->context, known), NULL);
}
