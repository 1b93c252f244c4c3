#include "OCP-1/playback.h"

SUITE("OCP-1/4.2/play-begins-playback", AT_THE_PLAYER, .smoke = true)
{
    use_player(t);
    Scope *scope = ask_player(t, "play", media(t, "a", NULL));
    expect(t, "the backend loads the track", scope, track_loaded(t, "a"));
    expect(t, "the backend plays it", scope, "call backend.play");
    expect_order(t, "in that order", first_frame(t, scope, track_loaded(t, "a")),
                 first_frame(t, scope, "call backend.play"));
    expect_status(t, "the queue is that track",
                  fill(t, J({"player_state": $1, "title": "a", "playlist_size": 1, "loop_state": $2}),
                       PLAYING, NO_LOOP));
    let_reports_land(t);

    given_player_state(t, "pause", PAUSED);
    ask_player(t, "play", fill(t, J({"media": $1, "repeat": false}), track(t, "c", NULL)));
    expect_status(t, "a paused player plays too, and repeat false loops nothing",
                  fill(t, J({"player_state": $1, "title": "c", "loop_state": $2}), PLAYING, NO_LOOP));
    let_reports_land(t);

    ask_player(t, "play", fill(t, J({"media": $1, "repeat": true}), track(t, "b", NULL)));
    expect_status(t, "repeat loops the queue", fill(t, J({"title": "b", "loop_state": $1}), LOOP_QUEUE));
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
    let_stack_react(t); /* an early end may follow the start */
    expect_none_yet(t, "no end while a provider is at work", scope, OCP "search.end");

    if (search->raises)
        answer_by_raising(t, provider, "$word");
    else
        answer(t, provider, J([]));
    expect_one(t, "one end", scope, OCP "search.end");
}

static const struct lookup {
    CaseInfo info;
    const char *changes;
} lookups[] = {{CASE("same-entry"), NULL}, {CASE("same-uri"), J({"title": "$word"})}};

SUITE("OCP-1/4.2.1/media-located-by-uri", AT_THE_PLAYER, CASES(lookups))
{
    const struct lookup *lookup = case_row(t);
    const char *request = merged(t, media(t, "b", "abcd"), nested(t, "media", lookup->changes));
    use_player(t);
    given_playing(t, request);
    expect_value(t, "the track is found in the playlist", player_status(t, NULL)->data,
                 J({"playlist_position": 1, "playlist_size": 4}));
    expect_loads(t, "previous plays the one before", ask_player(t, "previous", NULL), "a");
    given_playing(t, request);
    expect_loads(t, "next plays the one after", ask_player(t, "next", NULL), "c");
    if (lookup->changes)
        return;

    given_playing(t, media(t, "a", "abcd"));
    expect_value(t, "so is the first", player_status(t, NULL)->data, J({"playlist_position": 0}));
    given_playing(t, media(t, "d", "abcd"));
    expect_value(t, "and the last", player_status(t, NULL)->data, J({"playlist_position": 3}));
    /* The candidates are ranked otherwise, and are no part of the order. */
    json_t *best = track(t, "d", J({"match_confidence": 90})),
           *b = track(t, "b", J({"match_confidence": 50}));
    given_playing(t, fill(t, J({"media": $1, "playlist": [$1, $2], "disambiguation": [$3, $1]}), b,
                          track(t, "a", NULL), best));
    expect_loads(t, "next follows the playlist, not the candidates", ask_player(t, "next", NULL), "a");
}

static void expect_seek(Case *t, const char *label, const char *request, int milliseconds)
{
    const Frame *call = await_frame(t, ask_player(t, "seek", request), backend_call(t, "set_track_position"));
    expect_match(t, label, call, fill(t, J({"data": {"milliseconds": $1}}), milliseconds));
}

static void set_live_position(Case *t, const char *milliseconds)
{
    const Backend *backend = case_row(t);
    always_answer(t, text(t, "%s.get_track_position", backend->name), milliseconds);
}

SUITE("OCP-1/4.2.2/seek", AT_THE_PLAYER, CASES(backends))
{
    use_player(t);
    given_backend_playing(t);
    set_live_position(t, J(40000));
    expect_seek(t, "seconds goes forward", J({"seconds": 2.5}), 42500);
    expect_seek(t, "seekValue is absolute", J({"seekValue": 7000}), 7000);
    expect_seek(t, "seekValue wins, even as 0", J({"seekValue": 0, "seconds": 5}), 0);
    set_live_position(t, J(90000));
    expect_seek(t, "negative seconds go back from the live position", J({"seconds": -10}), 80000);
    given_player_state(t, "pause", PAUSED);
    expect_seek(t, "a paused track is moved too", J({"seconds": 1}), 91000);

    /* Backends work their position out in floating point. */
    set_live_position(t, J(20000.0));
    expect_seek(t, "a live position need not be an integer", J({"seconds": 1}), 21000);
    set_live_position(t, J(3000));
    expect_none(t, "no position is before the start", ask_player(t, "seek", J({"seconds": -10})),
                text(t, "%s %s", backend_call(t, "set_track_position"),
                     J({"data": {"milliseconds": {"@between": [-1e9, -1]}}})));
    ask_player(t, "playback_time", J({"position": 60000, "length": 600000}));
    let_stack_react(t); /* the rewind must read its position first */
    set_live_position(t, J(0));
    expect_seek(t, "a live position of 0 beats an older report", J({"seconds": 5}), 5000);
}

/* The shipped requester is ovos-bus-client's OCPInterface. */
SUITE("OCP-1/4.2.2/one-seek-field", .needs = SKILLS)
{
    Scope *scope = watch(t);
    run_python(t, host(t),
               PY(from ovos_bus_client import Message; from ovos_bus_client.apis.ocp import OCPInterface;
                  api = OCPInterface(bus); cause = Message("cause", {}, {"source": $peer});
                  api.seek_forward(3, source_message=cause); api.seek_backward(3, source_message=cause)));
    expect_each(t, "each request has one of the two", scope, OCP "seek",
                J({"data": {"@either": [{"seconds": "@number", "seekValue": "@absent"},
                                        {"seconds": "@absent", "seekValue": "@number"}]}}));
}
