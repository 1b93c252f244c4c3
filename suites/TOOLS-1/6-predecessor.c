#include "TOOLS-1/toolbox.h"

SUITE("TOOLS-1/6/predecessor-still-answered", WITH_TOOLBOXES)
{
    always_answer(t, "box-b.shared", J({"answer": "$word"}));
    ToolRequest request =
        ask_tools(t, "ovos.persona.tools.box-b.call", J({"name": "shared", "kwargs": {"word": "$nonce"}}));
    expect_match(t, "it has the tool's output", expect_one(t, "one answer", request.scope, request.answers),
                 J({"data": {"toolbox_id": "box-b", "result": {"answer": "$word"}}}));
}
