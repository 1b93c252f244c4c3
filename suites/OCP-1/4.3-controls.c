#include "OCP-1/playback.h"
#include "support/dialect.h"
#include "support/skill.h"

/* The state is right from the start, so only time shows a player that toggles or moves on. */
static void expect_state_kept(Case *t, const char *label, int state)
{
    let_stack_finish(t);
    expect_value(t, label, player_status(t, NULL)->data, in_state(t, state));
}

static void send_verbs(Case *t)
{
    given_backend_playing(t);
    expect(t, "pause reaches the backend", ask_player(t, "pause", NULL), backend_call(t, "pause"));
    expect_status(t, "the player is paused", in_state(t, PAUSED));
    ask_player(t, "pause", NULL);
    expect_state_kept(t, "pause is no toggle", PAUSED);
    expect(t, "resume reaches the backend", ask_player(t, "resume", NULL), backend_call(t, "resume"));
    expect_status(t, "the player plays again", in_state(t, PLAYING));
    ask_player(t, "resume", NULL);
    expect_state_kept(t, "nor is resume", PLAYING);
    expect(t, "stop reaches the backend", ask_player(t, "stop", NULL), backend_call(t, "stop"));
    expect_state_kept(t, "the player is stopped, and does not move on", STOPPED);
}

static void expect_client_obeyed(Case *t, const char *label, const char *call, const char *effect)
{
    Scope *since = watch(t);
    run_python(t, host(t), call);
    expect(t, label, since, effect);
    let_reports_land(t);
}

/* Skills send their requests through ovos-bus-client's OCPInterface. */
static void call_client(Case *t)
{
    run_python(
        t, host(t),
        PY(from ovos_bus_client import Message; from ovos_bus_client.apis.ocp import OCPInterface;
           api = OCPInterface(bus); cause = Message("cause", {}, {"session": {"session_id": "default"}})));
    Scope *start = watch(t);
    run_python(
        t, host(t),
        fill(t, PY(api.play([$1, $2], source_message=cause)), track(t, "a", NULL), track(t, "b", NULL)));
    given(t, "the backend is started", start, "call backend.play");
    let_reports_land(t);
    expect_client_obeyed(t, "next loads the second track", PY(api.next(source_message=cause)),
                         track_loaded(t, "b"));
    expect_client_obeyed(t, "previous loads the first", PY(api.prev(source_message=cause)),
                         track_loaded(t, "a"));
    always_answer(t, "backend.get_track_position", J(40000));
    expect_client_obeyed(t, "a seek goes forward", PY(api.seek_forward(3, source_message=cause)),
                         "call backend.set_track_position" J({"data": {"milliseconds": 43000}}));
    expect_client_obeyed(t, "a seek goes back", PY(api.seek_backward(3, source_message=cause)),
                         "call backend.set_track_position" J({"data": {"milliseconds": 37000}}));
    expect_client_obeyed(t, "pause reaches the backend", PY(api.pause(source_message=cause)),
                         "call backend.pause");
    expect_client_obeyed(t, "resume reaches the backend", PY(api.resume(source_message=cause)),
                         "call backend.resume");
    expect_client_obeyed(t, "stop reaches the backend", PY(api.stop(source_message=cause)),
                         "call backend.stop");
}

static const struct control {
    Backend backend;
    void (*judge)(Case *t);
} transports[] = {
    {{CASE("main"), "backend", BY_AUDIO}, send_verbs},
    {{VIDEO_CASE}, send_verbs},
    {{CASE("from-a-skill", .profile = &with_video_and_skills), "backend", BY_AUDIO}, call_client},
};

SUITE("OCP-1/4.3/transport", AT_THE_PLAYER, CASES(transports), .seconds = 2)
{
    const struct control *control = case_row(t);
    use_player(t);
    control->judge(t);
}

static void duck_while_playing(Case *t)
{
    const Backend *backend = case_row(t);
    Scope *scope = ask_player(t, "unduck", NULL);
    expect(t, "duck lowers the volume", ask_player(t, "duck", NULL), backend_call(t, "lower_volume"));
    let_stack_react(t); /* the player notes a duck after the call */
    expect(t, "unduck restores it", ask_player(t, "unduck", NULL), backend_call(t, "restore_volume"));
    let_stack_react(t); /* likewise */
    ask_player(t, "unduck", NULL);
    expect_sequence(t, "an unduck with no duck does nothing", scope, backend_call(t, "*_volume"),
                    text(t, "%s.lower_volume %s.restore_volume", backend->name, backend->name));
    expect_none(t, "the player goes on playing", scope,
                fill(t, OCP "player.state" J({"data": {"state": {"@not": $1}}}), PLAYING));
}

