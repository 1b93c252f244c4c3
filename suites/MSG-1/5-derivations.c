#include "MSG-1/components.h"

/* The Message class that every OVOS process derives with. */
static void make_original(Case *t, const char *context)
{
    run_python(t, host(t), fill(t, PY(from ovos_bus_client.message import Message;
                                      original = Message("a.b", {"old": 1}, $1)), parse(t, context)));
}

/* The class of a collection's messages has derivations of its own. */
static void make_collection_message(Case *t, const char *context)
{
    run_python(t, host(t),
               fill(t, PY(from ovos_bus_client.message import CollectionMessage;
                          original = CollectionMessage("a.b", "handler", "query", {"old": 1}, $1)),
                    parse(t, context)));
}

static const CaseInfo forwarders[] = {CASE("core"), CASE("library", .needs = SKILLS)};

SUITE("MSG-1/5.1/forward-keeps-the-context", .needs = CORE, CASES(forwarders))
{
    const char *context = J({"source": "$peer", "destination": "$peer2", "x": {"y": [1]},
                             "session": {"session_id": "$session"}});
    if (case_row(t) == &forwarders[1]) {
        make_original(t, context);
        const Frame *made = try_python(t, host(t), PY(original.forward("c.d", {"new": 2})));
        expect_match(
            t, "it has the new topic and data, and the old context", made,
            fill(t, J({"data": {"value": {"type": "c.d", "data": {"@exact": {"new": 2}}, "context": $1}}}),
                 parse(t, context)));
        make_original(t, J({"source": "$peer"}));
        made = try_python(t, host(t), PY(original.forward("c.d", {})));
        expect_match(t, "a broadcast stays one", made,
                     J({"data": {"value": {"data": "@empty",
                                           "context": {"source": "$peer", "destination": "@absent"}}}}));
        make_collection_message(t, context);
        expect_match(t, "a collection's message keeps its context too",
                     try_python(t, host(t), PY(original.forward("c.d", {}))),
                     nested(t, "data.value.context", context));
        return;
    }
    /* PIPELINE-1 makes the handler's start a forward of the dispatch. */
    Turn *turn = say_with(t, J({"utterances": ["$word"], "lang": "en-US"}),
                          merged(t, context, J({"session": {"pipeline": ["first"]}})));
    claim(t, given_call(t, "first.match"), "$skill:go");
    const Frame *dispatch = given(t, "the claim is dispatched", turn, "$skill:go");
    expect_match(t, "the context is unchanged", given(t, "the handler starts", turn, HANDLER_START),
                 fill(t, J({"context": {"@exact": $1}}), dispatch->context));
}

SUITE("MSG-1/5.2/reply-swaps-the-pair", CASES(components))
{
    static const struct {
        const char *label, *sent, *answered;
    } pairs[] = {
        {"both are swapped", J({"source": "$peer", "destination": "$peer2"}),
         J({"source": "$peer2", "destination": "$peer"})},
        {"a broadcast keeps its source, and goes back to it", J({"source": "$peer"}),
         J({"source": "$peer", "destination": "$peer"})},
        {"a destination alone becomes the source", J({"destination": "$peer2"}), J({"source": "$peer2"})},
        {"with neither, none is invented", "{}", J({"source": "@absent", "destination": "@absent"})},
        {"other keys are kept", J({"x": {"y": [1, null]}}), J({"x": {"@exact": {"y": [1, null]}}})},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const Frame *answered =
            given(t, "the request is answered", send_request(t, pairs[i].sent), its_answer(t));
        expect_match(t, pairs[i].label, answered, nested(t, "context", pairs[i].answered));
    }
    if (!(component(t)->info.needs & SKILLS))
        return;
    make_original(t, pairs[0].sent);
    expect_value(t, "the swap is made on a copy",
                 run_python(t, host(t), PY(original.reply("c.d", {}); original.context)), pairs[0].sent);
    make_original(t, J({"x": {"y": [1]}}));
    expect_value(
        t, "which shares nothing with the original",
        run_python(t, host(t), PY(original.reply("c.d", {}).context["x"]["y"].append(2); original.context)),
        J({"x": {"y": [1]}}));
    make_collection_message(t, pairs[0].sent);
    expect_match(t, "a collection's message is swapped too",
                 try_python(t, host(t), PY(original.reply("c.d", {}))),
                 nested(t, "data.value.context", pairs[0].answered));
}

SUITE("MSG-1/5.3/response-shorthand", .needs = CORE | SKILLS)
{
    make_original(
        t, J({"source": "$peer", "destination": "$peer2", "x": [1], "session": {"session_id": "$session"}}));
    const Frame *made = try_python(t, host(t), PY(original.response({"new": 2})));
    expect_match(t, "it is a reply on TOPIC.response", made, J({
        "data": {"value": {"type": "a.b.response", "data": {"@exact": {"new": 2}},
                           "context": {"source": "$peer2", "destination": "$peer"}}}}));
    expect_match(t, "it keeps the rest of the context", made,
                 J({"data": {"value": {"context": {"x": [1], "session": {"session_id": "$session"}}}}}));
    expect_one(t, "core answers a query that way",
               emit(t, "ovos.intent.list", J({"skill_id": "$skill"}), NULL), "ovos.intent.list.response");
}

static const char *undefined_response(G_GNUC_UNUSED Case *t, const Frame *frame)
{
    return g_regex_match_simple("(:.*|\\.response)\\.response$", frame->type, 0, 0) ? frame->type : NULL;
}

SUITE("MSG-1/5.3/no-undefined-response", CASES(working_components))
{
    expect_no_frame_has(t, "no response is made of a response or a colon topic", undefined_response);
}
