#include "OCP-1/desktop.h"

/* Export is asked for, since the spec leaves its default open. Control of external players is as shipped. */
static const Profile with_export = {
    .name = "mpris-export",
    .needs = MEDIA | DESKTOP,
    .setup.config = J({"media": {"enable_mpris": true}}),
};

#define ON_A_DESKTOP .profile = &with_export, .alone = true

/* The MPRIS names on the bus. The player exports itself on a thread that readiness does not wait for. */
static const json_t *mpris_names(Case *t, Call *desktop)
{
    const json_t *names = run_python(t, desktop, PY(client.players()));
    for (int tries = 1; tries < 100 && !json_array_size(names); tries++) {
        let_stack_react(t);
        names = run_python(t, desktop, PY(client.players()));
    }
    return names;
}

static void given_exported(Case *t, Call *desktop)
{
    given_value(t, "the player is exported", mpris_names(t, desktop), J(["@text"]));
    run_python(t, desktop, PY(exported = client.players()[0]));
}

static const json_t *mpris_properties(Case *t, Call *desktop)
{
    return run_python(t, desktop,
                      PY(client.read(exported, "PlaybackStatus", "LoopStatus", "Metadata", "CanSeek",
                                     "CanPause", "CanPlay", "CanGoNext", "CanGoPrevious")));
}

static void expect_obeyed(Case *t, Call *desktop, const char *arguments, const char *effect)
{
    const json_t *call = parse(t, arguments);
    Scope *since = watch(t);
    run_python(t, desktop, fill(t, PY(client.call(exported, *$1)), call));
    expect(t, text(t, "%s is obeyed", json_text_at(call, "0")), since, effect);
    let_reports_land(t);
}

/* Asks again while it is 0, since a read may overtake the backend's report. */
static const json_t *exported_position(Case *t, Call *desktop)
{
    const json_t *read = NULL;
    for (int tries = 0; tries < 10 && (!read || matches(t, read, J({"Position": 0}))); tries++) {
        let_stack_react(t);
        read = run_python(t, desktop, PY(client.read(exported, "Position")));
    }
    return read;
}

SUITE("OCP-1/6/exported-over-mpris", ON_A_DESKTOP)
{
    Call *desktop = use_desktop(t);
    expect_value(t, "there is one MPRIS player", mpris_names(t, desktop), J(["@text"]));
    given_exported(t, desktop);
    given_playing(t, fill(t, J({"media": $1, "playlist": [$1, $2]}), track(t, "a", J({"length": 4000})),
                          track(t, "b", NULL)));
    const json_t *properties = mpris_properties(t, desktop);
    expect_value(t, "it shows the track", properties,
                 J({"PlaybackStatus": "Playing", "Metadata": {"xesam:title": "a"}}));
    expect_value(t, "its length is in microseconds", properties, J({"Metadata": {"mpris:length": 4000000}}));

    expect_obeyed(t, desktop, J(["Pause"]), "call backend.pause");
    expect_obeyed(t, desktop, J(["Play"]), "call backend.resume");
    /* Within the track, since MPRIS makes a seek past its end a Next. */
    expect_obeyed(t, desktop, J(["Seek", "x", 2000000]),
                  "call backend.set_track_position" J({"data": {"milliseconds": 2000}}));
    /* A backend tells its position when asked, and also on the bus. */
    always_answer(t, "backend.get_track_position", J(2000));
    ask_player(t, "playback_time", J({"position": 2000, "length": 4000}));
    expect_value(t, "its position is in microseconds", exported_position(t, desktop),
                 J({"Position": {"@between": [2000000, 60000000]}}));
    expect_obeyed(t, desktop, J(["Next"]), track_loaded(t, "b"));
    expect_obeyed(t, desktop, J(["Previous"]), track_loaded(t, "a"));
    expect_obeyed(t, desktop, J(["Stop"]), state_report(t, "player", STOPPED));
}

