#include "matrix/roles.h"

#include "matrix/catalogue.h"
#include "matrix/fields.h"
#include "matrix/record.h"

#define CORE "ovos-core"
#define WORKSHOP "ovos-workshop"
#define CLIENT "ovos-bus-client"
#define PLUGINS "ovos-plugin-manager"
#define AUDIO "ovos-audio"
#define LISTENER "ovos-dinkum-listener"
#define SPEC_TOOLS "ovos-spec-tools"
#define MATCHERS "ovos-adapt-parser ovos-padatious padacioso"
#define COMMON_QUERY "ovos-common-query-pipeline-plugin"
#define OCP "ovos-ocp-pipeline-plugin"

/* Where several packages play one role, a case's name begins with a word for the one that it tries. */
typedef struct {
    const char *word, *packages;
} Part;

static const Part services[] = {{"audio", AUDIO},
                                {"bridge", "hivemind-core"},
                                {"bus", "ovos-messagebus"},
                                {"core", CORE},
                                {"gui", "ovos-gui"},
                                {"library", CLIENT},
                                {"listener", LISTENER},
                                {"media", "ovos-media"},
                                {"phal", "ovos-phal"},
                                {"skill", WORKSHOP},
                                {0}};

static const Part installers[] = {{"audio", AUDIO " ovos-utils"},       {"gui", "ovos-gui ovos-utils"},
                                  {"listener", LISTENER " ovos-utils"}, {"phal", "ovos-phal ovos-utils"},
                                  {"ovos-utils", "ovos-utils"},         {0}};

static const Part stages[] = {{"adapt", "ovos-adapt-parser"},
                              {"padacioso", "padacioso"},
                              {"padatious", "ovos-padatious"},
                              {"common-query", COMMON_QUERY},
                              {"ocp", OCP},
                              {"persona", "ovos-persona"},
                              {0}};

static const Part libraries[] = {{"api-client", "ovos-gui-api-client"},
                                 {"bus-client", CLIENT},
                                 {"skill", WORKSHOP " " CLIENT},
                                 {"spec-tools", SPEC_TOOLS},
                                 {"workshop", WORKSHOP},
                                 {0}};

static const Part chains[] = {
    {"audio", LISTENER " " PLUGINS}, {"dialog", AUDIO " " PLUGINS}, {"tts", AUDIO " " PLUGINS}, {0}};

static const Part transformers[] = {
    {"ahocorasick-ner", "ahocorasick-ner"}, {"utterance-cancel", "ovos-utterance-plugin-cancel"}, {0}};

