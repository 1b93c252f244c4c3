#include "INSTALL-1/installer.h"

SUITE("INSTALL-1/8/suffixed-topics-still-answered", AT_EACH_INSTALLER, .alone = true, .seconds = 2)
{
    const Installer *installer = case_row(t);
    Scope *logs = watch_stack(t), *scopes[2];
    given_installer_answers(t, "install");
    for (size_t i = 0; i < 2; i++)
        scopes[i] = request_pip_of(t, text(t, "%s.%s", pip_verbs[i], installer->service_name), NULL, NULL);
    for (size_t i = 0; i < 2; i++) {
        expect_sequence(t, text(t, "%s is answered on the base topic", pip_verbs[i]), scopes[i],
                        pip_replies(t), text(t, "ovos.pip.%s.failed", pip_verbs[i]));
    }
    expect(t, "the use is logged as deprecated", logs,
           text(t, "log %s %s", installer->info.name,
                J({"data": {"line": {"@all": [{"@contains": "ovos.pip."},
                                              {"@regex": "(?i)deprecat|pre-spec|legacy"}]}}})));
}
