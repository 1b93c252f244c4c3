#include "INSTALL-1/installer.h"

#include <string.h>

SUITE("INSTALL-1/2.1/subscribes-to-both", AT_EACH_INSTALLER)
{
    expect(t, "install is answered", request_pip_of(t, "install", NULL, NULL), pip_replies(t));
    expect(t, "uninstall is answered", request_pip_of(t, "uninstall", NULL, NULL), pip_replies(t));
}

SUITE("INSTALL-1/2.2/other-services-ignored", AT_EACH_INSTALLER)
{
    const Installer *installer = case_row(t);
    const char *offered = offer_package(t, "a"), *planted = plant_package(t, "b");
    Scope *scope = watch(t);
    back_to_back(t, true); /* a pause after each would only cost time */
    request_pip_of(t, "install", fill(t, J([$1]), offered), "$plain");
    request_pip_of(t, "uninstall", fill(t, J([$1]), planted), "$plain");
    for (const Installer *other = all_installers; other < all_installers + G_N_ELEMENTS(all_installers);
         other++)
        if (other != installer) {
            request_pip_of(t, "install", NULL, other->service_name);
            request_pip_of(t, "uninstall", NULL, other->service_name);
            request_pip_of(t, text(t, "install.%s", other->service_name), NULL, NULL);
        }
    let_stack_finish(t);
    close_scope(t, scope);
    expect_none(t, "it answers none of them", scope, pip_replies(t));

    /* Behind a real install of its own, which queues behind any that it should not have begun. */
    given(t, "its own request is answered",
          request_pip(t, "install", fill(t, J([$1]), offer_package(t, "c"))), pip_replies(t));
    expect_text(t, "nothing is installed", package_state(t, offered), "absent");
    expect_text(t, "nothing is removed", package_state(t, planted), "installed");
}

SUITE("INSTALL-1/2.2/name-compared-exactly", AT_EACH_INSTALLER)
{
    const char *name = ((const Installer *)case_row(t))->service_name;
    char *upper = (char *)text(t, "%s", name), *lower = (char *)text(t, "%s", name);
    for (size_t i = 0; name[i]; i++) {
        upper[i] = g_ascii_toupper(name[i]);
        lower[i] = g_ascii_tolower(name[i]);
    }
    const struct {
        const char *kind, *name;
    } near_misses[] = {
        {"upper case", upper},
        {"lower case", lower},
        {"a prefix", text(t, "%.*s", (int)strlen(name) - 1, name)},
        {"a longer name", text(t, "%s_admin", name)},
        {"a hyphen", text(t, "ovos-%s", name + strlen("ovos_"))},
        {"a pattern", "ovos_*"},
        {"a padded name", text(t, "%s ", name)},
        {"an empty name", ""},
    };
    back_to_back(t, true); /* a pause after each would only cost time */
    EACH_VERB(verb)
    {
        for (size_t i = 0; i < G_N_ELEMENTS(near_misses); i++)
            if (!g_str_equal(near_misses[i].name, name))
                expect_none(t, text(t, "%s addresses no %s", near_misses[i].kind, verb),
                            request_pip_of(t, verb, NULL, near_misses[i].name), pip_replies(t));
        given(t, text(t, "an %s in its own name is answered", verb), request_pip(t, verb, NULL),
              pip_replies(t));
    }
}

SUITE("INSTALL-1/2.3/names-are-distinct", AT_EACH_INSTALLER)
{
    Scope *scope = request_pip(t, "install", NULL);
    expect(t, "the service answers to its listed name", scope, pip_replies(t));
    expect_one(t, "no other does", scope, "ovos.pip.*");
}
