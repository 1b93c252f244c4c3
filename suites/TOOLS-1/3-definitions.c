#include "TOOLS-1/toolbox.h"

static const json_t *tool_named(const Frame *answer, const char *name)
{
    size_t i;
    json_t *tool, *tools = json_at(answer->data, "tools");
    json_array_foreach (tools, i, tool)
        if (g_strcmp0(json_text_at(tool, "name"), name) == 0)
            return tool;
    return NULL;
}

static const Frame *discover_box_b(Case *t)
{
    return given(t, "box-b answers", ask_tools(t, DISCOVER, NULL).scope,
                 DISCOVER ".response" J({"data": {"toolbox_id": "box-b"}}));
}

SUITE("TOOLS-1/3/definition-shape", WITH_TOOLBOXES)
{
    const char *definition = J({
        "name": "only_b", "description": "The tool only_b of box-b.", "toolbox_id": "box-b",
        "argument_schema": {"properties": {"word": {"type": "string"}, "count": {"type": "integer"}}},
        "output_schema": {"properties": {"answer": {"type": "string"}}, "required": ["answer"]}});
    expect_value(t, "in a discovery", tool_named(discover_box_b(t), "only_b"), definition);
    expect_value(t, "in the list",
                 tool_named(given_tool_answer(t, ask_tools(t, "ovos.tools.list", NULL)), "only_b"),
                 definition);
    expect_match(t, "from get", given_tool_answer(t, ask_tools(t, "ovos.tools.get", J({"name": "only_b"}))),
                 nested(t, "data", definition));
}

/* The toolbox is ovos-plugin-manager's base class, whatever its plugin hands it. */
SUITE("TOOLS-1/3/names-unique-in-toolbox", WITH_TOOLBOXES, .alone = true)
{
    rediscover_afterwards(t);
    always_answer(t, "box-b.discover_tools", J(["only_b", "shared", "only_b"]));
    Scope *scope = watch(t);
    const Frame *answer = discover_box_b(t);
    given(t, "the plugin is asked for its tools", scope, "call box-b.discover_tools");
    expect_match(t, "each name is listed once", answer,
                 J({"data": {"tools": {"@unordered": [{"name": "only_b"}, {"name": "shared"}]}}}));

    size_t i, listed = 0;
    json_t *tool,
        *tools = json_at(given_tool_answer(t, ask_tools(t, "ovos.tools.list", NULL))->data, "tools");
    json_array_foreach (tools, i, tool)
        listed += matches(t, tool, J({"toolbox_id": "box-b", "name": "only_b"}));
    expect_value(t, "the service lists it once too", listed, "1");
}
