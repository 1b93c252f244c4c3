#include "INSTALL-1/installer.h"

#define DISABLED_ERROR J({"data": {"error": "pip disabled in mycroft.conf"}})

/* One of each implementation, as shipped. */
static const Installer shipped[] = {
    {CASE("core", .needs = CORE), "ovos_core"},
    {CASE("gui", .needs = GUI), "ovos_gui"},
};

/* These stacks have no sandbox, so the request is one that changes nothing even if it is obeyed. */
SUITE("INSTALL-1/5/disabled-by-default", CASES(shipped), .smoke = true)
{
    Scope *scope = request_pip(t, "uninstall", J(["no-such-$plain"]));
    expect_match(t, "the request is refused", given(t, "it is answered", scope, pip_replies(t)),
                 DISABLED_ERROR);
}

static void expect_refusal(Case *t, const char *verb, const char *package)
{
    Scope *scope = request_pip(t, verb, fill(t, J([$1]), package));
    expect_match(t, text(t, "%s: the error", verb),
                 expect_one(t, text(t, "%s: one reply", verb), scope, pip_replies(t)),
                 merged(t, DISABLED_ERROR, fill(t, J({"type": "ovos.pip.$1.failed"}), verb)));
}

SUITE("INSTALL-1/5/closed-gate-refuses-aloud", .profile = &with_gate_closed, CASES(all_installers))
{
    const char *offered = offer_package(t, "a"), *planted = plant_package(t, "b");
    expect_refusal(t, "install", offered);
    expect_refusal(t, "uninstall", planted);
    EACH_VERB(verb)
    {
        const char *package = fill(t, J([$1]), g_str_equal(verb, "install") ? offered : planted);
        expect_match(t, text(t, "a broadcast %s is refused too", verb),
                     await_frame(t, request_pip_of(t, verb, package, NULL), pip_replies(t)), DISABLED_ERROR);
    }
    /* The older topics are optional, so only what they must not do is judged. */
    const char *name = ((const Installer *)case_row(t))->service_name;
    Scope *older = watch(t);
    request_pip_of(t, text(t, "install.%s", name), fill(t, J([$1]), offered), NULL);
    request_pip_of(t, text(t, "uninstall.%s", name), fill(t, J([$1]), planted), NULL);
    let_stack_finish(t);
    expect_none(t, "the suffixed topics are no way round", older, "ovos.pip.*.complete");
    expect_none(t, "a request for another service is not refused",
                request_pip_of(t, "install", fill(t, J([$1]), offered), "$plain"), pip_replies(t));
    let_stack_finish(t);
    expect_text(t, "nothing is installed", package_state(t, offered), "absent");
    expect_text(t, "nothing is removed", package_state(t, planted), "installed");
}
