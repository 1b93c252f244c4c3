#include "ovos/services.h"

#include "bus/transcript.h"

/* Its set-up is every stack's: nothing may reach a public host, even where there is no network namespace. */
static const Service bus_service = {
    .name = "bus",
    .bit = BUS,
    .package = "ovos-messagebus",
    .module = "ovos_messagebus",
    .probes = {"conform.bus.echo"},
    .setup.config = J({
        "lang": "en-US", "secondary_langs": [], "logs": {"path": "stdout"},
        "network_tests": {"dns_primary": "127.0.0.1", "dns_secondary": "127.0.0.1", "ip_url": "$nowhere",
                          "web_url": "$nowhere", "web_url_secondary": "$nowhere",
                          "captive_portal_url": "$nowhere"}}),
};

static const Service core_service = {
    .name = "core",
    .bit = CORE,
    .package = "ovos-core",
    .module = "ovos_core",
    .probes = {"mycroft.intents.is_ready", "mycroft.skills.is_ready"},
    .errands = {"ovos.utterance.handle", "recognizer_loop:utterance"},
    .calls = "*.match* first.* tiered.* twin.* utterance-* metadata-* intent-* chat.* reranker.* provider.*",
    /* The denied plugins are slow to load; a profile's `loads` brings one back. */
    .setup.config = J({
        "intents": {
            "pipeline": ["third", "second"], "match_workers": 32,
            "blacklisted_pipelines": ["ovos-persona-pipeline-plugin", "ovos-padatious-pipeline-plugin",
                                      "ovos-ocp-pipeline-plugin", "ovos-ocp-pipeline-plugin-legacy",
                                      "ovos-adapt-domain-pipeline-plugin",
                                      "ovos-adapt-hierarchical-pipeline-plugin"],
            "ovos-padatious-pipeline-plugin": {"instant_train": true},
            "ovos-persona-pipeline-plugin": {"ignore_plugin_personas": true},
            "first": {"puppet": "first", "match_timeout": 120},
            "second": {"puppet": "second", "match_timeout": 120},
            "third": {"puppet": "third", "match_timeout": 120},
            "tiered": {"puppet": "tiered", "match_timeout": 120}},
        "utterance_transformers": {"ovos-utterance-cancel-plugin": {"active": false}},
        "intent_transformers": {"ovos-ahocorasick-ner-plugin": {"active": false}}}),
    .setup.puppets = J({
        "opm.pipeline": {"first": "conform_pipeline:Pipeline", "second": "conform_pipeline:Pipeline",
                         "third": "conform_pipeline:Pipeline", "tiered": "conform_pipeline:TieredPipeline"}}),
    /* Unanswered, each of these costs a boot seconds of waiting. */
    .setup.answers = J({
        "gui.status.request": {"type": "gui.status.request.response", "data": {"connected": false}, "unless": "gui"},
        "ovos.PHAL.internet_check": {"type": "ovos.PHAL.internet_check.response",
                                     "data": {"internet_connected": true, "network_connected": true}},
        "mycroft.skills.train": {"type": "mycroft.skills.trained", "data": {}}}),
};

static const Service skills_service = {
    .name = "skills",
    .bit = SKILLS,
    .package = "ovos-workshop",
    .module = "conform_host",
    .probes = {"conform.host.is_ready"},
    .calls = "host.desk",
};

/* It takes the skill from CONFORM_SKILL_ID and CONFORM_SKILL_FOLDER. */
static const Service launcher_service = {
    .name = "launcher",
    .bit = LAUNCHER,
    .package = "ovos-workshop",
    .module = "conform_launcher",
};

extern const Service audio_service, listener_service;
extern const Service gui_service, media_service, phal_service, desktop_service;
extern const Service hivemind_service, satellites_service;

const Service *const service_table[] = {
    &bus_service,
    &core_service,
    &skills_service,
    &audio_service,
    &listener_service,
    &gui_service,
    &media_service,
    &phal_service,
    &desktop_service,
    &hivemind_service,
    &satellites_service,
    &launcher_service,
    NULL,
};

const Service *service_named(const char *name)
{
    for (const Service *const *service = service_table; *service; service++)
        if (g_strcmp0((*service)->name, name) == 0)
            return *service;
    return NULL;
}

const char *service_package(const char *name)
{
    return service_named(name) ? service_named(name)->package : NULL;
}

ServiceSet services_calling(const char *call)
{
    ServiceSet callers = 0;
    for (const Service *const *service = service_table; *service; service++) {
        g_auto(GStrv) globs = g_strsplit((*service)->calls ?: "", " ", -1);
        for (char **glob = globs; *glob; glob++)
            callers |= g_pattern_match_simple(*glob, call) ? (*service)->bit : 0;
    }
    return callers;
}

json_t *probe_context(unsigned number)
{
    return json_pack("{s:i, s:{s:s}}", PROBE_KEY, (int)number, "session", "session_id", "conform-probe");
}

const char *probe_answered(const Service *service, const json_t *frame)
{
    const char *topic = json_text_at(frame, "type") ?: "";
    for (const char *const *probe = service->probes; *probe && json_is_true(json_at(frame, "data.status"));
         probe++)
        if (g_str_has_prefix(topic, *probe) && g_str_equal(topic + strlen(*probe), ".response"))
            return *probe;
    return NULL;
}
