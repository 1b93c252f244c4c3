#include "support/carrier.h"

#include <string.h>

static const char *with_keys_reversed(Case *t, const char *template)
{
    json_t *object = parse(t, template), *value;
    const char *key, *members = "";
    json_object_foreach (object, key, value)
        members = text(t, "\"%s\": %s%s%s", key, dump(t, value), *members ? ", " : "", members);
    return text(t, "{%s}", members);
}

/* Sent raw, so that session_id, which `emit` puts first, can come last. */
SUITE("SESSION-1/5/key-order-ignored", .needs = CORE, .alone = true)
{
    const char *session = full_session(t);
    const Frame *ends[2];
    for (size_t i = 0; i < 2; i++) {
        Scope *turn = emit_raw(t, text(t,
                                       "{\"type\": \"%s\", \"data\": {\"utterances\": [\"$word\"]}, "
                                       "\"context\": {\"conform_tag\": \"$tag\", \"session\": %s}}",
                                       entry_topic(t), i ? with_keys_reversed(t, session) : session));
        ends[i] = await_frame(t, turn, END_MARKER);
    }
    given_match(t, "the first order is understood", ends[0],
                J({"context": {"session": {"session_id": "$session", "site_id": "attic"}}}));
    json_t *first = copy(t, carried(ends[0])), *second = copy(t, carried(ends[1]));
    /* Older releases set this deadline anew from the clock in every turn, whatever the order. */
    if (!matches(t, first, J({"response_mode": {"expires_at": "$far_future"}}))) {
        json_object_del(json_object_get(first, "response_mode"), "expires_at");
        json_object_del(json_object_get(second, "response_mode"), "expires_at");
    }
    let(t, "first_result", first);
    expect_value(t, "the reverse order gives the same session", second, J({"@exact": "$first_result"}));
}

static Scope *send_member(Case *t, const char *member)
{
    return emit_raw(t, text(t,
                            "{\"type\": \"%s\", \"data\": {\"utterances\": [\"$word\"]}, \"context\": "
                            "{\"conform_tag\": \"$tag\", \"session\": {\"session_id\": \"$session\", %s}}}",
                            entry_topic(t), member));
}

static Scope *send_expiry(Case *t, const char *number)
{
    return send_member(
        t, text(t, "\"intent_context\": {\"topic\": {\"value\": null, \"expires_at\": %s}}", number));
}

/* 1e999 is good JSON, and an infinity once it is read. */
SUITE("SESSION-1/5/numbers-are-finite", .needs = CORE, .alone = true)
{
    given(t, "a finite number rides on", send_expiry(t, FAR_FUTURE),
          END_MARKER J({"context": {"session": {"intent_context": {"topic": {"expires_at": "@number"}}}}}));
    Scope *all = watch(t);
    send_expiry(t, "1e999");
    send_member(t, "\"active_handlers\": [{\"skill_id\": \"$skill\", \"activated_at\": -1e999}]");
    send_member(t, "\"response_mode\": {\"skill_id\": \"$skill\", \"expires_at\": 1e999}");
    send_member(t, "\"location\": {\"lat\": 1e999}");
    let_stack_finish(t);
    bool finite = true;
    EACH_FRAME (frame, all_frames(t, all, "* from core"))
        finite &= !strstr(frame->raw, "Infinity") && !strstr(frame->raw, "NaN");
    expect_that(t, "core sends no infinity", finite, "it sends one");
}
