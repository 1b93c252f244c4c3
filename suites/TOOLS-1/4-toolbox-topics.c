#include "TOOLS-1/toolbox.h"

static const char *discovery_of(Case *t, const char *toolbox)
{
    return fill(t, DISCOVER ".response" J({"data": {"toolbox_id": $1}}), toolbox);
}

SUITE("TOOLS-1/4/host-subscribes", WITH_TOOLBOXES, .seconds = 2)
{
    Scope *discovery = ask_tools(t, DISCOVER, NULL).scope;
    Scope *first = ask_tools(t, TOOL_CALL, J({"toolbox_id": "box-a", "name": "shared"})).scope;
    Scope *second = ask_tools(t, TOOL_CALL, J({"toolbox_id": "box-b", "name": "shared"})).scope;
    expect(t, "box-a answers a discovery", discovery, discovery_of(t, "box-a"));
    expect(t, "box-b answers a discovery", discovery, discovery_of(t, "box-b"));
    expect(t, "box-a answers a call", first, TOOL_CALL ".response");
    expect(t, "box-b answers a call", second, TOOL_CALL ".response");
    ToolRequest either = call_tool(t, "box-b", J({"name": "shared", "kwargs": {"word": "$nonce"}}));
    expect(t, "in some form, a call is answered", either.scope, either.answers);
}

static const struct history {
    CaseInfo info;
    bool reloaded;
} histories[] = {{CASE("as-started"), false}, {CASE("after-a-reload", .alone = true), true}};

SUITE("TOOLS-1/4.1/one-answer-per-toolbox", WITH_TOOLBOXES, CASES(histories))
{
    const struct history *history = case_row(t);
    if (history->reloaded) {
        restart_phal_afterwards(t);
        given_tool_answer(t, ask_tools(t, "ovos.tools.reload", NULL));
    }
    /* A discovery reads nothing from its payload, so this addresses nobody. */
    Scope *scope = ask_tools(t, DISCOVER, J({"toolbox_id": "box-a"})).scope;
    expect_match(t, "box-a lists its own tools",
                 expect_one(t, "box-a answers once", scope, discovery_of(t, "box-a")),
                 J({"data": {"tools": {"@unordered": [{"name": "only_a"}, {"name": "shared"}]}}}));
    expect_match(t, "box-b lists its own tools",
                 expect_one(t, "box-b answers once", scope, discovery_of(t, "box-b")),
                 J({"data": {"tools": {"@unordered": [{"name": "only_b"}, {"name": "shared"}]}}}));
}

SUITE("TOOLS-1/4.1/discovery-refreshes", WITH_TOOLBOXES, .alone = true)
{
    rediscover_afterwards(t);
    const Scope *first = ask_tools(t, DISCOVER, NULL).scope;
    given(t, "a first discovery is answered", first, discovery_of(t, "box-a"));
    await_frame(t, first, discovery_of(t, "box-b"));
    always_answer(t, "box-a.discover_tools", J(["shared", "$word"]));
    always_answer(t, "box-b.discover_tools", J(["$word2"]));
    const Scope *discovery = ask_tools(t, DISCOVER, NULL).scope;
    const Frame *answer = await_frame(t, discovery, discovery_of(t, "box-a"));
    expect_match(t, "the new tool is listed", answer, J({"data": {"tools": {"@has": {"name": "$word"}}}}));
    expect_match(t, "the old one is gone", answer,
                 J({"data": {"tools": {"@not": {"@has": {"name": "only_a"}}}}}));
    expect_match(t, "the other toolbox is refreshed too", await_frame(t, discovery, discovery_of(t, "box-b")),
                 J({"data": {"tools": [{"name": "$word2"}]}}));
}

/* Alone, since a call with no arguments holds nothing by which to tell whose it is. */
SUITE("TOOLS-1/4.2/call-runs-the-tool", WITH_TOOLBOXES, .alone = true)
{
    ToolRequest request =
        call_tool(t, "box-b", J({"name": "shared", "kwargs": {"word": "$word", "count": 3}}));
    Call *run = expect_call(t, "the named toolbox's tool runs", "box-b.shared");
    expect_match(t, "it gets the arguments", run->frame, J({"data": {"word": "$word", "count": 3}}));
    answer(t, run, J({"answer": "$word2"}));
    expect_match(t, "the answer has its output", expect_one(t, "one answer", request.scope, request.answers),
                 J({"data": {"toolbox_id": "box-b", "result": {"@exact": {"answer": "$word2"}}}}));

    Scope *all = watch(t);
    call_tool(t, "box-a", J({"name": "shared", "args": {"word": "$word"}}));
    expect_match(t, "no kwargs means none", expect_one(t, "one tool runs", all, "call box-*.shared"),
                 J({"type": "box-a.shared", "data": {"word": "unset", "count": 1}}));
    close_scope(t, all);

    /* The later of two calls ends first. */
    ToolRequest slow = call_tool(t, "box-a", J({"name": "only_a", "kwargs": {"word": "", "count": 0}}));
    Call *held = given_call(t, "box-a.only_a");
    expect_match(t, "empty arguments are arguments", held->frame, J({"data": {"word": "", "count": 0}}));
    ToolRequest quick = call_tool(t, "box-a", J({"name": "only_a"}));
    answer(t, await_call(t, "box-a.only_a"), J({"answer": "$word3"}));
    answer(t, held, DATED_OUTPUT);
    expect_match(t, "an output model is given as JSON, to its own caller",
                 await_frame(t, slow.scope, slow.answers), DATED_RESULT);
    expect_match(t, "a call that overlaps it is answered too", await_frame(t, quick.scope, quick.answers),
                 J({"data": {"result": {"day": "@absent"}}}));
}

