#include "INSTALL-1/installer.h"

/* Four share one class and one stack. Core has code of its own, and is judged in a lock that holds no other.
 */
#define BESIDE_CORE .needs = AUDIO | LISTENER | GUI | PHAL

const Installer all_installers[] = {
    {CASE("core", .needs = CORE), "ovos_core"},
    {CASE("audio", BESIDE_CORE), "ovos_audio"},
    {CASE("listener", BESIDE_CORE), "ovos_dinkum_listener"},
    {CASE("gui", BESIDE_CORE), "ovos_gui"},
    {CASE("phal", BESIDE_CORE), "ovos_PHAL"},
};

Scope *request_pip_of(Case *t, const char *verb, const char *packages, const char *service_name)
{
    json_t *data = copy(t, NULL);
    if (packages)
        json_object_set(data, "packages", parse(t, packages));
    if (service_name)
        json_object_set_new(data, "service_name", json_string(expand(t, service_name)));
    /* Installers take turns, and one that waits for its turn or for uv uses no CPU itself. */
    allow_seconds(t, packages && !g_str_equal(packages, "[]") ? 20 : 0);
    return emit(t, text(t, "ovos.pip.%s", verb), dump(t, data),
                J({"source": "$peer", "destination": "$peer2"}));
}

Scope *request_pip(Case *t, const char *verb, const char *packages)
{
    const Installer *installer = case_row(t);
    return request_pip_of(t, verb, packages, installer->service_name);
}

const char *pip_replies(Case *t)
{
    const Installer *installer = case_row(t);
    return text(t, "ovos.pip.* from %s", installer->info.name);
}
