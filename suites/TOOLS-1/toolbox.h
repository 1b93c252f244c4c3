/* PHAL's tool service, with the toolboxes of harness/puppets/conform_phal.py: box-a has only_a and shared,
 * box-b has only_b and shared. Each tool takes `word` and `count`, both optional, and gives `answer` or
 * raises LookupError. */
#pragma once

#include "support/suite.h"

#define WITH_TOOLBOXES .needs = PHAL, .packages = "ovos-phal-plugin-tools"
#define DISCOVER "ovos.persona.tools.discover"
#define TOOL_CALL "ovos.persona.tools.call"

/* A tool's output as a model, with a value that JSON has no type for; and a pattern for its answer. */
#define DATED_OUTPUT PY(load("conform_phal:DatedOutput")(answer="", day="2030-01-02"))
#define DATED_RESULT J({"data": {"result": {"answer": "", "day": "2030-01-02"}, "error": "@absent"}})

/* A request, and the selector of its answers. */
typedef struct {
    Scope *scope;
    const char *answers;
} ToolRequest;

ToolRequest ask_tools(Case *t, const char *topic, const char *data);

/* The same on the call topic of section 4.2; or, where the host answers only its predecessor, via legacy. */
ToolRequest call_tool(Case *t, const char *toolbox, const char *data);

/* The control that a request is answered. Gives the first answer. */
const Frame *given_tool_answer(Case *t, ToolRequest request);

/* Restarts PHAL when the case ends: a reload changes the process for good. The case must run alone. */
void restart_phal_afterwards(Case *t);

/* Has the toolboxes list their usual tools again when the case ends. The case must run alone. */
void rediscover_afterwards(Case *t);