/* The first line that fits a row counts. Authors, callers and other people have none. */
static const struct {
    const char *selector; /* NULL: any */
    const char *roles;    /* parted by commas */
    const char *packages; /* parted by spaces; for a case that is none of the parts */
    const Part *parts;
} casts[] = {
    {"AUDIO-1", "audio service", AUDIO, NULL},
    {"AUDIO-1", "producer", WORKSHOP, NULL},
    {"AUDIO-IN-1", "listener", LISTENER, NULL},
    {"BRIDGE-1", "consumer", CORE, services},
    {"BRIDGE-1", "satellite", "hivemind-bus-client", NULL},
    {"COMMON-QUERY-1", "plugin", COMMON_QUERY, NULL},
    {"CONTEXT-1", "consumer", MATCHERS, stages},
    {"CONVERSE-1/2.1", "deployment", CORE, NULL},
    {"CONVERSE-1/3.2", "deployment", CORE, NULL},
    {"GUI-1", "GUI service", "ovos-gui", NULL},
    {"GUI-1", "producer", "ovos-gui-api-client " WORKSHOP " " CLIENT, libraries},
    {"INSTALL-1", "installer", CORE, installers},
    {"INTENT-2", "linter", SPEC_TOOLS, NULL},
    {"INTENT-2", "transformer", "ahocorasick-ner", NULL},
    {"INTENT-4", "consumer", CORE, stages},
    {"MSG-1", "producer,consumer", CORE " " CLIENT, services},
    {"OCP-1", "player", "ovos-media", NULL},
    {"OCP-1", "OCP pipeline", OCP, NULL},
    {"OCP-1", "requester", CLIENT, NULL},
    {"PERSONA-1", "plugin", "ovos-persona", NULL},
    {"PIPELINE-1", "pipeline plugin", CORE, stages},
    {"PIPELINE-1", "output stage", AUDIO, NULL},
    {"PIPELINE-1", "candidate,component", WORKSHOP, NULL},
    {"PIPELINE-1", "producer,consumer", CORE, NULL},
    {"PIPELINE-1/3", "deployment", CORE, NULL},
    {"SCHEDULER-1", "scheduler", CLIENT, NULL},
    {"SCHEDULER-1", "library", CLIENT, libraries},
    {"SESSION-1", "producer,consumer", CORE " " CLIENT, services},
    {"SESSION-1", "relay", "hivemind-core", NULL},
    {"SESSION-1", "renderer", WORKSHOP, NULL},
    {"SESSION-2", "bus", "ovos-messagebus", NULL},
    {"SESSION-2", "component", WORKSHOP " " CLIENT, NULL},
    {"STACK", "deployment", CORE " " WORKSHOP " " CLIENT, NULL},
    {"STOP-1", "service", AUDIO " ovos-media", services},
    {"STOP-1/9", "deployment", CORE, NULL},
    {"TOOLS-1", "toolbox host,toolbox", PLUGINS, NULL},
    {"TOOLS-1", "tool service", "ovos-phal-plugin-tools", NULL},
    {"TRANSFORM-1", "orchestrator", CORE " " PLUGINS, chains},
    {"TRANSFORM-1", "producer", CORE, NULL},
    {"TRANSFORM-1", "transformer", "ahocorasick-ner ovos-utterance-plugin-cancel", transformers},
    {NULL, "orchestrator,converse plugin,fallback plugin,stop plugin", CORE, NULL},
    {NULL, "skill,handler,skill loader,media skill", WORKSHOP, NULL},
    {NULL, "matcher", MATCHERS, stages},
    {NULL, "intent engine", "ovos-padatious padacioso", stages},
    {NULL, "expander,loader,dialog renderer", SPEC_TOOLS " " WORKSHOP, libraries},
    {NULL, "bridge", "hivemind-core hivemind-ovos-agent-plugin", NULL},
    {NULL, "deployment,deployer", "ovos-config " CORE, NULL}, /* the default configuration */
};

static const char *packages_in(const json_t *row, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(casts); i++) {
        if (casts[i].selector && !selector_matches(casts[i].selector, field(row, "id")))
            continue;
        g_auto(GStrv) roles = g_strsplit(casts[i].roles, ",", -1);
        if (!g_strv_contains((const char *const *)roles, field(row, "role")))
            continue;
        for (const Part *part = casts[i].parts; part && part->word; part++)
            if (g_str_has_prefix(name, part->word) && strchr("-", name[strlen(part->word)]))
                return part->packages;
        return casts[i].packages;
    }
    return "";
}

static void add_players(json_t *players, const json_t *row, const char *name)
{
    g_auto(GStrv) packages = g_strsplit(packages_in(row, name), " ", -1);
    for (char **package = packages; *package; package++)
        if (!has_text(players, *package))
            json_array_append_new(players, json_string(*package));
}

json_t *role_players(const json_t *row, const char *name, const json_t *cases)
{
    json_t *players = json_array();
    bool hears_all = !name || g_str_equal(name, MONITOR_CASE);
    EACH_ITEM (other, hears_all ? cases : NULL)
        if (!field_is(other, "", MONITOR_CASE))
            add_players(players, row, field(other, ""));
    if (!json_array_size(players))
        add_players(players, row, name ?: "");
    return players;
}