/* A volume that is left low would outlast the track, and keep the next case from ducking. */
static void restore_volume(Case *t, G_GNUC_UNUSED void *data)
{
    ask_player(t, "duck", NULL);
    await_frame(t, ask_player(t, "unduck", NULL), "call backend.restore_volume");
}

/* A player may restore the volume as early as the pause. */
static void duck_across_a_pause(Case *t)
{
    defer(t, restore_volume, NULL);
    Scope *scope = ask_player(t, "duck", NULL);
    given(t, "duck lowers the volume", scope, "call backend.lower_volume");
    given_player_state(t, "pause", PAUSED);
    given_player_state(t, "resume", PLAYING);
    ask_player(t, "unduck", NULL);
    expect(t, "the volume comes back", scope, "call backend.restore_volume");
}

static const struct control duckings[] = {
    {{CASE("main"), "backend", BY_AUDIO}, duck_while_playing},
    {{VIDEO_CASE}, duck_while_playing},
    {{CASE("across-a-pause"), "backend", BY_AUDIO}, duck_across_a_pause},
};

SUITE("OCP-1/4.3/duck", AT_THE_PLAYER, CASES(duckings))
{
    const struct control *ducking = case_row(t);
    use_player(t);
    given_backend_playing(t);
    ducking->judge(t);
}

static void expect_uncorked(Case *t, const char *label)
{
    ask_player(t, "uncork", NULL);
    expect_status(t, label, in_state(t, PLAYING));
    let_reports_land(t);
}

SUITE("OCP-1/4.3/cork", AT_THE_PLAYER)
{
    use_player(t);
    Scope *scope = given_playing(t, media(t, "a", NULL));
    expect(t, "cork pauses the backend", ask_player(t, "cork", NULL), "call backend.pause");
    expect_status(t, "cork pauses the player", in_state(t, PAUSED));
    let_reports_land(t);
    expect_uncorked(t, "uncork resumes the player");
    expect(t, "uncork resumes the backend", scope, "call backend.resume");

    given_player_state(t, "cork", PAUSED);
    ask_player(t, "cork", NULL);
    ask_player(t, "uncork", NULL); /* a player may count its corks */
    expect_uncorked(t, "a second cork does not make the pause the user's");
    if (!matches(t, player_status(t, NULL)->data, in_state(t, PLAYING)))
        given_player_state(t, "resume", PLAYING);

    given_player_state(t, "cork", PAUSED);
    ask_player(t, "unduck", NULL);
    expect_uncorked(t, "an unduck in between does not matter");
}

static const struct pause {
    CaseInfo info;
    const char *first, *second;
} pauses[] = {
    {CASE("corked-while-paused"), "pause", "cork"},
    {CASE("paused-while-corked"), "cork", "pause"},
    {CASE("ducked-while-paused"), "pause", "duck"},
};

SUITE("OCP-1/4.3/uncork-spares-user-pause", AT_THE_PLAYER, CASES(pauses))
{
    const struct pause *pause = case_row(t);
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    given_player_state(t, "cork", PAUSED);
    given_player_state(t, "uncork", PLAYING);

    given_player_state(t, pause->first, PAUSED);
    ask_player(t, pause->second, NULL);
    Scope *uncork = ask_player(t, "uncork", NULL);
    /* A player may take the end of a turn for an uncork. */
    emit(t, END_MARKER, NULL, J({"session": {"session_id": "default"}}));
    expect_none(t, "the backend is not resumed", uncork, "call backend.resume|backend.play");
    expect_none(t, "the player stays paused", uncork, state_report(t, "player", PLAYING));
}

static const struct idle {
    CaseInfo info;
    const char *verbs[10];
} idles[] = {
    {CASE("pause"), {"pause"}},
    {CASE("resume"), {"resume"}},
    {CASE("the-others"), {"stop", "next", "previous", "seek", "duck", "unduck", "cork", "uncork"}},
};

SUITE("OCP-1/4.3/idle-controls-do-nothing", AT_THE_PLAYER, CASES(idles))
{
    const struct idle *idle = case_row(t);
    use_player(t);
    given_rendering(t, false);
    given_player_state(t, "stop", STOPPED);

    Scope *scope = watch(t);
    for (const char *const *verb = idle->verbs; *verb; verb++)
        ask_player(t, *verb, g_str_equal(*verb, "seek") ? J({"seconds": 5}) : NULL);
    expect_none(t, "the player stays stopped", scope,
                fill(t, OCP "player.state" J({"data": {"state": {"@not": $1}}}), STOPPED));
    expect_none(t, "the backend is not started", scope,
                "call backend.load_track|backend.play|backend.resume");
    expect_none(t, "nothing raises", scope, "log media" J({"data": {"line": {"@contains": "Traceback"}}}));
}
