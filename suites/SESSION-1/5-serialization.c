#include "support/carrier.h"

#include <string.h>

/* For `emit_raw`, which keeps the order of keys and the spelling of numbers. */
static const char *utterance_with(Case *t, const json_t *session)
{
    return fill(t, J({"type": $1, "data": {"utterances": ["$word"]},
                      "context": {"conform_tag": "$tag", "session": $2}}), entry_topic(t), session);
}

SUITE("SESSION-1/5/key-order-ignored", .needs = CORE, .alone = true)
{
    json_t *session = parse(t, full_session(t)), *reversed = copy(t, NULL), *value;
    const char *key;
    json_object_foreach (session, key, value)
        reversed = parse(t, merged(t, fill(t, J({$1: $2}), key, value), dump(t, reversed)));
    const Frame *first = await_frame(t, emit_raw(t, utterance_with(t, session)), END_MARKER);
    const Frame *second = await_frame(t, emit_raw(t, utterance_with(t, reversed)), END_MARKER);
    given_match(t, "the first order is understood", first,
                J({"context": {"session": {"session_id": "$session", "site_id": "attic"}}}));
    json_t *one = copy(t, session_in(first)), *other = copy(t, session_in(second));
    /* Older releases set this deadline anew from the clock in every turn, whatever the order. */
    if (!matches(t, one, J({"response_mode": {"expires_at": 4102444800}}))) {
        json_object_del(json_object_get(one, "response_mode"), "expires_at");
        json_object_del(json_object_get(other, "response_mode"), "expires_at");
    }
    expect_value(t, "the reverse order gives the same session", other, fill(t, J({"@exact": $1}), one));
}

/* Writes `number` in place of "NUMBER": the harness's own JSON cannot hold 1e999. */
static Scope *say_with_number(Case *t, const char *fields, const char *number)
{
    const char *frame = utterance_with(t, parse(t, merged(t, J({"session_id": "$session"}), fields)));
    const char *place = strstr(frame, J("NUMBER"));
    return emit_raw(t, text(t, "%.*s%s%s", (int)(place - frame), frame, number, place + strlen(J("NUMBER"))));
}

/* 1e999 is good JSON, and an infinity once it is read. */
SUITE("SESSION-1/5/numbers-are-finite", .needs = CORE, .alone = true)
{
    const char *entry = J({"intent_context": {"topic": {"value": null, "expires_at": "NUMBER"}}});
    given(t, "a finite number rides on", say_with_number(t, entry, "4102444800"),
          END_MARKER J({"context": {"session": {"intent_context": {"topic": {"expires_at": "@number"}}}}}));
    Scope *all = watch(t);
    say_with_number(t, entry, "1e999");
    say_with_number(t, J({"active_handlers": [{"skill_id": "$skill", "activated_at": "NUMBER"}]}), "-1e999");
    say_with_number(t, J({"response_mode": {"skill_id": "$skill", "expires_at": "NUMBER"}}), "1e999");
    say_with_number(t, J({"location": {"lat": "NUMBER"}}), "1e999");
    let_stack_finish(t);
    const char *sent = NULL;
    EACH_FRAME (frame, all_frames(t, all, "* from core"))
        sent = strstr(frame->raw, "Infinity") ? "Infinity" : strstr(frame->raw, "NaN") ? "NaN" : sent;
    expect_text(t, "core sends no infinity", sent, NULL);
}
