#include "OCP-1/playback.h"

SUITE("OCP-1/4.3/transport", AT_THE_PLAYER, .seconds = 1.5)
{
    use_player(t);
    given_playing(t, media(t, "a", "ab"));
    expect(t, "pause reaches the backend", ask_player(t, "pause", NULL), "call backend.pause");
    expect_status(t, "the player is paused", in_state(t, PAUSED));
    ask_player(t, "pause", NULL);
    expect_status(t, "pause is no toggle", in_state(t, PAUSED));
    expect(t, "resume reaches the backend", ask_player(t, "resume", NULL), "call backend.resume");
    expect_status(t, "the player plays again", in_state(t, PLAYING));
    ask_player(t, "resume", NULL);
    expect_status(t, "nor is resume", in_state(t, PLAYING));
    expect(t, "stop reaches the backend", ask_player(t, "stop", NULL), "call backend.stop");
    let_stack_finish(t);
    expect_match(t, "the player is stopped, and does not move on", player_status(t, NULL),
                 fill(t, J({"data": {"player_state": $1}}), STOPPED));
}

static void duck_while_playing(Case *t)
{
    Scope *scope = ask_player(t, "unduck", NULL);
    expect(t, "duck lowers the volume", ask_player(t, "duck", NULL), "call backend.lower_volume");
    let_stack_react(t); /* the player notes a duck after the call */
    expect(t, "unduck restores it", ask_player(t, "unduck", NULL), "call backend.restore_volume");
    let_stack_react(t); /* likewise */
    ask_player(t, "unduck", NULL);
    expect_sequence(t, "an unduck with no duck does nothing", scope, "call backend.*_volume",
                    "backend.lower_volume backend.restore_volume");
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

static const struct ducking {
    CaseInfo info;
    void (*judge)(Case *t);
} duckings[] = {
    {CASE("main"), duck_while_playing},
    {CASE("across-a-pause"), duck_across_a_pause},
};

SUITE("OCP-1/4.3/duck", AT_THE_PLAYER, CASES(duckings))
{
    const struct ducking *ducking = case_row(t);
    use_player(t);
    given_playing(t, media(t, "a", NULL));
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
