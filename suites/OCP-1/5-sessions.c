#include "OCP-1/desktop.h"

/* The player may serve the other session or ignore it. */
SUITE("OCP-1/5/sessions-are-isolated", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$b", "playlist": ["$a", "$b", "$c"]}));
    Scope *scope = watch(t);
    static const char *const verbs[] = {"pause", "cork",        "next",      "previous",
                                        "stop",  "shuffle.set", "repeat.set"};
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        emit(t, text(t, OCP "%s", verbs[i]), NULL, NULL);
    emit(t, OCP "seek", J({"seekValue": 5000}), NULL);
    emit(t, OCP "duck", NULL, NULL);
    emit(t, OCP "play", J({"media": {"uri": "$uri_d", "playback": "$by_skill", "skill_id": "$skill"}}), NULL);

    expect_value(t, "the status is unchanged", settled_status(t),
                 J({"player_state": "$playing", "title": "b", "playlist_position": 1, "playlist_size": 3,
                    "shuffle": false, "loop_state": "$no_loop"}));
    expect_value(
        t, "the backend is left alone",
        first_frame(t, scope,
                    "call backend.pause|backend.stop|backend.load_track|backend.set_*|backend.lower_*")
            ->json,
        J("@absent"));

    emit(t, OCP "shuffle.toggle", NULL, NULL);
    emit(t, OCP "repeat.toggle", NULL, NULL);
    let_stack_react(t);
    expect_value(t, "its modes are not toggled", player_status(t),
                 J({"shuffle": false, "loop_state": "$no_loop"}));
    ask_player(t, "shuffle.set", NULL);
    ask_player(t, "repeat.set", NULL);
    const char *both_on = J({"shuffle": true, "loop_state": "$loop_queue"});
    given_status(t, "both modes are on", both_on);
    emit(t, OCP "shuffle.unset", NULL, NULL);
    emit(t, OCP "repeat.unset", NULL, NULL);
    let_stack_react(t);
    expect_value(t, "nor are they cleared", player_status(t), both_on);

    Scope *paused = given_player_state(t, "cork", "$paused");
    emit(t, OCP "resume", NULL, NULL);
    emit(t, OCP "uncork", NULL, NULL);
    expect_none(t, "a paused backend is not resumed", paused, "call backend.resume|backend.play");
}

/* A satellite's player serves a session of another name, which in ovos-media takes a setting. */
static const struct owner {
    CaseInfo info;
    const char *context;
} owners[] = {
    {CASE("default-session"), J({"session": {"session_id": "default"}})},
    {CASE("named-session", .profile = &with_control_only), J({"session": {"session_id": "$session"}})},
};

SUITE("OCP-1/5/reports-carry-their-session", AT_THE_PLAYER, CASES(owners))
{
    const struct owner *owner = case_row(t);
    take_player(t);
    Scope *scope = watch(t);
    emit(t, OCP "play", J({"media": "$a"}), owner->context);
    given(t, "the backend is started", scope, "call backend.play");
    expect_each(t, "each report has the session", scope, OCP "*.state",
                text(t, "{\"context\": %s}", owner->context));
}
