#include "INSTALL-1/installer.h"

/* A service's process ends with its shutdown, so the two classes are tried in one that lives on. */
static const struct implementation {
    CaseInfo info;
    const char *service_name, *construction;
} implementations[] = {
    {CASE("ovos-core", .packages = "ovos-core"), "ovos_core",
     J({"@call": "ovos_core.skill_installer:SkillsStore", "args": [{"@get": "_bus"}, {"allow_pip": false}]})},
    {CASE("ovos-utils"), "$word", J({"@call": "ovos_utils.skill_installer:ServiceInstaller",
                                     "args": [{"@get": "_bus"}, "$word", {"allow_pip": false}]})},
};

SUITE("INSTALL-1/7.2/silent-after-shutdown", .needs = SKILLS, .alone = true, CASES(implementations))
{
    const struct implementation *implementation = case_row(t);
    invoke(t, host(t), "installer", implementation->construction);
    bool answers = !look(t, request_pip_of(t, "install", NULL, NULL), "ovos.pip.install.failed")->missing;
    invoke(t, host(t), NULL, J({"@call": "installer.shutdown"}));
    given_that(t, "it answers while it runs", answers, "missing");

    Scope *scope = watch(t);
    EACH_VERB(verb)
    {
        request_pip_of(t, *verb, NULL, NULL);
        request_pip_of(t, text(t, "%s.%s", *verb, implementation->service_name), NULL, NULL);
    }
    expect_none(t, "afterwards it is silent", scope, "ovos.pip.*");
}
