#include "support/satellites.h"

const Profile bridged = {
    .name = "bridged",
    .unsplit = true,
    .boot_seconds = 6,
    .needs = CORE | HIVEMIND | SATELLITES,
    .packages = "hivemind-ovos-agent-plugin hivemind-websocket-protocol",
};

void order_satellites(Case *t, const char *expression)
{
    Call *desk = await_call(t, "satellites.desk");
    if (desk->frame->missing)
        cannot_judge(t, "the satellites do not answer");
    run_python(t, desk, expression);
    dismiss(t, desk);
}

Scope *send_up(Case *t, const char *satellite, const char *topic, const char *data, const char *context)
{
    unsigned number = 0;
    while (!first_time(t, text(t, "mark %u", number)))
        number++;
    let(t, "mark", expand(t, text(t, "$id_mark%u", number)));
    json_t *whole =
        parse(t, merged(t, J({"conform_mark": "$mark", "session": {"session_id": "$session"}}), context));
    drop_absent_members(whole);
    drop_absent_members(json_object_get(whole, "session"));

    Scope *scope = watch(t);
    order_satellites(t, fill(t, PY($1.send({"type": $2, "data": $3, "context": $4})), as_python(satellite),
                             expand(t, topic), parse(t, data), whole));
    return scope;
}

const Frame *note_from(Case *t, const char *satellite, const char *context)
{
    Scope *scope = send_up(t, satellite, NOTE, NULL, context);
    return given(t, "the bridge puts the message on the bus", scope,
                 NOTE " from hivemind" J({"context": {"conform_mark": "$mark"}}));
}

const char *address_of(Case *t, const char *satellite)
{
    const json_t *source = json_at(note_from(t, satellite, NULL)->context, "source");
    given_value(t, "the satellite has an address", source, J("@text"));
    return dump(t, source);
}

Scope *note_to(Case *t, const char *destination, const char *data, const char *context)
{
    return emit(t, NOTE, data,
                merged(t, text(t, "{\"source\": \"skills\", \"destination\": %s}", destination), context));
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
    order_satellites(t, fill(t, PY($1.connect()), as_python(satellite)));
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
    order_satellites(t, fill(t, PY($1.disconnect()), as_python(satellite)));
    await_frame(t, scope, "* from hivemind");
    let_stack_react(t);
    return scope;
}
