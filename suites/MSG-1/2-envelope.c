#include "MSG-1/components.h"

#include <string.h>

static const char *envelope_fault(Case *t, const Frame *frame)
{
    const char *others = other_keys(t, frame->json, J({"type": 1, "data": 1, "context": 1}));
    if (others)
        return text(t, "%s has %s", frame->type, others);
    bool typed = matches(t, frame->json, J({
        "type": "@text", "data": {"@either": ["@absent", "@object"]},
        "context": {"@either": ["@absent", "@object"]}}));
    return typed ? NULL : text(t, "%s has a member of the wrong type", frame->type);
}

SUITE("MSG-1/2/only-the-three-keys", CASES(working_components))
{
    expect_no_frame_has(t, "each frame has a type, and at most object data and context", envelope_fault);
}

/* $1 is the topic of the request. */
static Scope *raw_request(Case *t, const char *frame)
{
    return emit_raw(t, fill(t, frame, expand(t, component(t)->request)));
}

SUITE("MSG-1/2/absent-members-are-empty", CASES(components), .alone = true)
{
    given_it_answers(t);
    expect(t, "a request with no data is answered",
           raw_request(t, J({"type": $1, "context": {"conform_tag": "$tag"}})), its_answer(t));
    expect(t, "so is one with no context", raw_request(t, J({"type": $1, "data": {}})), its_answer(t));
    expect(t, "so is a type alone", raw_request(t, J({"type": $1})), its_answer(t));
}

SUITE("MSG-1/2/unknown-keys-ignored", CASES(components), .alone = true)
{
    given_it_answers(t);
    Scope *asked = raw_request(t, J({
        "type": $1, "data": {}, "context": {"conform_tag": "$tag"}, "extra": {"marker": "$word"},
        "source": "$word", "session": {"session_id": "$word"}, "msg_type": "$word"}));
    const Frame *answered = expect(t, "the request is answered", asked, its_answer(t));
    expect_value(t, "the key is not passed on", answered->raw, J({"@not": {"@contains": "$word"}}));
}

static const char *syntax_fault(G_GNUC_UNUSED Case *t, const Frame *frame)
{
    return g_regex_match_simple("\\A[A-Za-z0-9_-]+([.:][A-Za-z0-9_-]+)*\\z", frame->type, 0, 0) ? NULL
                                                                                                : frame->type;
}

SUITE("MSG-1/2.1/topic-syntax", CASES(working_components))
{
    expect_no_frame_has(t, "each topic is well formed", syntax_fault);
}

static const char *colon_fault(Case *t, const Frame *frame)
{
    const char *colon = strchr(frame->type, ':'), *owner = json_text_at(frame->context, "skill_id");
    bool is_dispatch = colon && !strchr(colon + 1, ':') && g_str_equal(frame->sender, "core") && owner &&
                       g_str_has_prefix(frame->type, text(t, "%s:", owner));
    return !colon || is_dispatch ? NULL : frame->type;
}

SUITE("MSG-1/2.1.1/colon-only-in-a-dispatch", CASES(working_components))
{
    expect_no_frame_has(t, "no other topic has a colon", colon_fault);
}

static const struct identifier {
    CaseInfo info;
    const char *topic, *fields;
} identifiers[] = {
    {CASE("in-the-skill"), "$skill:x:go", J({"skill_id": "$skill:x"})},
    {CASE("in-the-intent"), "$skill:go:on", NULL},
};

SUITE("MSG-1/2.1.1/one-colon-in-a-dispatch", .needs = CORE, .provokes = true, CASES(identifiers))
{
    const struct identifier *row = case_row(t);
    Turn *control;
    dispatch_to(t, &control, "$skill.dotted:go", NULL);
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with(t, given_call(t, "first.match"), row->topic, row->fields);
    expect_none(t, "no topic has two colons", turn, "*:*:*");
}

SUITE("MSG-1/2.2/key-order-ignored", CASES(components), .alone = true)
{
    given_it_answers(t);
    Scope *asked = raw_request(t, J({
        "context": {"session": {"site_id": "$id", "session_id": "$session"}, "source": "$peer",
                    "conform_tag": "$tag"},
        "data": {"z": 1, "a": 2}, "type": $1}));
    expect_match(t, "a request written backwards is understood", await_frame(t, asked, its_answer(t)),
                 J({"context": {"session": {"session_id": "$session"}}}));
}

SUITE("MSG-1/2.3/unknown-context-ignored", CASES(components), .smoke = true)
{
    given_it_answers(t);
    Scope *asked = send_request(
        t, J({"x-list": [1, null], "x-null": null, "x-map": {"type": 5}, "x-text": "", "x-no": false}));
    expect_one(t, "the request is answered", asked, its_answer(t));
}

SUITE("MSG-1/7/routing-keys-optional", CASES(components))
{
    given(t, "a request with all three is answered",
          send_request(t, J({"source": "$peer", "destination": "$peer2"})), its_answer(t));
    expect_one(t, "one with none is answered", send_request(t, J({"session": "@absent"})), its_answer(t));
}
