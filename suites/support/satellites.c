#include "support/satellites.h"

const Profile bridged = {
    .name = "bridged",
    .unsplit = true,
    .boot_seconds = 6,
    .needs = CORE | HIVEMIND | SATELLITES,
    .packages = "hivemind-ovos-agent-plugin hivemind-websocket-protocol",
};

void run_on_satellites(Case *t, const char *source)
{
    Call *desk = await_call(t, "satellites.desk");
    if (desk->frame->missing)
        cannot_judge(t, "the satellites do not answer");
    run_python(t, desk, source);
    dismiss(t, desk);
}

static json_t *message_of(Case *t, const char *topic, const char *data, const char *context)
{
    json_t *whole =
        parse(t, merged(t, J({"conform_mark": "$id_mark", "session": {"session_id": "$session"}}), context));
    drop_absent_members(whole);
    drop_absent_members(json_object_get(whole, "session"));
    return parse(
        t, fill(t, J({"type": $1, "data": $2, "context": $3}), expand(t, topic), parse(t, data), whole));
}

Scope *send_up(Case *t, const char *satellite, const char *topic, const char *data, const char *context)
{
    Scope *scope = watch(t);
    run_on_satellites(t, fill(t, PY($1.send($2)), as_python(satellite), message_of(t, topic, data, context)));
    return scope;
}

/* The hub has eight threads for queries, and one that core does not hear holds its thread for ten seconds. So
 * in company a query could wait behind those of other cases. */
const WayIn ways_in[] = {
    {CASE("main"), NULL, NULL},
    {CASE("legacy-topic"), NULL, "recognizer_loop:utterance"},
    {CASE("query", .alone = true), J({"msg_type": "query"}), "recognizer_loop:utterance"},
    {CASE("cascade", .alone = true), J({"msg_type": "cascade"}), "recognizer_loop:utterance"},
    {CASE("escalate"), J({"msg_type": "escalate", "target_site_id": "hub"}), NULL},
    {CASE("propagate"), J({"msg_type": "propagate", "target_site_id": "hub"}), NULL},
};

const Frame *utterance_from(Case *t, const char *satellite, const WayIn *way, const char *context)
{
    /* A query keeps nothing of the context, so the words tell which utterance it is. */
    json_t *earlier = notes(t, "utterances sent up");
    json_array_append(earlier, json_null());
    const char *data =
        fill(t, J({"utterances": ["$word $nonce $1"], "lang": "en-US"}), json_array_size(earlier));
    const char *envelope = fill(t, J({"msg_type": "bus", "payload": $1}),
                                message_of(t, way->topic ?: entry_topic(t), data, context));
    if (way->envelope)
        envelope = merged(t, way->envelope, nested(t, "payload", envelope));

    Scope *scope = watch(t), *everything = watch_stack(t); /* a query's end marker has no mark of the case */
    run_on_satellites(t, fill(t, PY($1.send_envelope($2)), as_python(satellite), parse(t, envelope)));
    const Frame *relayed =
        given(t, "the bridge puts the utterance on the bus", scope,
              text(t, "%s from hivemind %s", in_any_dialect(t, ENTRY), nested(t, "data", data)));
    const char *in_its_session =
        fill(t, J({"context": {"session": {"session_id": $1}}}), json_at(session_in(relayed), "session_id"));
    await_frame(t, after(t, everything, relayed), text(t, END_MARKER " %s", in_its_session));
    return relayed;
}

const Frame *note_from(Case *t, const char *satellite, const char *context)
{
    unsigned number = 0;
    while (!first_time(t, text(t, "note %u", number)))
        number++;
    const char *mark = fill(t, J({"conform_mark": "$id_note$1"}), number);
    Scope *scope = send_up(t, satellite, NOTE, NULL, merged(t, mark, context));
    return given(t, "the bridge puts the message on the bus", scope,
                 text(t, NOTE " from hivemind %s", nested(t, "context", mark)));
}

const json_t *address_of(Case *t, const char *satellite)
{
    const json_t *source = json_at(note_from(t, satellite, NULL)->context, "source");
    given_value(t, "the satellite has an address", source, J("@text"));
    return source;
}

Scope *note_to(Case *t, const json_t *destination, const char *data, const char *context)
{
    return emit(t, NOTE, data,
                merged(t, fill(t, J({"source": "skills", "destination": $1}), destination), context));
}

void given_reachable(Case *t, const char *satellite)
{
    given(t, text(t, "%s can be reached", satellite), note_to(t, address_of(t, satellite), NULL, NULL),
          text(t, "call %s.received", satellite));
}

void reconnect_satellite(Case *t, const char *satellite)
{
    if (!first_time(t, text(t, "%s is back", satellite)))
        return;
    allow_seconds(t, 10);
    run_on_satellites(t, fill(t, PY($1.connect()), as_python(satellite)));
    allow_seconds(t, 0);
    note_from(t, satellite, NULL);
}

static void undo_disconnect(Case *t, void *satellite)
{
    reconnect_satellite(t, satellite);
}

Scope *disconnect_satellite(Case *t, const char *satellite)
{
    Scope *scope = watch(t);
    defer(t, undo_disconnect, (void *)satellite);
    run_on_satellites(t, fill(t, PY($1.disconnect()), as_python(satellite)));
    await_frame(t, scope, "* from hivemind");
    let_stack_react(t); /* the hub may say more of the departure */
    return scope;
}
