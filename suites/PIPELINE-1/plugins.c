#include "PIPELINE-1/plugins.h"

#include "support/persona.h"

#define STOCK(name, package) CASE(name, .profile = &stock_plugins, .packages = (package))

/* A subject may know English alone, so the rows that stand for one are on a stack that speaks it. */
#define IN_ENGLISH(name, package, method) \
    CASE(name, .profile = &with_transformers, .packages = (package), FOR_SUBJECTS(method))

const Matcher every_plugin[] = {
    {IN_ENGLISH("padacioso", "padacioso", "templates"), "ovos-padacioso-pipeline-plugin", REGISTER_TEMPLATE,
     "padacioso"},
    {STOCK("padatious", "ovos-padatious"), "ovos-padatious-pipeline-plugin", REGISTER_TEMPLATE,
     "ovos_padatious"},
    {IN_ENGLISH("adapt", "ovos-adapt-parser", "keywords"), "ovos-adapt-pipeline-plugin", REGISTER_KEYWORD,
     "ovos_adapt"},
    {CASE("stop", .profile = &with_transformers), .pipeline_id = "ovos-stop-pipeline-plugin"},
    {CASE("converse", .profile = &with_transformers), .pipeline_id = "ovos-converse-pipeline-plugin"},
    {CASE("fallback", .profile = &with_transformers), .pipeline_id = "ovos-fallback-pipeline-plugin"},
    {STOCK("common-query", "ovos-common-query-pipeline-plugin"),
     .pipeline_id = "ovos-common-query-pipeline-plugin"},
    {STOCK("persona", "ovos-persona"), .pipeline_id = "ovos-persona-pipeline-plugin"},
    {STOCK("ocp", "ovos-ocp-pipeline-plugin"), .pipeline_id = "ovos-ocp-pipeline-plugin"},
    {CASE("persona-summon", .profile = &with_personas), .pipeline_id = PERSONA_PLUGIN},
};

const char *stack_lang(Case *t)
{
    return json_string_value(configured(t, "lang"));
}

const char *in_stack_lang(Case *t, const char *fields)
{
    return merged(t, fill(t, J({"lang": $1}), stack_lang(t)), fields);
}

const PollProtocol *poll_of_plugin(Case *t)
{
    const PollProtocol *polls[] = {&stop_poll, &converse_poll, &fallback_poll};
    for (size_t i = 0; i < G_N_ELEMENTS(polls); i++)
        if (g_str_has_prefix(polls[i]->stage, ((const Matcher *)case_row(t))->pipeline_id))
            return polls[i];
    return NULL;
}
