#include "TOOLS-1/toolbox.h"

static void expect_response(Case *t, const char *label, ToolRequest request)
{
    expect_each(
        t, label, request.scope, request.answers,
        J({"context": {"source": "$peer2", "destination": "$peer", "session": {"session_id": "$session"}}}));
}

SUITE("TOOLS-1/2/answers-are-responses", WITH_TOOLBOXES)
{
    expect_response(t, "discover", ask_tools(t, DISCOVER, NULL));
    expect_response(t, "a call", call_tool(t, "box-a", J({"name": "only_a"})));
    expect_response(t, "a failed call", call_tool(t, "box-a", J({"name": "$word"})));
    expect_response(t, "list", ask_tools(t, "ovos.tools.list", NULL));
    expect_response(t, "get", ask_tools(t, "ovos.tools.get", J({"name": "only_a"})));
    expect_response(t, "invoke", ask_tools(t, "ovos.tools.invoke", J({"name": "only_a"})));
    expect_response(t, "a failed invoke", ask_tools(t, "ovos.tools.invoke", J({"name": "$word"})));
    expect_response(t, "a failed get", ask_tools(t, "ovos.tools.get", J({"name": "$word"})));
}
