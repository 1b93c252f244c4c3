#include "support/satellites.h"

static const struct route {
    CaseInfo info;
    const char *context;
} routes[] = {
    {CASE("foreign-session"), NULL},
    {CASE("no-session"), NO_SESSION},
    {CASE("no-source"), J({"source": "@absent"})},
    {CASE("from-another-participant"), J({"source": "$other_address"})},
    {CASE("one-of-several"), J({"destination": ["$peer", "$own_address"]})},
};

SUITE("BRIDGE-1/3.2/relayed-by-destination", .profile = &bridged, CASES(routes))
{
    const struct route *route = case_row(t);
    let(t, "other_address", parse(t, address_of(t, "porch")));
    let(t, "own_address", parse(t, address_of(t, "kitchen")));
    Scope *sent = note_to(t, J("$own_address"), J({"text": "$word"}), route->context);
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
                "call porch.received" J({"context": {"conform_mark": "$mark"}}));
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

static const json_t *hub_side_id(Case *t, const char *context)
{
    const json_t *id = json_at(carried(note_from(t, "kitchen", context)), "session_id");
    let(t, "sent_id",
        json_at(parse(t, context ?: J({"session": {"session_id": "$session"}})), "session.session_id"));
    if (matches(t, id, J({"@either": ["$sent_id", "shared"]})))
        absent(t, "the bridge does not map session ids, which is its choice");
    return id;
}

SUITE("BRIDGE-1/3.2/mapping-keyed-by-participant", .profile = &bridged, .alone = true)
{
    let(t, "mapped", hub_side_id(t, NULL));
    expect_value(t, "another id maps to another value",
                 hub_side_id(t, J({"session": {"session_id": "$session2"}})), J({"@not": "$mapped"}));
    disconnect_satellite(t, "kitchen");
    reconnect_satellite(t, "kitchen");
    expect_value(t, "the value is the same after a reconnect", hub_side_id(t, NULL), J("$mapped"));

    Scope *answer = note_to(t, address_of(t, "kitchen"), NULL, J({"session": {"session_id": "$mapped"}}));
    expect_carried(t, "it is mapped back on the way out", await_frame(t, answer, "call kitchen.received"),
                   J({"session_id": "$session"}));
}

SUITE("BRIDGE-1/3.2/cleanup-uses-hub-side-id", .profile = &bridged, .alone = true)
{
    let(t, "mapped", hub_side_id(t, GREETING_SESSION));
    Scope *parting = disconnect_satellite(t, "kitchen");
    close_scope(t, parting);
    if (first_frame(t, parting, "* from hivemind")->missing)
        absent(t, "the bridge announces no departure, which is its choice");
    expect_all_carry(t, "what tells of the departure has the hub's id for the session", parting,
                     "* from hivemind", J({"session_id": "$mapped"}));
}

#define OWN_KEYS \
    J({"x_trace": {"hops": [1, null, "ü"]}, "x_flag": false, "utterance_id": "$id", "lang": "de-DE"})

/* The session is section 3.4's affair. A source may be replaced in either direction. */
static void expect_context_unchanged(Case *t, const Frame *relayed, const char *sent)
{
    json_t *context = copy(t, relayed->context);
    for (const char *const *key =
             (const char *const[]){"session", "source", "conform_mark", "conform_tag", NULL};
         *key; key++)
        json_object_del(context, *key);
    json_t *wanted = parse(t, sent), *value;
    expect_value(t, "the destination is unchanged", json_at(relayed->context, "destination"),
                 dump(t, json_object_get(wanted, "destination")));
    expect_value(t, "the other keys are unchanged", context, OWN_KEYS);

    const char *key, *added = NULL;
    json_object_foreach (context, key, value)
        if (!json_object_get(wanted, key))
            added = added ? text(t, "%s, %s", added, key) : key;
    expect_that(t, "no key is added", !added, added);
}

static const struct direction {
    CaseInfo info;
    bool inbound;
} directions[] = {{CASE("inbound"), true}, {CASE("outbound"), false}};

SUITE("BRIDGE-1/3.2/context-unchanged", .profile = &bridged, CASES(directions))
{
    const struct direction *direction = case_row(t);
    const char *destination = direction->inbound ? J("audio") : address_of(t, "kitchen");
    const char *sent = merged(t, OWN_KEYS, text(t, "{\"destination\": %s}", destination));
    const Frame *relayed = direction->inbound
                               ? note_from(t, "kitchen", sent)
                               : given(t, "the participant gets the message",
                                       note_to(t, destination, NULL, sent), "call kitchen.received");
    expect_context_unchanged(t, relayed, sent);
}