/* Never via legacy: there the topic does the addressing, and silence would prove nothing. */
SUITE("TOOLS-1/4.2/other-toolboxes-ignored", WITH_TOOLBOXES, .seconds = 2)
{
    given_tool_answer(t, ask_tools(t, TOOL_CALL, J({"toolbox_id": "box-a", "name": "only_a"})));
    static const char *const others[] = {J({"toolbox_id": "$word"}),   J({"toolbox_id": "BOX-A"}),
                                         J({"toolbox_id": "box"}),     J({"toolbox_id": "box-a2"}),
                                         J({"toolbox_id": "box-*"}),   J({"toolbox_id": "box-a "}),
                                         J({"toolbox_id": ["box-a"]}), J({"toolbox_id": ""}),
                                         J({"toolbox_id": null}),      NULL};
    let_stack_react(t); /* a second answer to the control is another clause's fault */
    Scope *scope = watch(t);
    back_to_back(t, true);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        ask_tools(t, TOOL_CALL, merged(t, J({"name": "only_a", "kwargs": {"word": "$nonce"}}), others[i]));
    expect_none(t, "no tool runs", scope, "call box-*.only_a");
    expect_none(t, "nobody answers", scope, "ovos.persona.tools.*|ovos.tools.* from phal");
}

#define RAISES "raises"

static const struct outcome {
    CaseInfo info;
    const char *request, *output; /* with no output, no tool may run */
    bool succeeds;
} outcomes[] = {
    {CASE("success"), NULL, J({"answer": ""}), true},
    {CASE("unknown-tool"), J({"name": "$word"}), NULL, false},
    {CASE("tool-of-another-toolbox"), J({"name": "only_b"}), NULL, false},
    {CASE("bad-arguments"), J({"kwargs": {"count": "many"}}), NULL, false},
    {CASE("bad-output"), NULL, J({"reply": 1}), false},
    {CASE("output-of-another-model"), NULL, PY(load("conform_phal:ToolOutput")()), false},
    {CASE("arguments-in-a-list"), J({"kwargs": ["$nonce"]}), NULL, false},
    {CASE("no-output"), NULL, "null", false},
    {CASE("tool-raises"), NULL, RAISES, false},
};

SUITE("TOOLS-1/4.2/result-or-error", WITH_TOOLBOXES, CASES(outcomes))
{
    const struct outcome *outcome = case_row(t);
    ToolRequest request = call_tool(
        t, "box-a", merged(t, J({"name": "only_a", "kwargs": {"word": "$nonce"}}), outcome->request));
    if (g_strcmp0(outcome->output, RAISES) == 0)
        answer_by_raising(t, given_call(t, "box-a.only_a"), "$word");
    else if (outcome->output)
        answer(t, given_call(t, "box-a.only_a"), outcome->output);
    else
        expect_none(t, "no tool runs", request.scope, "call box-*.only_*");
    expect_match(t, "it has one of the two", expect_one(t, "one answer", request.scope, request.answers),
                 outcome->succeeds
                     ? J({"data": {"toolbox_id": "box-a", "result": "@object", "error": "@absent"}})
                     : J({"data": {"toolbox_id": "box-a", "result": "@absent", "error": "@text"}}));
}

SUITE("TOOLS-1/4.2/error-names-the-exception", WITH_TOOLBOXES)
{
    ToolRequest request = call_tool(t, "box-a", J({"name": "only_a", "kwargs": {"word": "$nonce"}}));
    answer_by_raising(t, given_call(t, "box-a.only_a"), "$word");
    expect_value(t, "the error has the class and the message", given_tool_answer(t, request)->data,
                 J({"error": {"@regex": "^LookupError: $word"}, "result": "@absent"}));
}
