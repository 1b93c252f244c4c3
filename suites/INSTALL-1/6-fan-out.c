#include "INSTALL-1/installer.h"

/* The installers of a stack share its throwaway environment, so the first to act does the work of all. */
SUITE("INSTALL-1/6/broadcast-reaches-each", AT_EACH_INSTALLER)
{
    const char *package = offer_package(t, "a");
    Scope *install = request_pip_of(t, "install", fill(t, J([$1]), package), NULL);
    expect_match(t, "the install completes",
                 expect_one(t, "one reply to the install", install, pip_replies(t)),
                 J({"type": "ovos.pip.install.complete"}));
    expect_text(t, "the package is installed", package_state(t, package), "installed");
    expect_match(t, "a failure is reported to a broadcast too",
                 expect_one(t, "one reply to the uninstall", request_pip_of(t, "uninstall", NULL, NULL),
                            pip_replies(t)),
                 J({"type": "ovos.pip.uninstall.failed", "data": {"error": "no packages to install"}}));
}
