#include "TOOLS-1/toolbox.h"

SUITE("TOOLS-1/6/predecessor-still-answered", WITH_TOOLBOXES)
{
    always_answer(t, "box-b.shared", J({"answer": "$word"}));
    const Scope *all = watch(t);
    ToolRequest request =
        ask_tools(t, "ovos.persona.tools.box-b.call", J({"name": "shared", "kwargs": {"word": "$nonce"}}));
    expect_match(t, "it has the tool's output", expect_one(t, "one answer", request.scope, request.answers),
                 J({"data": {"toolbox_id": "box-b", "result": {"answer": "$word"}}}));
    expect_match(t, "it is that toolbox's, with the arguments",
                 expect_one(t, "one tool runs", all, "call box-*.shared"),
                 J({"type": "box-b.shared", "data": {"word": "$nonce"}}));

    request = ask_tools(t, "ovos.persona.tools.box-a.call", J({"name": "only_b"}));
    expect_match(t, "a failure is answered too", await_frame(t, request.scope, request.answers),
                 J({"data": {"toolbox_id": "box-a", "error": "@text", "result": "@absent"}}));
}
