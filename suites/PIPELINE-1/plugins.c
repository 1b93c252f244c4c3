#include "PIPELINE-1/plugins.h"

#define STOCK(name, package, ...) CASE(name, .profile = &stock_plugins, .packages = (package), __VA_ARGS__)

const Matcher every_plugin[] = {
    {STOCK("padacioso", "padacioso", FOR_SUBJECTS("templates")), "ovos-padacioso-pipeline-plugin",
     REGISTER_TEMPLATE, "padacioso"},
    {STOCK("padatious", "ovos-padatious"), "ovos-padatious-pipeline-plugin", REGISTER_TEMPLATE,
     "ovos_padatious"},
    {STOCK("adapt", "ovos-adapt-parser", FOR_SUBJECTS("keywords")), "ovos-adapt-pipeline-plugin",
     REGISTER_KEYWORD, "ovos_adapt"},
    {STOCK("stop", NULL), .pipeline_id = "ovos-stop-pipeline-plugin"},
    {STOCK("converse", NULL), .pipeline_id = "ovos-converse-pipeline-plugin"},
    {STOCK("fallback", NULL), .pipeline_id = "ovos-fallback-pipeline-plugin"},
    {STOCK("common-query", "ovos-common-query-pipeline-plugin"),
     .pipeline_id = "ovos-common-query-pipeline-plugin"},
    {STOCK("persona", "ovos-persona"), .pipeline_id = "ovos-persona-pipeline-plugin"},
    {STOCK("ocp", "ovos-ocp-pipeline-plugin"), .pipeline_id = "ovos-ocp-pipeline-plugin"},
};
