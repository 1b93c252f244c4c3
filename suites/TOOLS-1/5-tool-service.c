#include "TOOLS-1/toolbox.h"

static const Frame *answer_to(Case *t, const char *verb, const char *data)
{
    return given_tool_answer(t, ask_tools(t, text(t, "ovos.tools.%s", verb), data));
}

SUITE("TOOLS-1/5/service-subscribes", WITH_TOOLBOXES, .alone = true)
{
    restart_phal_afterwards(t);
    static const char *const verbs[] = {"list", "get", "invoke", "reload"};
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        ToolRequest request = ask_tools(t, text(t, "ovos.tools.%s", verbs[i]), J({"name": "only_a"}));
        const Frame *answer =
            expect_one(t, text(t, "%s is answered once", verbs[i]), request.scope, request.answers);
        expect_match(t, text(t, "the answer to %s goes back to the caller", verbs[i]), answer,
                     J({"context": {"destination": "$peer", "session": {"session_id": "$session"}}}));
    }
}

/* Each as "TOOLBOX/NAME", in order. Toolboxes that the lock itself holds are left out. */
static const json_t *puppet_tools(Case *t, const Frame *answer)
{
    json_t *names = parse(t, "[]"), *tool, *tools = json_at(answer->data, "tools");
    size_t i;
    json_array_foreach (tools, i, tool)
        if (g_str_has_prefix(json_text_at(tool, "toolbox_id") ?: "", "box-"))
            json_array_append_new(names, json_sprintf("%s/%s", json_text_at(tool, "toolbox_id"),
                                                      json_text_at(tool, "name") ?: ""));
    return tools ? names : NULL;
}

SUITE("TOOLS-1/5/list-and-get", WITH_TOOLBOXES, .smoke = true)
{
    expect_value(t, "the list has every toolbox's tools",
                 puppet_tools(t, answer_to(t, "list", J({"name": "only_a"}))),
                 J({"@unordered": ["box-a/only_a", "box-a/shared", "box-b/only_b", "box-b/shared"]}));
    expect_match(t, "get finds a tool of box-a", answer_to(t, "get", J({"name": "only_a"})),
                 J({"data": {"name": "only_a", "toolbox_id": "box-a", "error": "@absent"}}));
    expect_match(t, "get finds a tool of box-b", answer_to(t, "get", J({"name": "only_b"})),
                 J({"data": {"name": "only_b", "toolbox_id": "box-b", "error": "@absent"}}));
}

static void expect_late_tool_invoked(Case *t)
{
    rediscover_afterwards(t);
    always_answer(t, "box-b.discover_tools", J(["only_b", "shared", "$word"]));
    given(t, "box-b answers a discovery", ask_tools(t, DISCOVER, NULL).scope,
          DISCOVER ".response" J({"data": {"toolbox_id": "box-b"}}));
    if (!matches(t, puppet_tools(t, answer_to(t, "list", NULL)), J({"@has": "box-b/$word"})))
        absent(t, "the service lists a new tool only after a reload");
    expect_value(t, "a listed tool can be got", answer_to(t, "get", J({"name": "$word"}))->data,
                 J({"toolbox_id": "box-b", "error": "@absent"}));
    expect_value(t, "a listed tool can be invoked", answer_to(t, "invoke", J({"name": "$word"}))->data,
                 J({"result": "@object", "error": "@absent"}));
}

static const CaseInfo arrivals[] = {CASE("main"), CASE("found-after-the-start")};

