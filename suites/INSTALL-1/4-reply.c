#include "INSTALL-1/installer.h"

static void expect_reply(Case *t, const char *verb, const char *packages, const char *outcome)
{
    const Frame *reply = expect_one(t, text(t, "%s.%s: one reply", verb, outcome),
                                    request_pip(t, verb, packages), pip_replies(t));
    expect_match(
        t, text(t, "%s.%s: its topic and context", verb, outcome), reply,
        fill(
            t,
            J({"type": "ovos.pip.$1.$2",
               "context": {"source": "$peer2", "destination": "$peer", "session": {"session_id": "$session"}}}),
            verb, outcome));
}

SUITE("INSTALL-1/4.1/reply-on-base-topic", AT_EACH_INSTALLER)
{
    const char *package = fill(t, J([$1]), offer_package(t, "a"));
    EACH_VERB(verb)
    {
        expect_reply(t, verb, package, "complete");
        expect_reply(t, verb, NULL, "failed");
    }
}

SUITE("INSTALL-1/4.1/complete-means-done", AT_EACH_INSTALLER)
{
    const char *first = offer_package(t, "a"), *second = offer_package(t, "b"),
               *bystander = plant_package(t, "c");
    const Frame *reply =
        given(t, "the install is answered",
              request_pip(t, "install", fill(t, J([$1, "$2==1"]), first, second)), pip_replies(t));
    expect_match(t, "the install completes, with no data", reply,
                 J({"type": "ovos.pip.install.complete", "data": "@empty"}));
    expect_text(t, "both packages are installed",
                text(t, "%s, %s", package_state(t, first), package_state(t, second)), "installed, installed");

    reply = given(t, "the uninstall is answered",
                  request_pip(t, "uninstall", fill(t, J([$1, $2]), first, second)), pip_replies(t));
    expect_match(t, "the uninstall completes, with no data", reply,
                 J({"type": "ovos.pip.uninstall.complete", "data": "@empty"}));
    expect_text(t, "both packages are gone",
                text(t, "%s, %s", package_state(t, first), package_state(t, second)), "absent, absent");
    expect_text(t, "another package stays", package_state(t, bystander), "installed");
}

static void expect_pip_error(Case *t, const char *verb, const char *packages)
{
    expect_match(
        t, text(t, "%s: the error", verb),
        expect_one(t, text(t, "%s: one reply", verb), request_pip(t, verb, packages), pip_replies(t)),
        fill(t, J({"type": "ovos.pip.$1.failed", "data": {"error": "error in pip subprocess"}}), verb));
}

/* A broken set-up gives the same error, hence the control. The bad package comes behind a good one. */
SUITE("INSTALL-1/4.2/error-vocabulary", AT_EACH_INSTALLER)
{
    const char *good = offer_package(t, "a");
    given_match(t, "a good package installs",
                await_frame(t, request_pip(t, "install", fill(t, J([$1]), good)), pip_replies(t)),
                J({"type": "ovos.pip.install.complete"}));
    expect_pip_error(t, "install", fill(t, J([$1, "$plain"]), good));
    expect_pip_error(t, "uninstall", J(["$word is no name"]));
    expect_match(t, "a later success does not hide a failure",
                 await_frame(t, request_pip(t, "install", fill(t, J(["$plain", $1]), good)), pip_replies(t)),
                 J({"type": "ovos.pip.install.failed", "data": {"error": "error in pip subprocess"}}));
}
