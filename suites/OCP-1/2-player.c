#include "OCP-1/desktop.h"

SUITE("OCP-1/2/one-player", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a", "playlist": ["$a", "$b", "$c"]}));
    expect(t, "the new track goes to the backend", given_playing(t, J({"media": "$d"})),
           track_loaded(t, "$uri_d"));
    expect_status(t, "it replaces the old track and its queue", J({"title": "d", "playlist_size": 1}));
}

SUITE("OCP-1/2/controls-acquire-nothing", AT_THE_PLAYER)
{
    take_player(t);
    expect(t, "a play request loads media", given_playing(t, J({"media": "$a"})), track_loaded(t, "$uri_a"));

    Scope *controls = given_player_state(t, "pause", "$paused");
    ask_player(t, "seek", J({"seekValue": 5000}));
    /* A player that does not tell the two kinds apart would take up this track. */
    given(t, "resume is obeyed", ask_player(t, "resume", J({"media": "$b"})),
          state_report(t, "player", "$playing"));
    expect_status(t, "the track is the same", J({"title": "a"}));
    expect_none(t, "controls load nothing", controls, "call backend.load_track");
    expect_none(t, "controls search for nothing", controls, OCP "search|" OCP "search.start");
}

SUITE("OCP-1/2/controls-reach-external-players", .profile = &with_external_control, .alone = true)
{
    Call *desktop = take_desktop(t);
    start_external(t, desktop, "$word", "Playing");
    given_noticed(t, "$word");
    expect(t, "next reaches it", ask_player(t, "next", NULL), "call $word.Next");
    expect(t, "previous reaches it", ask_player(t, "previous", NULL), "call $word.Previous");
    expect(t, "pause reaches it", ask_player(t, "pause", NULL), "call $word.Pause|$word.PlayPause");

    set_external_status(t, desktop, "$word", "Paused");
    given_noticed(t, "$word");
    expect(t, "resume reaches it", ask_player(t, "resume", NULL), "call $word.Play|$word.PlayPause");

    set_external_status(t, desktop, "$word", "Playing");
    given_noticed(t, "$word");
    expect(t, "stop silences it", ask_player(t, "stop", NULL), "call $word.Stop|$word.Pause");
}
