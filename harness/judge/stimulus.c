/* What a case sends on the bus and on other websockets. */
#include "judge/case.h"

#include <string.h>

void note_sent(Case *t, const char *what)
{
    g_ptr_array_add(t->sent, (void *)what);
    t->stack_rested = false;
}

void drop_absent_members(json_t *object)
{
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe (object, next, key, member)
        if (g_strcmp0(json_string_value(member), "@absent") == 0)
            json_object_del(object, key);
}

static const char *note_json(Case *t, const json_t *frame)
{
    const char *line = case_own(t, json_exact_line(frame), g_free);
    note_sent(t, line);
    return line;
}

static void send_json(Case *t, Link *link, const json_t *frame)
{
    const char *line = note_json(t, frame);
    link_send(link, line, strlen(line), false);
}

static void send_frame(Case *t, const char *topic, const char *data, json_t *context, const char *changes)
{
    json_merge(context, parse(t, changes ?: "{}"));
    drop_absent_members(context);
    drop_absent_members(json_object_get(context, "session"));
    json_t *frame =
        json_pack("{s:s, s:O, s:O}", "type", topic, "data", parse(t, data ?: "{}"), "context", context);
    send_json(t, wire_main(stack_wire(t->stack)), case_own_json(t, frame));
}

static Scope *open_stimulus(Case *t, const char *topic)
{
    Scope *scope = scope_open(t, SCOPE_STIMULUS);
    for (guint i = 0; i < t->scopes->len; i++) {
        Scope *earlier = t->scopes->pdata[i];
        if (g_strcmp0(earlier->topic, topic) == 0)
            earlier->untagged_to = MIN(earlier->untagged_to, scope->from);
    }
    scope->topic = topic;
    return scope;
}

Scope *emit(Case *t, const char *topic, const char *data, const char *context)
{
    Scope *scope = open_stimulus(t, expand(t, topic));
    json_t *base = parse(t, J({"session": {"session_id": "$session"}}));
    json_object_set_new(base, TAG_KEY, json_string(scope->tag));
    send_frame(t, scope->topic, data, base, context);
    return scope;
}

void forward_from(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes)
{
    if (!frame->missing)
        send_frame(t, expand(t, topic), data, copy(t, frame->context), changes);
}

void reply_to(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes)
{
    json_t *context = copy(t, frame->context);
    const json_t *source = json_at(frame->context, "source"),
                 *destination = json_at(frame->context, "destination");
    if (json_is_array(destination))
        destination = json_array_get(destination, 0);
    if (destination)
        json_object_set(context, "source", copy(t, destination));
    if (source)
        json_object_set(context, "destination", copy(t, source));
    if (!frame->missing)
        send_frame(t, expand(t, topic), data, context, changes);
}

typedef struct {
    const char *link, *marker;
    size_t cursor;
} Delivery;

/* The marker follows the frame on its connection: by its return, the bus has dealt with the frame. */
static bool delivered_or_dropped(Case *t, void *data)
{
    Delivery *delivery = data;
    for (const Entry *entry; (entry = transcript_at(t->transcript, delivery->cursor)); delivery->cursor++)
        if (g_str_equal(entry->raw, delivery->marker) ||
            (g_str_equal(entry->sender, delivery->link) && g_str_equal(entry->type, "closed")))
            return true;
    return false;
}

static Link *spare_link(Case *t)
{
    if (!t->info.alone)
        cannot_judge(t, "only a case that runs alone may send raw frames");
    Court *court = t->court;
    if (!court->spare || link_is_closed(court->spare))
        court->spare =
            wire_connect_spare(stack_wire(t->stack), text(t, "spare-%s-%u", t->nonce, t->scopes->len));
    return court->spare;
}

static void deliver(Case *t, const char *bytes, size_t size, bool binary)
{
    Link *link = spare_link(t);
    const char *marker = text(t, "{\"type\": \"conform.marker\", \"context\": {\"" PROBE_KEY "\": 0}}");
    Delivery delivery = {link_name(link), marker, transcript_length(t->transcript)};
    note_sent(t, case_own(t, g_utf8_make_valid(bytes, (gssize)size), g_free));
    link_send(link, bytes, size, binary);
    link_send(link, marker, strlen(marker), false);
    if (!wait_patiently(t,
                        &(Wait){delivered_or_dropped, &delivery, 1U << ENTRY_BUS | 1U << ENTRY_LINK,
                                .any_entry = true, .keep_calls = true},
                        NULL))
        cannot_judge(t, "the bus neither delivered a frame nor dropped its sender");
    let_bus_forget_client(t);
}

Scope *emit_bytes(Case *t, const char *bytes, size_t size, bool binary)
{
    Scope *scope = open_stimulus(t, "");
    deliver(t, bytes, size, binary);
    return scope;
}

Scope *emit_raw(Case *t, const char *template)
{
    Scope *scope = open_stimulus(t, "");
    let_text(t, "tag", scope->tag);
    const char *frame = expand(t, template);
    deliver(t, frame, strlen(frame), false);
    return scope;
}

Scope *emit_past_bus(Case *t, ServiceSet service, const char *template)
{
    Scope *scope = open_stimulus(t, "");
    let_text(t, "tag", scope->tag);
    const char *line = note_json(t, parse(t, template));
    Link *tapped = service_of(service) ? wire_tapped(stack_wire(t->stack), service_of(service)->name) : NULL;
    if (!t->info.alone || !tapped)
        cannot_judge(t, "only a case that runs alone, and needs the service, may send past the bus");
    link_send(tapped, line, strlen(line), false);
    return scope;
}

Link *connect_socket(Case *t, const char *name, const char *port, const char *route)
{
    const Scope *since = watch_stack(t);
    t->stack_rested = false;
    int number = (int)g_ascii_strtoll(expand(t, port), NULL, 10);
    Link *link =
        case_own(t, wire_connect(stack_wire(t->stack), name, number, route), (GDestroyNotify)link_close);
    given(t, text(t, "%s accepts a connection", name), since, text(t, "link opened from %s", name));
    return link;
}

void socket_send(Case *t, Link *socket, const char *json)
{
    send_json(t, socket, parse(t, json));
}
