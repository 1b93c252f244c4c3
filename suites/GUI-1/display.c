#include "GUI-1/display.h"

const Profile with_gui_adapters = {
    .name = "gui-adapters",
    .needs = GUI,
    .setup.puppets =
        J({"opm.gui_adapter": {"screen-a": "conform_gui:ScreenA", "screen-b": "conform_gui:ScreenB"}}),
};

static Scope *request(Case *t, const char *topic, const char *namespace, const char *data,
                      const char *context)
{
    json_t *payload = parse(t, merged(t, data, fill(t, J({"__from": $1}), expand(t, namespace))));
    drop_absent_members(payload);
    Scope *since = watch(t);
    emit(t, topic, dump(t, payload), context);
    return since;
}

Scope *request_page(Case *t, const char *namespace, const char *fields, const char *context)
{
    const char *data = merged(t, J({"page_names": ["SYSTEM_text"], "index": 0, "__idle": 30}), fields);
    return request(t, "gui.page.show", namespace, data, context);
}

Scope *request_values(Case *t, const char *namespace, const char *values, const char *context)
{
    return request(t, "gui.value.set", namespace, values, context);
}

Scope *request_clear(Case *t, const char *namespace, const char *context)
{
    return request(t, "gui.clear.namespace", namespace, NULL, context);
}

static void clear_display(Case *t, G_GNUC_UNUSED void *data)
{
    static const char *const contexts[] = {NULL, J({"session": {"session_id": "$session2"}}),
                                           J({"session": {"session_id": "default"}})};
    back_to_back(t, true);
    for (size_t i = 0; i < G_N_ELEMENTS(contexts); i++) {
        request_clear(t, "$skill", contexts[i]);
        request_clear(t, "$skill2", contexts[i]);
    }
    back_to_back(t, false);
}

/* Adapters are constructed before the service is ready, so there is nothing to wait for. */
static const Frame *adapter_made(Case *t)
{
    return first_frame(t, since_boot(t), "call screen-a.construct");
}

Display open_display(Case *t)
{
    Display display = {!adapter_made(t)->missing, watch(t)};
    defer(t, clear_display, NULL);
    if (!display.adapters) {
        via_legacy(t);
        connect_socket(t, "display", "$port_gui", "/gui");
        let_stack_react(t); /* the service lists a client after the handshake */
    }
    return display;
}

Display given_adapters(Case *t)
{
    needs_puppets(t, GUI);
    given_text(t, "the service loads adapters",
               adapter_made(t)->missing ? "none is constructed" : "constructed", "constructed");
    return open_display(t);
}

static const char *adapter_event(Case *t, const char *event, const char *namespace)
{
    return text(t, "call screen-a.%s %s", event,
                fill(t, J({"data": {"skill_id": $1}}), expand(t, namespace)));
}

static const char *socket_event(Case *t, const char *topics, const char *namespace)
{
    return text(t, "socket %s %s", topics, fill(t, J({"namespace": $1}), expand(t, namespace)));
}

const char *page_shown(Case *t, Display display, const char *namespace)
{
    if (display.adapters)
        return adapter_event(t, "template", namespace);
    return socket_event(t, "mycroft.events.triggered", namespace);
}

const char *namespace_removed(Case *t, Display display, const char *namespace)
{
    if (display.adapters)
        return adapter_event(t, "deactivated", namespace);
    /* The websocket gives only a position. */
    return fill(t, "gui.namespace.removed" J({"data": {"skill_id": $1}}), expand(t, namespace));
}

const Frame *given_shown(Case *t, Display display, const char *namespace, const char *fields,
                         const char *context)
{
    return given(t, "a page is shown", request_page(t, namespace, fields, context),
                 page_shown(t, display, namespace));
}

const json_t *given_values_set(Case *t, Display display, const char *update)
{
    const char *arrival = display.adapters ? "call screen-a.update" J({"data": {"data": {"mark": $1}}})
                                           : "socket mycroft.session.set" J({"data": {"mark": $1}});
    given(t, "values reach the display", request_values(t, "$skill", update, NULL),
          fill(t, arrival, json_at(parse(t, update), "mark")));
    let_stack_react(t); /* the websocket has a frame for each key */

    json_t *values = copy(t, NULL);
    EACH_FRAME (call, all_frames(t, display.seen, adapter_event(t, "update", "$skill")))
        values = copy(t, json_at(call->data, "data"));
    const char *changes = socket_event(t, "mycroft.session.set|mycroft.session.delete", "$skill");
    EACH_FRAME (change, all_frames(t, display.seen, changes)) {
        if (change->data)
            json_object_update(values, copy(t, change->data));
        else
            json_object_del(values, json_text_at(change->json, "property"));
    }
    return values;
}

const json_t *activated_page(Case *t, Display display, const char *fields)
{
    const Frame *shown =
        await_frame(t, request_page(t, "$skill", fields, NULL), page_shown(t, display, "$skill"));
    if (display.adapters || shown->missing)
        return json_at(shown->data, "template");
    /* The websocket numbers the pages in the order in which it announced them. */
    json_t *pages = parse(t, J([]));
    EACH_FRAME (added, all_frames(t, display.seen, socket_event(t, "mycroft.gui.list.insert", "$skill")))
        json_array_extend(pages, copy(t, added->data));
    return json_at(json_array_get(pages, (size_t)json_number_value(json_at(shown->data, "number"))), "page");
}
