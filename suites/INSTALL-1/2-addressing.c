#include "INSTALL-1/installer.h"

#include <string.h>

SUITE("INSTALL-1/2.1/subscribes-to-both", AT_EACH_INSTALLER)
{
    EACH_VERB(verb)
    expect(t, text(t, "%s is answered", *verb), request_pip_of(t, *verb, NULL, NULL), pip_replies(t));
}

SUITE("INSTALL-1/2.2/other-services-ignored", AT_EACH_INSTALLER)
{
    const Installer *installer = case_row(t);
    const char *offered = offer_package(t, "a"), *planted = plant_package(t, "b");
    Scope *scope = watch(t);
    request_pip_of(t, "install", just_package(t, offered), "$word");
    request_pip_of(t, "uninstall", just_package(t, planted), "$word");
    for (const Installer *other = all_installers; other < all_installers + G_N_ELEMENTS(all_installers);
         other++)
        if (other != installer)
            EACH_VERB(verb)
    request_pip_of(t, *verb, NULL, other->service_name);
    let_stack_finish(t);
    close_scope(t, scope);
    expect_none(t, "it answers none of them", scope, pip_replies(t));

    /* Behind a real install of its own, which queues behind any that it should not have begun. */
    given(t, "its own request is answered", request_pip(t, "install", just_package(t, offer_package(t, "c"))),
          pip_replies(t));
    expect_that(t, "nothing is installed", !is_installed(t, offered), "the package is");
    expect_that(t, "nothing is removed", is_installed(t, planted), "the package is");
}

static const char *in_case(Case *t, const char *name, char (*convert)(char))
{
    char *converted = (char *)text(t, "%s", name);
    for (char *at = converted; *at; at++)
        *at = convert(*at);
    return converted;
}

SUITE("INSTALL-1/2.2/name-compared-exactly", AT_EACH_INSTALLER)
{
    const char *name = ((const Installer *)case_row(t))->service_name;
    const struct {
        const char *kind, *name;
    } near_misses[] = {
        {"upper case", in_case(t, name, g_ascii_toupper)},
        {"lower case", in_case(t, name, g_ascii_tolower)},
        {"a prefix", text(t, "%.*s", (int)strlen(name) - 1, name)},
        {"a longer name", text(t, "%s_admin", name)},
        {"a hyphen", text(t, "ovos-%s", name + strlen("ovos_"))},
        {"a pattern", "ovos_*"},
        {"a padded name", text(t, "%s ", name)},
        {"an empty name", ""},
    };
    EACH_VERB(verb)
    {
        for (size_t i = 0; i < G_N_ELEMENTS(near_misses); i++)
            if (!g_str_equal(near_misses[i].name, name))
                expect_none(t, text(t, "%s addresses no %s", near_misses[i].kind, *verb),
                            request_pip_of(t, *verb, NULL, near_misses[i].name), pip_replies(t));
        given_installer_answers(t, *verb);
    }
}

SUITE("INSTALL-1/2.3/names-are-distinct", AT_EACH_INSTALLER)
{
    Scope *scope = request_pip(t, "install", NULL);
    expect(t, "the service answers to its listed name", scope, pip_replies(t));
    expect_one(t, "no other does", scope, "ovos.pip.*");
}