static const struct roles {
    CaseInfo info;
    bool exports;
} settings[] = {
    {CASE("export-only"), true},
    {CASE("control-only", .profile = &with_control_only), false},
};

SUITE("OCP-1/6/roles-configured-apart", ON_A_DESKTOP, CASES(settings), .seconds = 2)
{
    const struct roles *roles = case_row(t);
    Call *desktop = use_desktop(t);
    if (roles->exports)
        expect_value(t, "the player is exported", mpris_names(t, desktop), J(["@text"]));
    start_external(t, desktop, BASIC_PLAYER, "$plain", "Playing");
    if (!roles->exports)
        await_frame(t, watch(t), "call $plain.Get|$plain.GetAll");
    let_stack_finish(t); /* longer than a round of looking for players */
    if (!roles->exports)
        expect_value(t, "the player is not exported", mpris_names(t, desktop),
                     J(["org.mpris.MediaPlayer2.$plain"]));
    Scope *pause = ask_player(t, "pause", NULL);
    expect_count(t, "control follows its setting", pause, "call $plain.Pause|$plain.PlayPause",
                 !roles->exports);
}

static void restore_seeking(Case *t, G_GNUC_UNUSED void *data)
{
    run_in_backend(t, PY(self.supports_seek = True));
}

SUITE("OCP-1/6.1/capabilities-are-true", ON_A_DESKTOP)
{
    Call *desktop = use_desktop(t);
    given_exported(t, desktop);
    expect_value(t, "with no track", mpris_properties(t, desktop),
                 J({"CanSeek": false, "CanPause": false, "CanGoNext": false, "CanGoPrevious": false}));
    given_playing(t, media(t, "a", "ab"));
    expect_value(t, "on the first of two tracks", mpris_properties(t, desktop),
                 J({"CanSeek": true, "CanPause": true, "CanGoNext": true}));
    given_playing(t, media(t, "b", "ab"));
    given_player_state(t, "pause", PAUSED);
    expect_value(t, "paused on the last", mpris_properties(t, desktop),
                 J({"CanPlay": true, "CanGoNext": false, "CanGoPrevious": true}));

    defer(t, restore_seeking, NULL);
    run_in_backend(t, PY(self.supports_seek = False));
    given_playing(t, media(t, "c", NULL));
    expect_value(t, "on a backend that cannot seek", mpris_properties(t, desktop), J({"CanSeek": false}));
    given_rendering(t, false);
    expect_value(t, "in a skill that cannot seek", mpris_properties(t, desktop),
                 J({"CanSeek": false, "CanPause": true}));
}

SUITE("OCP-1/6.1/valid-strings", ON_A_DESKTOP)
{
    Call *desktop = use_desktop(t);
    given_exported(t, desktop);
    expect_value(t, "when idle", mpris_properties(t, desktop),
                 J({"PlaybackStatus": "Stopped", "LoopStatus": "None"}));
    given_playing(t, fill(t, J({"media": $1, "repeat": true}), track(t, "a", NULL)));
    expect_value(t, "when playing on repeat", mpris_properties(t, desktop),
                 J({"PlaybackStatus": "Playing", "LoopStatus": "Playlist"}));
    given_repeat_track(t);
    given_player_state(t, "pause", PAUSED);
    expect_value(t, "when paused on repeat-track", mpris_properties(t, desktop),
                 J({"PlaybackStatus": "Paused", "LoopStatus": "Track"}));
}

/* The plain stack has MPRIS on, and no D-Bus. */
SUITE("OCP-1/6.1/works-without-dbus", AT_THE_PLAYER)
{
    use_player(t);
    expect(t, "the log says so", since_boot(t),
           "log media" J({"data": {"line": {"@regex": " - [A-Z]+ - .*(?i:d-?bus|mpris)"}}}));
    expect(t, "a track plays", ask_player(t, "play", media(t, "a", NULL)), "call backend.play");
    let_reports_land(t);
    expect(t, "it can be paused", ask_player(t, "pause", NULL), state_report(t, "player", PAUSED));
}

