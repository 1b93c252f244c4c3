/* What holds of every answer about tools. */
#include "support/notes.h"

#define DISCOVER "ovos.persona.tools.discover"
#define DISCOVERED DISCOVER ".response"
#define LISTS DISCOVERED "|ovos.tools.list.response|ovos.tools.reload.response"

typedef enum {
    ANSWER_UNJUDGED,
    ANSWER_DUE,
    ANSWER_REPEATED,
    ANSWER_RIVAL
} Answer;

/* Discoveries may overlap, so a toolbox's answers are counted against all that were heard. One too many is
 * the same toolbox again if it lists the same tools. */
static Answer count_answer(Watch *w, const Heard *frame)
{
    int asked = note_add(note_on(w, "discoveries"), "count", g_str_equal(frame->topic, DISCOVER));
    if (!asked || g_str_equal(frame->topic, DISCOVER))
        return ANSWER_UNJUDGED;
    json_t *note = note_on(w, worded(w, "toolbox %s", field(frame->data, "toolbox_id")));
    guint names = 0;
    EACH_ITEM (tool, json_at(frame->data, "tools"))
        names += g_str_hash(field(tool, "name"));
    if (field_int(note, "answers") >= asked)
        return json_integer_value(json_at(note, "names")) == names ? ANSWER_REPEATED : ANSWER_RIVAL;
    note_add(note, "answers", 1);
    json_object_set_new(note, "names", json_integer(names));
    return ANSWER_DUE;
}

static void judge_definition(Watch *w, const json_t *tool)
{
    static const char *const members[][2] = {{"name", J("@text")},
                                             {"description", J("@string")},
                                             {"argument_schema", J("@object")},
                                             {"output_schema", J("@object")},
                                             {"toolbox_id", J("@text")}};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        rule_holds_if(w, value_matches(w, json_at(tool, members[i][0]), members[i][1]),
                      "five members, each of its type",
                      worded(w, "%s is missing or of another type", members[i][0]));
}

MONITOR(
    "TOOLS-1/3/definition-shape", .label = "each definition has its five members",
    .topics = LISTS "|ovos.tools.get.response",
    .passes =
        J([{"type": "ovos.tools.get.response", "data": {"name": "a", "description": "", "argument_schema": {}, "output_schema": {}, "toolbox_id": "b"}}]),
    .fails = J([{"type": "ovos.tools.list.response", "data": {"tools": [{"name": "a"}]}}]))
{
    if (g_str_equal(frame->topic, "ovos.tools.get.response") && !json_at(frame->data, "error"))
        judge_definition(w, frame->data);
    EACH_ITEM (tool, json_at(frame->data, "tools"))
        judge_definition(w, tool);
}

MONITOR(
    "TOOLS-1/3/names-unique-in-toolbox", .label = "no toolbox lists a name twice", .topics = DISCOVERED,
    .passes =
        J([{"type": "ovos.persona.tools.discover.response", "data": {"tools": [{"name": "a"}, {"name": "b"}]}}]),
    .fails =
        J([{"type": "ovos.persona.tools.discover.response", "data": {"tools": [{"name": "a"}, {"name": "a"}]}}]))
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_ITEM (tool, json_at(frame->data, "tools"))
        if (*field(tool, "name"))
            rule_holds_if(w, g_hash_table_add(names, (char *)field(tool, "name")), "each name once",
                          "a name twice");
}

MONITOR(
    "TOOLS-1/3/toolbox-ids-unique", .label = "no two toolboxes answer under one id",
    .topics = DISCOVER "|" DISCOVERED,
    .passes =
        J([{"type": "ovos.persona.tools.discover"}, {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a"}},
           {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "b"}}]),
    .fails =
        J([{"type": "ovos.persona.tools.discover"}, {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a"}},
           {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a", "tools": [{"name": "b"}]}}]))
{
    Answer answer = count_answer(w, frame);
    if (answer == ANSWER_DUE || answer == ANSWER_RIVAL)
        rule_holds_if(w, answer == ANSWER_DUE, "one toolbox for each id", "two lists of tools under one id");
}

MONITOR(
    "TOOLS-1/4.1/one-answer-per-toolbox",
    .label = "a toolbox answers a discovery once, with its id and tools", .topics = DISCOVER "|" DISCOVERED,
    .passes = J([{"type": "ovos.persona.tools.discover"}, {"type": "ovos.persona.tools.discover"},
                 {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a", "tools": []}},
                 {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a", "tools": []}}]),
    .fails = J([{"type": "ovos.persona.tools.discover"},
                {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a", "tools": []}},
                {"type": "ovos.persona.tools.discover.response", "data": {"toolbox_id": "a", "tools": []}}]))
{
    if (count_answer(w, frame) == ANSWER_REPEATED)
        rule_broken(w, "one answer from each toolbox", "a second answer");
    else if (g_str_equal(frame->topic, DISCOVERED))
        rule_pattern(w, J({"data": {"toolbox_id": "@text", "tools": "@array"}}));
}

static void judge_outcome(Watch *w, const Heard *frame)
{
    rule_holds_if(
        w,
        value_matches(
            w, frame->data,
            J({"@either": [{"result": "@any", "error": "@absent"}, {"result": "@absent", "error": "@string"}]})),
        "either a result or an error string", "both or neither");
}

MONITOR("TOOLS-1/4.2/result-or-error", .label = "a call's answer has a result or an error",
        .topics = "ovos.persona.tools.call.response|ovos.persona.tools.*.call.response",
        .passes = J([{"type": "ovos.persona.tools.call.response", "data": {"result": {}}}]),
        .fails = J([{"type": "ovos.persona.tools.a.call.response", "data": {"result": {}, "error": "no"}}]))
{
    judge_outcome(w, frame);
}

MONITOR("TOOLS-1/5/list-and-get", .label = "the answer to list has its tools",
        .topics = "ovos.tools.list.response",
        .passes = J([{"type": "ovos.tools.list.response", "data": {"tools": []}}]),
        .fails = J([{"type": "ovos.tools.list.response", "data": {"tools": {}}}]))
{
    rule_pattern(w, J({"data": {"tools": "@array"}}));
}

/* The error may be that the request had no name. */
MONITOR("TOOLS-1/5/invoke", .label = "the answer to invoke has a named result or an error",
        .topics = "ovos.tools.invoke.response",
        .passes = J([{"type": "ovos.tools.invoke.response", "data": {"name": "a", "result": {}}}]),
        .fails = J([{"type": "ovos.tools.invoke.response", "data": {"result": {}}}]))
{
    judge_outcome(w, frame);
    if (json_at(frame->data, "result"))
        rule_pattern(w, J({"data": {"name": "@text"}}));
}

MONITOR("TOOLS-1/5/reload", .label = "the answer to reload has its tools",
        .topics = "ovos.tools.reload.response",
        .passes = J([{"type": "ovos.tools.reload.response", "data": {"tools": []}}]),
        .fails = J([{"type": "ovos.tools.reload.response", "data": {"loaded": []}}]))
{
    rule_pattern(w, J({"data": {"tools": "@array"}}));
}
