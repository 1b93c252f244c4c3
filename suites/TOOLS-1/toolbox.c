#include "TOOLS-1/toolbox.h"

ToolRequest ask_tools(Case *t, const char *topic, const char *data)
{
    needs_puppets(t, PHAL);
    return (ToolRequest){emit(t, topic, data, J({"source": "$peer", "destination": "$peer2"})),
                         text(t, "%s.response from phal", topic)};
}

static const char *find_call_dialect(Case *t)
{
    const char *data = J({"toolbox_id": "box-a", "name": "only_a", "kwargs": {"word": "$nonce"}});
    ToolRequest current = ask_tools(t, TOOL_CALL, data);
    ToolRequest legacy = ask_tools(t, "ovos.persona.tools.box-a.call", data);
    if (!await_frame(t, current.scope, current.answers)->missing)
        return "spec";
    return first_frame(t, legacy.scope, legacy.answers)->missing ? "spec" : "legacy";
}

ToolRequest call_tool(Case *t, const char *toolbox, const char *data)
{
    if (g_str_equal(once(t, "which topic calls a tool", find_call_dialect), "spec"))
        return ask_tools(t, TOOL_CALL, merged(t, data, fill(t, J({"toolbox_id": $1}), toolbox)));
    via_legacy(t);
    return ask_tools(t, text(t, "ovos.persona.tools.%s.call", toolbox), data);
}

const Frame *given_tool_answer(Case *t, ToolRequest request)
{
    return given(t, "the request is answered", request.scope, request.answers);
}

static void restart_phal(Case *t, G_GNUC_UNUSED void *data)
{
    kill_service(t, PHAL);
    start_service(t, PHAL, NULL);
    await_ready(t);
}

void restart_phal_afterwards(Case *t)
{
    defer(t, restart_phal, NULL);
}

static void rediscover(Case *t, G_GNUC_UNUSED void *data)
{
    const Scope *discovery = ask_tools(t, DISCOVER, NULL).scope;
    await_frame(t, discovery, DISCOVER ".response" J({"data": {"toolbox_id": "box-a"}}));
    await_frame(t, discovery, DISCOVER ".response" J({"data": {"toolbox_id": "box-b"}}));
}

void rediscover_afterwards(Case *t)
{
    defer(t, rediscover, NULL);
}
