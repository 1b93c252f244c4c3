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
    json_t *payload = parse(t, data ?: "{}");
    json_object_set_new(payload, "__from", json_string(expand(t, namespace)));
    if (g_strcmp0(json_text_at(payload, "__idle"), "@absent") == 0)
        json_object_del(payload, "__idle");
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
    for (size_t i = 0; i < G_N_ELEMENTS(contexts); i++) {
        request_clear(t, "$skill", contexts[i]);
        request_clear(t, "$skill2", contexts[i]);
    }
    let_stack_react(t);
}

/* Adapters are constructed before the service is ready, so there is nothing to wait for. */
static bool adapters_loaded(Case *t)
{
    return !first_frame(t, since_boot(t), "call screen-a.construct")->missing;
}

Display open_display(Case *t)
{
    Display display = {adapters_loaded(t), watch(t)};
    defer(t, clear_display, NULL);
    if (!display.adapters) {
        via_legacy(t);
        connect_socket(t, "display", "$port_gui", "/gui");
        let_stack_react(t);
    }
    return display;
}

Display given_adapters(Case *t)
{
    given_that(t, "the service loads adapters", adapters_loaded(t), "none is constructed");
    return open_display(t);
}

static const char *adapter_event(Case *t, const char *event, const char *namespace)
{
    return text(t, "call screen-a.%s {\"data\": {\"skill_id\": \"%s\"}}", event, namespace);
}

static const char *socket_event(Case *t, const char *topics, const char *namespace)
{
    return text(t, "socket %s {\"namespace\": \"%s\"}", topics, namespace);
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
    return text(t, "gui.namespace.removed {\"data\": {\"skill_id\": \"%s\"}}", namespace);
}

const Frame *given_shown(Case *t, Display display, const char *namespace, const char *fields,
                         const char *context)
{
    return given(t, "a page is shown", request_page(t, namespace, fields, context),
                 page_shown(t, display, namespace));
}

void given_values_set(Case *t, Display display, const char *namespace, const char *values)
{
    let(t, "mark", json_at(parse(t, values), "mark"));
    given(t, "values reach the display", request_values(t, namespace, values, NULL),
          display.adapters ? "call screen-a.update" J({"data": {"data": {"mark": "$mark"}}})
                           : "socket mycroft.session.set" J({"data": {"mark": "$mark"}}));
    let_stack_react(t); /* the websocket has a frame for each key */
}

const json_t *displayed_values(Case *t, Display display, const char *namespace)
{
    json_t *values = copy(t, NULL);
    EACH_FRAME (update, all_frames(t, display.seen, adapter_event(t, "update", namespace)))
        values = copy(t, json_at(update->data, "data"));
    const char *changes = socket_event(t, "mycroft.session.set|mycroft.session.delete", namespace);
    EACH_FRAME (change, all_frames(t, display.seen, changes)) {
        if (change->data)
            json_object_update(values, copy(t, change->data));
        else
            json_object_del(values, json_text_at(change->json, "property"));
    }
    return values;
}

const json_t *activated_page(Case *t, Display display, const char *namespace, const char *fields)
{
    const Frame *shown =
        await_frame(t, request_page(t, namespace, fields, NULL), page_shown(t, display, namespace));
    if (display.adapters || shown->missing)
        return json_at(shown->data, "template");
    /* The websocket numbers the pages in the order in which it announced them. */
    json_t *pages = parse(t, "[]");
    EACH_FRAME (added, all_frames(t, display.seen, socket_event(t, "mycroft.gui.list.insert", namespace)))
        json_array_extend(pages, copy(t, added->data));
    return json_at(json_array_get(pages, (size_t)json_number_value(json_at(shown->data, "number"))), "page");
}
