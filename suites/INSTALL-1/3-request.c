#include "INSTALL-1/installer.h"

static void expect_no_packages(Case *t, const char *verb, const char *packages, const char *kind)
{
    const char *label = text(t, "%s with %s packages", verb, kind);
    const Frame *reply =
        expect_one(t, text(t, "%s: one reply", label), request_pip(t, verb, packages), pip_replies(t));
    expect_match(
        t, text(t, "%s: the error", label), reply,
        fill(t, J({"type": "ovos.pip.$1.failed", "data": {"error": "no packages to install"}}), verb));
    expect_none(t, text(t, "%s: silence if for another", label), request_pip_of(t, verb, packages, "$plain"),
                pip_replies(t));
}

SUITE("INSTALL-1/3/no-packages-is-an-error", AT_EACH_INSTALLER)
{
    EACH_VERB(verb)
    {
        expect_no_packages(t, verb, NULL, "absent");
        expect_no_packages(t, verb, "[]", "empty");
    }
}
