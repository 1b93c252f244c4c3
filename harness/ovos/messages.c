#include "ovos/messages.h"

#include "judge/case.h"

static void send_message(Case *t, const char *topic, const char *data, json_t *context, const char *changes)
{
    json_merge(context, parse(t, changes ?: "{}"));
    drop_absent_members(context);
    drop_absent_members(json_object_get(context, "session"));
    json_t *payload = parse(t, data ?: "{}");
    send_frame(t, case_own_json(
                      t, json_pack("{s:s, s:O, s:O}", "type", topic, "data", payload, "context", context)));
}

Scope *emit(Case *t, const char *topic, const char *data, const char *context)
{
    Scope *scope = open_stimulus(t, expand(t, topic));
    json_t *base = parse(t, J({"session": {"session_id": "$session"}}));
    json_object_set_new(base, TAG_KEY, json_string(scope->tag));
    send_message(t, scope->topic, data, base, context);
    return scope;
}

WORKAROUND(turn_budget, "core-starves-past-four-turns");

Scope *emit_turn(Case *t, const char *topic, const char *data, const char *context, const char *leaves,
                 const char *ends)
{
    await_reaction(t); /* before it holds a place */
    turns_await_place(t);
    Scope *turn = ending_at(t, emit(t, topic, data, context), ends);
    turns_add(t, turn, leaves);
    t->unheard_from = 0; /* the budget waits for a turn, and the suite may yet take its calls */
    return turn;
}

void forward_from(Case *t, const Frame *frame, const char *topic, const char *data, const char *changes)
{
    if (!frame->missing)
        send_message(t, expand(t, topic), data, copy(t, frame->context), changes);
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
        send_message(t, expand(t, topic), data, context, changes);
}

Call *host(Case *t)
{
    Call *desk = take_desk(t, "host.desk");
    if (!desk)
        cannot_judge(t, "the skill host does not answer; does the suite need SKILLS?");
    return desk;
}

const json_t *configured(Case *t, const char *path)
{
    return json_at(case_own_json(t, json_load_file(expand(t, "$config/mycroft/mycroft.conf"), 0, NULL)),
                   path);
}