#define CONTROLLING .profile = &with_external_control, .alone = true, .seconds = 2

/* The external player is idle: its reads only show that whole rounds of looking for players have passed. */
SUITE("OCP-1/6.2/ignores-its-own-export", CONTROLLING)
{
    Call *desktop = use_desktop(t);
    given_exported(t, desktop);
    Scope *scope = given_playing(t, media(t, "a", NULL));
    start_external(t, desktop, BASIC_PLAYER, "$plain", "Stopped");
    given_noticed(t, "$plain");
    expect_match(
        t, "its own track goes on", player_status(t, NULL),
        fill(t, J({"data": {"player_state": $1, "playback_type": $2, "title": "a"}}), PLAYING, BY_AUDIO));
    expect_none(t, "the backend is not silenced", scope, "call backend.stop|backend.pause");
}

static void release_read(Case *t, Call **held_read)
{
    if (*held_read)
        dismiss(t, g_steal_pointer(held_read));
}

/* A player that does not follow the signal gets its rounds of reads back. */
static void signal_status(Case *t, Call *desktop, Call **held_read, const char *name, const char *status,
                          int state)
{
    Scope *since = watch(t);
    set_external_status(t, desktop, name, status);
    if (await_frame(t, since, state_report(t, "player", state))->missing) {
        release_read(t, held_read);
        given_noticed(t, name);
    }
    let_reports_land(t);
}

/* Neither the first nor the newest player on the bus is the right one both times. */
SUITE("OCP-1/6.2/latest-external-player", CONTROLLING)
{
    Call *desktop = use_desktop(t);
    start_external(t, desktop, BASIC_PLAYER, "$plain", "Playing");
    given_noticed(t, "$plain");
    set_external_status(t, desktop, "$plain", "Paused");
    start_external(t, desktop, BASIC_PLAYER, "$plain2", "Playing");
    given_noticed(t, "$plain2");
    set_external_status(t, desktop, "$plain2", "Paused");
    given_noticed(t, "$plain2");
    Scope *first = ask_player(t, "resume", NULL);
    expect_sequence(t, "the newer one resumes", first, "call *.Play|*.PlayPause", "$plain2.Play");
    let_reports_land(t);
    close_scope(t, first);

    /* While the older one is the latest, ovos-media mirrors it just as it writes to the newer one, which
     * invites the hang that desktop.c describes. So its rounds of reads are held up until the newer one plays
     * again. */
    Call *held_read = await_call(t, "$plain.Get|$plain.GetAll");
    signal_status(t, desktop, &held_read, "$plain", "Playing", PLAYING);
    signal_status(t, desktop, &held_read, "$plain", "Paused", PAUSED);
    Scope *second = ask_player(t, "resume", NULL);
    if (await_frame(t, second, "call *.Play|*.PlayPause")->missing)
        release_read(t, &held_read);
    expect_sequence(t, "then the older one, having played since", second, "call *.Play|*.PlayPause",
                    "$plain.Play");
    let_reports_land(t);
    signal_status(t, desktop, &held_read, "$plain2", "Playing", PLAYING);
    release_read(t, &held_read);
    let_stack_react(t); /* its round of reads goes on */
}

SUITE("OCP-1/6.3/one-player-per-request", CONTROLLING)
{
    Call *desktop = use_desktop(t);
    given_playing(t, media(t, "a", "ab"));
    start_external(t, desktop, BASIC_PLAYER, "$plain", "Playing");
    given_noticed(t, "$plain");
    Scope *scope = watch(t);
    ask_player(t, "next", NULL);
    expect_one(t, "next acts on one player", scope, "call backend.load_track|$plain.Next");
    let_reports_land(t);
    ask_player(t, "pause", NULL);
    expect_one(t, "pause acts on one player", scope, "call backend.pause|$plain.Pause|$plain.PlayPause");
}
