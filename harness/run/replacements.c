#include "run/replacements.h"

#include "ovos/services.h"

/* The launcher runs in few cases, and its package is the skill host's too. */
#define USUAL_SERVICES (~(ServiceSet)LAUNCHER)

static char *name_of(const json_t *commands, const char *service)
{
    const char *command = service ? json_string_value(json_object_get(commands, service)) : NULL;
    return command ? g_strjoin("=", service, command, NULL) : NULL;
}

static json_t *displaced_among(const json_t *commands, ServiceSet services)
{
    json_t *packages = NULL;
    for (const Service *const *service = service_table; *service; service++) {
        g_autofree char *name = (*service)->bit & services ? name_of(commands, (*service)->name) : NULL;
        if (name)
            json_object_set_new(packages = packages ?: json_object(), (*service)->package, json_text(name));
    }
    return packages;
}

/* A finding with no frame, such as a missing answer, could be any service's. */
static bool is_foreign(const Record *record, const Finding *finding, ServiceSet services)
{
    const Service *sender = finding->sender ? service_named(finding->sender) : NULL;
    ServiceSet suspects = sender ? sender->bit : services & ~(ServiceSet)BUS;
    return suspects && (suspects & record->foreign) == suspects;
}

static void mark_finding(Record *record, Finding *finding, const json_t *commands, ServiceSet services)
{
    finding->foreign = is_foreign(record, finding, services);
    g_autofree char *name = name_of(commands, finding->sender);
    if (name)
        finding->package = record_keep(record, name);
}

void replacements_mark(Record *record, const json_t *commands, ServiceSet services)
{
    EACH_OF (Finding, finding, record->findings)
        mark_finding(record, finding, commands, services);
    if (record->blocked_by)
        mark_finding(record, record->blocked_by, commands, services);
    EACH_OF (Record, part, record->parts) {
        part->foreign = record->foreign;
        replacements_mark(part, commands, services);
    }
    json_decref(record->displaced);
    record->displaced = displaced_among(commands, services);
}

void replacements_mark_monitors(GPtrArray *records, const json_t *commands)
{
    ServiceSet foreign = 0;
    EACH_OF (const Record, record, records)
        foreign |= record->foreign;
    EACH_OF (Record, record, records) {
        if (!g_str_equal(record->name, MONITOR_CASE))
            continue;
        record->foreign = foreign;
        replacements_mark(record, commands, USUAL_SERVICES);
    }
}

json_t *replacements_unjudged(const GPtrArray *records)
{
    json_auto_t *judged = json_object();
    EACH_OF (const Record, record, records) {
        if (g_str_equal(record->name, MONITOR_CASE))
            continue;
        EACH_MEMBER (package, replacement, record->displaced) {
            const char *name = json_string_value(replacement);
            if (record->status != STATUS_ABSENT || !json_object_get(judged, name))
                json_object_set_new(judged, name, json_boolean(record->status != STATUS_ABSENT));
        }
    }
    json_t *names = NULL;
    EACH_MEMBER (name, was_judged, judged)
        if (json_is_false(was_judged))
            json_array_append_new(names = names ?: json_array(), json_string(name));
    return names;
}

json_t *replacements_by_package(const json_t *commands)
{
    return displaced_among(commands, USUAL_SERVICES);
}
