#include "INSTALL-1/installer.h"

/* A service's process ends with its shutdown, so the two classes are tried in one that lives on. */
static const struct implementation {
    CaseInfo info;
    const char *service_name, *construction;
} implementations[] = {
    {CASE("ovos-core", .packages = "ovos-core"), "ovos_core",
     PY(from ovos_core.skill_installer import SkillsStore; installer = SkillsStore(bus, {"allow_pip": False}))},
    {CASE("ovos-utils"), "$plain", PY(from ovos_utils.skill_installer import ServiceInstaller;
                                      installer = ServiceInstaller(bus, $plain, {"allow_pip": False}))},
};

SUITE("INSTALL-1/7.2/silent-after-shutdown", .needs = SKILLS, .alone = true, CASES(implementations))
{
    const struct implementation *implementation = case_row(t);
    run_python(t, host(t), implementation->construction);
    const Frame *reply = await_frame(t, request_pip_of(t, "install", NULL, NULL), "ovos.pip.install.failed");
    run_python(t, host(t), PY(installer.shutdown()));
    given_match(t, "it answers while it runs", reply, J({}));

    Scope *scope = watch(t);
    EACH_VERB(verb)
    {
        request_pip_of(t, verb, NULL, NULL);
        request_pip_of(t, text(t, "%s.%s", verb, implementation->service_name), NULL, NULL);
    }
    expect_none(t, "afterwards it is silent", scope, "ovos.pip.*");
}
