/* What holds of every request to install, and of every answer. */
#include "support/monitor.h"

#define REQUESTS "ovos.pip.install|ovos.pip.uninstall"
#define SUFFIXED "ovos.pip.install.*|ovos.pip.uninstall.*"

static bool is_answer(Watch *w, const Heard *frame)
{
    return value_matches(w, frame->json, J({"type": {"@regex": "\\.(complete|failed|response)(\\.|$)"}}));
}

static bool has_suffix(const Heard *frame)
{
    return strchr(frame->topic + strlen("ovos.pip."), '.');
}

MONITOR("INSTALL-1/4.1/reply-on-base-topic", .label = "no answer's topic names a service", .topics = SUFFIXED,
        .passes = J([{"type": "ovos.pip.install.ovos_gui"}, {"type": "ovos.pip.install.complete"}]),
        .fails = J([{"type": "ovos.pip.install.ovos_gui.complete"}]))
{
    if (is_answer(w, frame))
        rule_holds_if(
            w,
            value_matches(w, frame->json,
                          J({"type": {"@regex": "^ovos\\.pip\\.(un)?install\\.(complete|failed)$"}})),
            "the base topic, with .complete or .failed", "another topic");
}

MONITOR("INSTALL-1/4.1/complete-means-done", .label = "a success has no data",
        .topics = "ovos.pip.install.complete|ovos.pip.uninstall.complete",
        .passes = J([{"type": "ovos.pip.install.complete", "data": {}}]),
        .fails = J([{"type": "ovos.pip.uninstall.complete", "data": {"packages": ["a"]}}]))
{
    rule_holds_if(w, !json_object_size(frame->data), "no data", "data");
}

MONITOR("INSTALL-1/4.2/error-vocabulary", .label = "a failure has one of the four errors",
        .topics = "ovos.pip.install.failed|ovos.pip.uninstall.failed",
        .passes = J([{"type": "ovos.pip.install.failed", "data": {"error": "error in pip subprocess"}}]),
        .fails = J([{"type": "ovos.pip.install.failed", "data": {"error": "no such package"}}]))
{
    rule_pattern(
        w, J({"data": {"error": {"@either": ["pip disabled in mycroft.conf", "no packages to install",
                                             "skill url validation failed", "error in pip subprocess"]}}}));
}

/* A broadcast shows nothing: its client may not know the service. */
MONITOR("INSTALL-1/7.4/client-addresses-by-payload",
        .label = "a client that knows the service names it in the payload", .topics = REQUESTS "|" SUFFIXED,
        .passes = J([{"type": "ovos.pip.install", "data": {"service_name": "ovos_gui"}}]),
        .fails = J([{"type": "ovos.pip.install.ovos_gui"}]))
{
    if (!is_answer(w, frame) && (has_suffix(frame) || json_at(frame->data, "service_name")))
        rule_holds_if(w, *field(frame->data, "service_name"), "a name in data.service_name", "none");
}

MONITOR("INSTALL-1/8/no-new-suffixed-topics", .label = "no request's topic names a service",
        .topics = REQUESTS "|" SUFFIXED,
        .passes = J([{"type": "ovos.pip.install"}, {"type": "ovos.pip.install.failed"}]),
        .fails = J([{"type": "ovos.pip.uninstall.ovos_gui"}]))
{
    if (!is_answer(w, frame))
        rule_holds_if(w, !has_suffix(frame), "the base topic", "a suffixed topic");
}
