#include "MSG-1/components.h"

#include "support/satellites.h"

static const char *not_one_object(G_GNUC_UNUSED Case *t, const Frame *frame)
{
    return frame->strict && json_is_object(frame->json) ? NULL : "a frame is not one strict JSON object";
}

SUITE("MSG-1/6/one-strict-json-object", CASES(working_components))
{
    expect_no_frame_has(t, "each frame is one strict JSON object", not_one_object);
}

static Turn *claim_number(Case *t, const char *number)
{
    Turn *turn = say(t, "$word", J({"pipeline": ["first"]}));
    Call *call = given_call(t, "first.match");
    claim_with(t, call, "$skill:go", fill(t, PY({"match_data": {"n": float($1)}}), number));
    return after(t, turn, call->frame);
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

    const Frame *control =
        given(t, "a claim with a finite number is dispatched", claim_number(t, "1.5"), "$skill:go");
    given_value(t, "the dispatch holds the number", control->raw, J({"@regex": "\"n\": ?\"?1\\.5"}));
    complete_handler(t, control, NULL);
    Turn *turn = claim_number(t, number);
    given(t, "core acts on the claim", turn, "* from core");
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

/* The bus reads each frame too, and the connection that it could lose is the sender's. */
static void expect_sender_kept(Case *t, const char *name, const char *frame)
{
    Scope *since = watch_stack(t);
    emit_raw(t, frame);
    const char *dropped = "link closed" J({"data": {"link": {"@regex": "^spare-"}}});
    expect_text(t, text(t, "the sender stays connected after %s", name),
                first_frame(t, since, dropped)->missing ? NULL : "it is dropped", NULL);
}

static void expect_senders_kept(Case *t)
{
    let(t, "request", expand(t, component(t)->request));
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        expect_sender_kept(t, malformed[i].name, malformed[i].frame);
    expect_sender_kept(t, "a number", "5");
    expect_sender_kept(t, "null", "null");
    expect_sender_kept(t, "a string", J("$request"));
    await_ready(t);
    expect(t, "the others are still served", send_request(t, NULL), its_answer(t));
}

/* A bridge reads every frame, whatever its topic. */
static void expect_bridge_kept(Case *t)
{
    let(t, "request", NOTE);
    given_reachable(t, "kitchen");
    const json_t *address = address_of(t, "kitchen");
    Scope *since = watch(t);
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        if (malformed[i].past_bus)
            emit_past_bus(t, HIVEMIND, malformed[i].frame);
        else
            emit_raw(t, malformed[i].frame);
    await_ready(t);
    expect(t, "it still relays", note_to(t, address, NULL, NULL), "call kitchen.received");
    expect_none_yet(t, "it stays connected", since, "link closed from hivemind");
}

SUITE("MSG-1/6.1/connection-survives", CASES(components_and_relays), .alone = true)
{
    if (component(t)->info.profile == &bridged) {
        expect_bridge_kept(t);
        return;
    }
    given_it_answers(t);
    if (g_str_equal(component(t)->info.name, "bus")) {
        expect_senders_kept(t);
        return;
    }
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