/* Alone, since a call with no arguments holds nothing by which to tell whose it is. */
SUITE("TOOLS-1/5/invoke", WITH_TOOLBOXES, .alone = true, CASES(arrivals))
{
    if (case_row(t) != arrivals) {
        expect_late_tool_invoked(t);
        return;
    }
    ToolRequest request =
        ask_tools(t, "ovos.tools.invoke", J({"name": "only_b", "args": {"word": "$word", "count": 3}}));
    Call *run = expect_call(t, "the tool runs", "box-b.only_b");
    expect_match(t, "it gets the arguments", run->frame, J({"data": {"word": "$word", "count": 3}}));
    answer(t, run, J({"answer": "$word2"}));
    expect_match(
        t, "the answer has its name and output", given_tool_answer(t, request),
        J({"data": {"name": "only_b", "result": {"@exact": {"answer": "$word2"}}, "error": "@absent"}}));

    ask_tools(t, "ovos.tools.invoke", J({"name": "only_a", "kwargs": {"word": "$word"}}));
    expect_match(t, "no args means none",
                 expect_call(t, "a tool of the other toolbox runs", "box-a.only_a")->frame,
                 J({"data": {"word": "unset", "count": 1}}));
    expect_match(t, "bad arguments give its name and an error",
                 answer_to(t, "invoke", J({"name": "only_b", "args": {"count": "many"}})),
                 J({"data": {"name": "only_b", "error": "@text", "result": "@absent"}}));
    request = ask_tools(t, "ovos.tools.invoke", J({"name": "only_b", "args": {"word": "", "count": 0}}));
    run = given_call(t, "box-b.only_b");
    expect_match(t, "empty arguments are arguments", run->frame, J({"data": {"word": "", "count": 0}}));
    answer(t, run, DATED_OUTPUT);
    expect_match(t, "an output model is given as JSON", await_frame(t, request.scope, request.answers),
                 DATED_RESULT);
    always_answer(t, "box-b.only_b", J({"reply": 1}));
    expect_match(t, "so does bad output", answer_to(t, "invoke", J({"name": "only_b"})),
                 J({"data": {"name": "only_b", "error": "@text", "result": "@absent"}}));
}

SUITE("TOOLS-1/5/reload", WITH_TOOLBOXES, .alone = true)
{
    restart_phal_afterwards(t);
    always_answer(t, "box-a.discover_tools", J(["$word"]));
    always_answer(t, "box-b.discover_tools", J(["only_b", "$word2"]));
    const char *refreshed = J({"@unordered": ["box-a/$word", "box-b/only_b", "box-b/$word2"]});
    const Frame *reloaded = answer_to(t, "reload", NULL);
    expect_value(t, "the answer is the new list", puppet_tools(t, reloaded), refreshed);
    expect_value(t, "in some form, it tells what is loaded", reloaded->data,
                 J({"@either": [{"tools": "@array"},
                                {"loaded": {"@has": "box-b"}, "total_tools": {"@between": [3, 1000]}}]}));
    expect_value(t, "a later list agrees", puppet_tools(t, answer_to(t, "list", NULL)), refreshed);
    expect_match(t, "a new tool can be invoked", answer_to(t, "invoke", J({"name": "$word"})),
                 J({"data": {"result": "@object"}}));
    expect_match(t, "an old one cannot", answer_to(t, "invoke", J({"name": "only_a"})),
                 J({"data": {"error": "@text"}}));
}

SUITE("TOOLS-1/5/error-texts", WITH_TOOLBOXES)
{
    const char *nameless = J({"data": {"error": "Missing required field: 'name'", "result": "@absent"}});
    const char *unknown = J({"data": {"error": "Unknown tool: '$word'", "result": "@absent"}});
    expect_match(t, "get with no name", answer_to(t, "get", NULL), nameless);
    expect_match(t, "invoke with no name", answer_to(t, "invoke", NULL), nameless);
    expect_match(t, "get of an unknown tool", answer_to(t, "get", J({"name": "$word"})), unknown);
    expect_match(t, "invoke of an unknown tool", answer_to(t, "invoke", J({"name": "$word"})),
                 merged(t, unknown, J({"data": {"name": "$word"}})));

    ToolRequest request =
        ask_tools(t, "ovos.tools.invoke", J({"name": "only_a", "args": {"word": "$nonce"}}));
    answer_by_raising(t, given_call(t, "box-a.only_a"), "$word2");
    expect_value(t, "invoke of a tool that raises", given_tool_answer(t, request)->data,
                 J({"name": "only_a", "error": {"@regex": "^LookupError: $word2"}, "result": "@absent"}));
}

SUITE("TOOLS-1/5/shared-name-is-an-error", WITH_TOOLBOXES)
{
    given_match(t, "a name with one owner is invoked", answer_to(t, "invoke", J({"name": "only_a"})),
                J({"data": {"result": "@object"}}));
    Scope *scope = watch(t);
    expect_value(t, "get refuses it", answer_to(t, "get", J({"name": "shared"}))->data,
                 J({"error": "@text"}));
    expect_value(t, "invoke refuses it",
                 answer_to(t, "invoke", J({"name": "shared", "args": {"word": "$nonce"}}))->data,
                 J({"error": "@text", "result": "@absent"}));
    expect_none(t, "neither tool runs", scope, "call box-*.shared");
}
