#include "INSTALL-1/installer.h"

SUITE("INSTALL-1/8/suffixed-topics-still-answered", AT_EACH_INSTALLER, .alone = true, .seconds = 2)
{
    const Installer *installer = case_row(t);
    Scope *logs = watch_stack(t);
    given(t, "an install in its own name is answered", request_pip(t, "install", NULL), pip_replies(t));
    Scope *install = request_pip_of(t, text(t, "install.%s", installer->service_name), NULL, NULL);
    Scope *uninstall = request_pip_of(t, text(t, "uninstall.%s", installer->service_name), NULL, NULL);
    expect_sequence(t, "install is answered on the base topic", install, pip_replies(t),
                    "ovos.pip.install.failed");
    expect_sequence(t, "uninstall is answered on the base topic", uninstall, pip_replies(t),
                    "ovos.pip.uninstall.failed");
    expect(t, "the use is logged as deprecated", logs,
           text(t, "log %s %s", installer->info.name,
                J({"data": {"line": {"@all": [{"@contains": "ovos.pip."},
                                              {"@regex": "(?i)deprecat|pre-spec|legacy"}]}}})));
}
