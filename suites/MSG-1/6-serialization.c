#include "MSG-1/components.h"

static const char *not_one_object(G_GNUC_UNUSED Case *t, const Frame *frame)
{
    return frame->strict && json_is_object(frame->json) ? NULL : "a frame is not one strict JSON object";
}

SUITE("MSG-1/6/one-strict-json-object", CASES(working_components))
{
    expect_no_frame_has(t, "each frame is one strict JSON object", not_one_object);
}

static const CaseInfo numbers[] = {CASE("nan"), CASE("inf"), CASE("-inf")};

SUITE("MSG-1/6/numbers-are-finite", .needs = CORE | SKILLS, CASES(numbers))
{
    const char *number = ((const CaseInfo *)case_row(t))->name;
    const char *finite = J({"data": {"value": {"@not": {"@regex": "NaN|Infinity"}}}});
    run_python(t, host(t),
               PY(from ovos_bus_client.message import Message; message = Message("a.b", {"n": 1.5})));
    given_value(t, "a finite number is written", run_python(t, host(t), PY(message.serialize())),
                J({"@contains": "1.5"}));
    run_python(t, host(t), fill(t, PY(message.data["n"] = number = float($1)), number));
    expect_match(t, "this one is refused or replaced", try_python(t, host(t), PY(message.serialize())),
                 finite);
    run_python(t, host(t), PY(message = Message("a.b", {}, {"deep": [{"n": number}]})));
    expect_match(t, "so is one deep in the context", try_python(t, host(t), PY(message.serialize())), finite);

    Turn *control;
    dispatch_to(t, &control, "$skill:go", NULL);
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    claim_with(t, given_call(t, "first.match"), "$skill:go",
               fill(t, PY({"match_data": {"n": float($1)}}), number));
    let_stack_finish(t);
    const char *lax = NULL;
    EACH_FRAME (frame, all_frames(t, turn, "*"))
        lax = lax ?: frame->strict ? NULL : frame->type;
    expect_text(t, "core puts none on the bus", lax, NULL);
}

static const char *encoding_fault(G_GNUC_UNUSED Case *t, const Frame *frame)
{
    return !g_utf8_validate_len(frame->raw, frame->size, NULL) ? "a frame is not UTF-8"
           : g_str_has_prefix(frame->raw, "\xEF\xBB\xBF")      ? "a frame starts with a byte-order mark"
                                                               : NULL;
}

SUITE("MSG-1/6/utf-8-without-a-mark", CASES(working_components))
{
    expect_no_frame_has(t, "each frame is plain UTF-8", encoding_fault);
}

/* Each would be the component's request, but for one fault. The bus stops what is no object, so that goes
 * past it. */
static const struct {
    const char *name, *frame;
    bool past_bus;
} malformed[] = {
    {"text that is not JSON", "$request $tag", false},
    {"a cut frame", "{\"type\": \"$request\", \"context\": {\"conform_tag\": \"$tag\"}", false},
    {"an array", J([{"type": "$request", "context": {"conform_tag": "$tag"}}]), true},
    {"two objects", J({"type": "$request", "context": {"conform_tag": "$tag"}}) " {}", false},
    {"no type", J({"data": {"type": "$request"}, "context": {"conform_tag": "$tag"}}), false},
    {"a type that is a list", J({"type": ["$request"], "context": {"conform_tag": "$tag"}}), false},
    {"an empty type", J({"type": "", "context": {"conform_tag": "$tag"}}), false},
    {"data that is a list", J({"type": "$request", "data": [], "context": {"conform_tag": "$tag"}}), false},
    {"data that is null", J({"type": "$request", "data": null, "context": {"conform_tag": "$tag"}}), false},
    {"a context that is text", J({"type": "$request", "data": {}, "context": "$tag"}), false},
    {"a context that is a list", J({"type": "$request", "data": {}, "context": []}), false},
    {"a type that ends in a space", J({"type": "$request ", "context": {"conform_tag": "$tag"}}), false},
    {"NaN", "{\"type\": \"$request\", \"data\": {\"n\": NaN}, \"context\": {\"conform_tag\": \"$tag\"}}",
     false},
};

static Scope *send_malformed(Case *t, size_t which)
{
    let(t, "request", expand(t, component(t)->request));
    ServiceSet service = component(t)->info.needs & SKILLS ?: component(t)->info.needs;
    return malformed[which].past_bus ? emit_past_bus(t, service, malformed[which].frame)
                                     : emit_raw(t, malformed[which].frame);
}

SUITE("MSG-1/6.1/malformed-frame-dropped", CASES(components), .alone = true, .seconds = 1.5)
{
    given_it_answers(t);
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        expect_none(t, text(t, "no answer to %s", malformed[i].name), send_malformed(t, i), its_answer(t));
        await_ready(t);
    }
}

SUITE("MSG-1/6.1/connection-survives", CASES(components), .alone = true)
{
    given_it_answers(t);
    const char *dropped = text(t, "link closed from %s", component(t)->service);
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        Scope *since = watch(t);
        send_malformed(t, i);
        await_ready(t);
        const char *fault = await_frame(t, send_request(t, NULL), its_answer(t))->missing ? "no answer"
                            : first_frame(t, since, dropped)->missing                     ? NULL
                                                                                          : "it reconnected";
        expect_text(t, text(t, "it stays connected and subscribed after %s", malformed[i].name), fault, NULL);
    }
}

SUITE("MSG-1/6.1/malformed-frame-logged", CASES(components), .alone = true)
{
    given_it_answers(t);
    let(t, "request", expand(t, component(t)->request));
    Scope *sent = emit_raw(t, J({"type": "$request", "data": [], "context": {"source": "$peer"}}));
    const char *log = text(t, "log %s", component(t)->service);
    const char *warning = J({"data": {"level": {"@either": ["WARNING", "ERROR"]}}});
    expect(t, "the frame is logged", sent, text(t, "%s %s", log, warning));
    let_stack_react(t); /* further lines may follow */
    /* The topic and the source are all that a frame tells of its producer. */
    const char *naming =
        J({"data": {"line": {"@either": [{"@contains": "$peer"}, {"@contains": "$request"}]}}});
    const Frame *line = first_frame(t, sent, text(t, "%s %s", log, naming));
    expect_text(t, "with its topic or its source", line->missing ? "neither" : "either", "either");
}
