#include "OCP-1/desktop.h"

SUITE("OCP-1/2/one-player", AT_THE_PLAYER, .profile = &with_video_and_skills)
{
    use_player(t);
    given_playing(t, media(t, "a", "abc"));
    expect(t, "the new track goes to the backend", given_playing(t, media(t, "d", NULL)),
           track_loaded(t, "d"));
    expect_status(t, "it replaces the old track and its queue", J({"title": "d", "playlist_size": 1}));

    const char *video = fill(t, J({"media": $1}), track(t, "b", fill(t, J({"playback": $1}), BY_VIDEO)));
    Scope *switched = ask_player(t, "play", video);
    given(t, "a video is started", switched, "call video.play");
    expect(t, "a video silences the audio", switched, "call backend.stop");
    let_reports_land(t);
    expect(t, "a skill's track ends the video", given_rendering(t, false), "call video.stop");
}

SUITE("OCP-1/2/controls-acquire-nothing", AT_THE_PLAYER)
{
    use_player(t);
    expect(t, "a play request loads media", given_playing(t, media(t, "a", NULL)), track_loaded(t, "a"));

    Scope *controls = given_player_state(t, "pause", PAUSED);
    ask_player(t, "seek", J({"seekValue": 5000}));
    /* A player that does not tell the two kinds apart would take up this track. */
    given(t, "resume is obeyed", ask_player(t, "resume", media(t, "b", NULL)),
          state_report(t, "player", PLAYING));
    expect_status(t, "the track is the same", J({"title": "a"}));
    expect_none(t, "controls load nothing", controls, "call backend.load_track");
    expect_none(t, "controls search for nothing", controls, OCP "search|" OCP "search.start");
}

static void control_transport(Case *t, Call *desktop)
{
    start_external(t, desktop, BASIC_PLAYER, "$plain", "Playing");
    given_noticed(t, "$plain");
    expect(t, "next reaches it", ask_player(t, "next", NULL), "call $plain.Next");
    expect(t, "previous reaches it", ask_player(t, "previous", NULL), "call $plain.Previous");
    expect(t, "pause reaches it", ask_player(t, "pause", NULL), "call $plain.Pause|$plain.PlayPause");

    set_external_status(t, desktop, "$plain", "Paused");
    given_noticed(t, "$plain");
    expect(t, "resume reaches it", ask_player(t, "resume", NULL), "call $plain.Play|$plain.PlayPause");

    set_external_status(t, desktop, "$plain", "Playing");
    given_noticed(t, "$plain");
    expect(t, "stop silences it", ask_player(t, "stop", NULL), "call $plain.Stop|$plain.Pause");
}

#define property_set(t, name, value) \
    fill(t, "call $plain.Set" J({"data": {"arguments": ["@text", $1, $2]}}), name, parse(t, value))

static void toggle_modes(Case *t, Call *desktop)
{
    start_external(t, desktop, FULL_PLAYER, "$plain", "Playing");
    given_noticed(t, "$plain");
    expect(t, "shuffle.toggle reaches it", ask_player(t, "shuffle.toggle", NULL),
           property_set(t, "Shuffle", J(true)));
    expect(t, "repeat.toggle reaches it", ask_player(t, "repeat.toggle", NULL),
           property_set(t, "LoopStatus", J({"@either": ["Playlist", "Track"]})));
}

/* Once a later request has got through, there is little left to wait for. */
static void end_by_next(Case *t, Scope *scope)
{
    given(t, "a later request reaches it", ask_player(t, "next", NULL), "call $plain.Next");
    ending_at(t, scope, "call $plain.Next");
}

static void seek_and_set_modes(Case *t, Call *desktop)
{
    start_external(t, desktop, FULL_PLAYER, "$plain", "Playing");
    given_noticed(t, "$plain");
    Scope *on = ask_player(t, "seek", J({"seekValue": 5000}));
    ask_player(t, "shuffle.set", NULL);
    ask_player(t, "repeat.set", NULL);
    end_by_next(t, on);
    const char *offset = J({"data": {"arguments": {"@has": {"@between": [1000000, 5000000]}}}});
    expect(t, "seek reaches it", on, text(t, "call $plain.Seek|$plain.SetPosition %s", offset));
    expect(t, "shuffle.set reaches it", on, property_set(t, "Shuffle", J(true)));
    expect(t, "repeat.set reaches it", on, property_set(t, "LoopStatus", J("Playlist")));

    run_python(t, desktop, PY(kept[$plain].set_property("Shuffle", True)));
    run_python(t, desktop, PY(kept[$plain].set_property("LoopStatus", "Playlist")));
    given_noticed(t, "$plain");
    Scope *off = ask_player(t, "shuffle.unset", NULL);
    ask_player(t, "repeat.unset", NULL);
    end_by_next(t, off);
    expect(t, "shuffle.unset reaches it", off, property_set(t, "Shuffle", J(false)));
    expect(t, "repeat.unset reaches it", off, property_set(t, "LoopStatus", J("None")));
    run_python(t, desktop, PY(kept[$plain].set_property("Shuffle", False)));
    run_python(t, desktop, PY(kept[$plain].set_property("LoopStatus", "None")));
}

static const struct request {
    CaseInfo info;
    void (*judge)(Case *t, Call *desktop);
} requests[] = {
    {CASE("main"), control_transport},
    {CASE("toggles"), toggle_modes},
    {CASE("seek-and-modes", .seconds = 3), seek_and_set_modes},
};

SUITE("OCP-1/2/controls-reach-external-players", .profile = &with_external_control, .alone = true,
      CASES(requests))
{
    const struct request *row = case_row(t);
    row->judge(t, use_desktop(t));
}
