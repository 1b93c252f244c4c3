#include "support/player.h"

SUITE("OCP-1/4.2/play-begins-playback", AT_THE_PLAYER, .smoke = true)
{
    take_player(t);
    Scope *scope = ask_player(t, "play", J({"media": "$a"}));
    expect(t, "the backend loads the track", scope, track_loaded(t, "$uri_a"));
    expect(t, "the backend plays it", scope, "call backend.play");
    expect_order(t, "in that order", first_frame(t, scope, track_loaded(t, "$uri_a")),
                 first_frame(t, scope, "call backend.play"));
    expect_status(
        t, "the queue is that track",
        J({"player_state": "$playing", "title": "a", "playlist_size": 1, "loop_state": "$no_loop"}));
    let_stack_react(t);

    given_player_state(t, "pause", "$paused");
    ask_player(t, "play", J({"media": "$c", "repeat": false}));
    expect_status(t, "a paused player plays too, and repeat false loops nothing",
                  J({"player_state": "$playing", "title": "c", "loop_state": "$no_loop"}));
    let_stack_react(t);

    ask_player(t, "play", J({"media": "$b", "repeat": true}));
    expect_status(t, "repeat loops the queue", J({"title": "b", "loop_state": "$loop_queue"}));
}

static const Profile with_media_search = {
    .name = "media-search",
    .boot_seconds = 5,
    .needs = CORE,
    .packages = "ovos-ocp-pipeline-plugin",
    .loads = "ovos-ocp-pipeline-plugin",
    .setup.puppets = J({"opm.media.provider": {"puppet-provider": "conform_provider:Provider"}}),
};

static const struct search {
    CaseInfo info;
    bool raises;
} searches[] = {{CASE("provider-answers"), false}, {CASE("provider-raises"), true}};

SUITE("OCP-1/4.2/search-is-bracketed", .profile = &with_media_search, .alone = true, CASES(searches))
{
    const struct search *search = case_row(t);
    allow_seconds(t, 10);
    reserve_calls(t, "provider.search");
    Scope *scope = emit(t, OCP "search", J({"utterance": "play $word", "lang": "en-US"}), NULL);
    Call *provider = given_call(t, "provider.search");
    /* The provider is held, so a start that comes at all has not waited for it. */
    expect_one(t, "one start", scope, OCP "search.start");
    let_stack_react(t);
    expect_that(t, "no end while a provider is at work", first_frame(t, scope, OCP "search.end")->missing,
                "it came");

    if (search->raises)
        answer_by_raising(t, provider, "$word");
    else
        answer(t, provider, "[]");
    expect_one(t, "one end", scope, OCP "search.end");
}

static const struct lookup {
    CaseInfo info;
    const char *request;
} lookups[] = {
    {CASE("same-entry"), J({"media": "$b", "playlist": ["$a", "$b", "$c", "$d"]})},
    {CASE("same-uri"), J({"media": {"uri": "$uri_b", "title": "$word", "playback": "$by_audio"},
                          "playlist": ["$a", "$b", "$c", "$d"]})},
};

SUITE("OCP-1/4.2.1/media-located-by-uri", AT_THE_PLAYER, CASES(lookups))
{
    const struct lookup *lookup = case_row(t);
    take_player(t);
    given_playing(t, lookup->request);
    expect_value(t, "the track is found in the playlist", player_status(t),
                 J({"playlist_position": 1, "playlist_size": 4}));
    expect_loads(t, "previous plays the one before", ask_player(t, "previous", NULL), "$uri_a");
    given_playing(t, lookup->request);
    expect_loads(t, "next plays the one after", ask_player(t, "next", NULL), "$uri_c");
}

static void expect_seek(Case *t, const char *label, const char *request, const char *milliseconds)
{
    const Frame *call = await_frame(t, ask_player(t, "seek", request), "call backend.set_track_position");
    expect_value(t, label, json_at(call->data, "milliseconds"), milliseconds);
}

SUITE("OCP-1/4.2.2/seek", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a"}));
    always_answer(t, "backend.get_track_position", "40000");
    expect_seek(t, "seconds goes forward", J({"seconds": 2.5}), "42500");
    expect_seek(t, "seekValue is absolute", J({"seekValue": 7000}), "7000");
    expect_seek(t, "seekValue wins, even as 0", J({"seekValue": 0, "seconds": 5}), "0");
    always_answer(t, "backend.get_track_position", "90000");
    expect_seek(t, "negative seconds go back from the live position", J({"seconds": -10}), "80000");
    given_player_state(t, "pause", "$paused");
    expect_seek(t, "a paused track is moved too", J({"seconds": 1}), "91000");
}

/* The shipped requester is ovos-bus-client's OCPInterface. */
SUITE("OCP-1/4.2.2/one-seek-field", .needs = SKILLS)
{
    run_python(t, host(t), PY(from ovos_bus_client.apis.ocp import OCPInterface; api = OCPInterface(bus)));
    run_python(t, host(t),
               PY(from ovos_bus_client import Message; cause = Message("cause", {}, {"source": $peer})));
    Scope *scope = watch(t);
    run_python(t, host(t), PY(api.seek_forward(3, source_message=cause)));
    run_python(t, host(t), PY(api.seek_backward(3, source_message=cause)));
    expect_each(t, "each request has one of the two", scope, OCP "seek",
                J({"data": {"@either": [{"seconds": "@number", "seekValue": "@absent"},
                                        {"seconds": "@absent", "seekValue": "@number"}]}}));
}
