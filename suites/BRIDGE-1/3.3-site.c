#include "support/producers.h"
#include "support/satellites.h"

/* A note that the client library itself sends up, with this session. */
static const Frame *note_through_library(Case *t, const char *satellite, const char *session)
{
    Scope *scope = watch(t);
    run_on_satellites(t, fill(t, PY(from ovos_bus_client.message import Message;
                                    $1.client.emit(Message($2, {"for": $nonce}, {"session": $3}))),
                              as_python(satellite), NOTE,
                              parse(t, merged(t, J({"session_id": "$session"}), session))));
    return given(t, "the bridge puts the library's message on the bus", scope, NOTE " from hivemind");
}

SUITE("BRIDGE-1/3.3/client-site-preserved", .profile = &bridged, CASES(ways_in))
{
    /* It greeted the hub from another site. */
    const char *site = J({"site_id": "Home/Kitchen 1"}), *context = nested(t, "session", site);
    expect_session(t, "an utterance keeps the site that it names",
                   utterance_from(t, "porch", case_row(t), context), site);
    if (case_row(t) != ways_in)
        return;
    expect_session(t, "the message keeps the site that it names", note_from(t, "porch", context), site);
    expect_session(t, "so does one that the client library sends", note_through_library(t, "hall", site),
                   site);
}

static const CaseInfo greetings[] = {CASE("main"), CASE("client-library")};

SUITE("BRIDGE-1/3.3/bridge-invents-no-site", .profile = &bridged, CASES(greetings))
{
    const Frame *note =
        case_row(t) == greetings ? note_from(t, "kitchen", NULL) : note_through_library(t, "hall", NULL);
    expect_session(t, "a participant that never named a site has none", note, J({"site_id": "@absent"}));
}

SUITE("BRIDGE-1/3.3/no-site-inferred", CASES(producers))
{
    expect_derived(t, "a session with no site gains none", send_session(t, NULL), J({"site_id": "@absent"}));
}

SUITE("BRIDGE-1/3.3/hub-site-not-assumed", .profile = &configured_device)
{
    expect_session(t, "a named session is not put in the hub's own site", unmatched_turn(t, NULL),
                   J({"site_id": "@absent"}));
}

SUITE("BRIDGE-1/3.3/site-not-overwritten", CASES(producers))
{
    const char *site = J({"site_id": "$id_site"});
    expect_derived(t, "the site rides on", send_session(t, site), site);
}

/* The hub's own site is "hub-site". */
static const struct site {
    CaseInfo info;
    const char *site_id;
} sites[] = {
    {CASE("path"), " Home/Kitchen 1 "}, {CASE("below-the-hub"), "hub-site/attic"},
    {CASE("capitals"), "HUB-SITE"},     {CASE("unknown"), "unknown"},
    {CASE("default"), "default"},
};

SUITE("BRIDGE-1/3.3/site-is-opaque", .profile = &configured_device, CASES(sites))
{
    const struct site *site = case_row(t);
    const char *session = fill(t, J({"site_id": $1}), site->site_id);
    Turn *turn;
    dispatch_to(t, &turn, "$skill:go", session);
    finish_turn(t, turn);
    expect_each_session(t, "the string travels as it is", turn, "* from core", session);
}
