#include "support/turn_rules.h"

#define MOST_PINGS 64
#define MOST_PONGS 256

bool is_on(const Heard *frame, const char *topic)
{
    return g_str_equal(frame->topic, topic);
}

const json_t *turn_claim(Watch *w, const Heard *frame)
{
    json_t *state = turn_state(w);
    const char *skill = json_text_at(frame->data, "skill_id"),
               *name = json_text_at(frame->data, "intent_name");
    if (is_on(frame, MATCHED) && skill && name) {
        const char *prefix = worded(w, "%s:", skill);
        name += g_str_has_prefix(name, prefix) ? strlen(prefix) : 0;
        json_object_set_new(state, "claim",
                            json_pack("{s:s, s:s, s:s+, s:O*}", "skill_id", skill, "intent_name", name,
                                      "topic", prefix, name, "pipeline_id",
                                      json_at(frame->data, "pipeline_id")));
    }
    return json_object_get(state, "claim");
}

const json_t *dispatched_claim(Watch *w, const Heard *frame, const char *intent)
{
    json_t *claim = (json_t *)turn_claim(w, frame);
    if (!field_is(claim, "topic", frame->type) || json_object_get(claim, "dispatched"))
        return NULL;
    json_object_set_new(claim, "dispatched", json_true());
    return !intent || field_is(claim, "intent_name", intent) ? claim : NULL;
}

bool lists_handler(const json_t *handlers, const char *skill_id)
{
    EACH_ITEM (handler, handlers)
        if (field_is(handler, "skill_id", skill_id))
            return true;
    return false;
}

void rule_heads(Watch *w, const json_t *handlers, const char *skill_id)
{
    const json_t *head = json_array_get(handlers, 0);
    int entries = 0;
    EACH_ITEM (handler, handlers)
        entries += field_is(handler, "skill_id", skill_id);
    const char *fault = !entries                                         ? "it is not listed"
                        : entries > 1                                    ? "it is listed twice"
                        : !field_is(head, "skill_id", skill_id)          ? "it is not first"
                        : !json_is_number(json_at(head, "activated_at")) ? "it has no time"
                                                                         : NULL;
    rule_holds_if(w, !fault, "the skill first, once, with a time", fault);
}

static json_t *route_of(const Heard *frame)
{
    json_t *route = json_pack("{s:s}", "session_id", frame->session_id);
    fields_copy(route, frame->context, NAMES("source", "destination"));
    return route;
}

/* Only with two different ends does a reply differ from a forward. */
static bool has_two_ends(const json_t *route)
{
    return *field(route, "source") && json_at(route, "destination") &&
           !field_is(route, "destination", field(route, "source"));
}

static bool goes_back(const Heard *frame, const json_t *route)
{
    const char *asker = field(route, "source");
    return field_is(frame->context, "destination", asker) ||
           has_text(json_at(frame->context, "destination"), asker);
}

void rule_replies_to_entry(Watch *w, const Heard *frame)
{
    if (is_on(frame, ENTRY)) {
        json_object_set_new(turn_state(w), "entry", route_of(frame));
        return;
    }
    const json_t *entry = json_object_get(turn_state(w), "entry");
    if (!turn_facts(w)->whole || turn_facts(w)->utterances != 1 || !has_two_ends(entry))
        return;
    /* A transformer may reroute a turn, so another destination proves nothing. */
    if (goes_back(frame, entry))
        rule_kept(w);
    else if (fields_equal(frame->context, entry, NAMES("source", "destination")))
        rule_broken(w, "a reply to the utterance", "source and destination are not swapped");
    else if (!json_at(frame->context, "destination") && !json_at(frame->context, "metadata_transformer_ids"))
        rule_broken(w, "a reply to the utterance", "no destination");
}

/* One id may be in use in several sessions. */
static const char *ping_key(Watch *w, const Heard *frame, bool broadcast)
{
    return worded(w, "%s %s", broadcast ? "ping" : "legacy", frame->session_id);
}

void note_ping(Watch *w, const Heard *frame, bool broadcast)
{
    json_object_set_new(trace_state(w), turn_facts(w)->identified ? "with id" : "without id", json_true());
    if (json_object_size(turn_state(w)) > MOST_PINGS)
        json_object_clear(turn_state(w));
    json_object_set_new(turn_state(w), ping_key(w, frame, broadcast), route_of(frame));
    if (broadcast)
        json_object_set_new(turn_state(w), "polled", json_true());
}

void rule_answers_ping(Watch *w, const Heard *frame)
{
    const json_t *ping = json_object_get(turn_state(w), ping_key(w, frame, true)),
                 *legacy = json_object_get(turn_state(w), ping_key(w, frame, false));
    if (!turn_facts(w)->identified) {
        if (json_object_get(trace_state(w), "with id") && !json_object_get(trace_state(w), "without id"))
            rule_broken(w, "the utterance id of the ping", "no utterance id");
    } else if (json_object_get(turn_state(w), "polled")) {
        rule_holds_if(w, ping || legacy, "the session of the ping", "another session");
        if (has_two_ends(ping))
            rule_holds_if(w, goes_back(frame, ping) || (legacy && goes_back(frame, legacy)),
                          "a reply to the ping", "not addressed to the asker");
    }
}

void note_pong(Watch *w, const Heard *frame, const char *flag)
{
    json_t *state = turn_state(w);
    const char *key = worded(w, "pong %s", field(frame->data, "skill_id"));
    bool claims = !json_is_false(json_at(frame->data, flag)), known = json_object_get(state, key);
    if (turn_facts(w)->identified && (known ? claims : json_object_size(state) < MOST_PONGS))
        json_object_set_new(state, key, json_boolean(claims));
}

void rule_winner_claimed(Watch *w, const char *skill_id)
{
    const json_t *claimed = json_object_get(turn_state(w), worded(w, "pong %s", skill_id));
    if (claimed && turn_facts(w)->whole)
        rule_holds_if(w, json_is_true(claimed), "a skill that claimed", "a skill that declined");
}
