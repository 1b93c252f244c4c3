#include "OCP-1/desktop.h"
#include "support/microphone.h"

/* The player may serve the other session or ignore it. */
SUITE("OCP-1/5/sessions-are-isolated", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, media(t, "b", "abc"));
    Scope *scope = watch(t);
    static const char *const verbs[] = {"pause", "cork",        "next",      "previous",
                                        "stop",  "shuffle.set", "repeat.set"};
    back_to_back(t, true); /* one wait serves them all */
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        emit(t, text(t, OCP "%s", verbs[i]), NULL, NULL);
    emit(t, OCP "seek", J({"seekValue": 5000}), NULL);
    emit(t, OCP "duck", NULL, NULL);
    /* What ovos-media obeys beside the spec's verbs. */
    emit(t, OCP "play_pause", NULL, NULL);
    emit(t, OCP "set_track_position", J({"position": 5000}), NULL);
    emit(t, OCP "playlist.clear", NULL, NULL);
    emit(t, OCP "playlist.set", fill(t, J({"tracks": [$1]}), track(t, "d", NULL)), NULL);
    emit(t, OCP "playlist.queue", fill(t, J({"tracks": [$1]}), track(t, "d", NULL)), NULL);
    emit(t, OUTPUT_STARTED, NULL, NULL);
    emit(t, legacy_topic(t, RECORD_STARTED), NULL, NULL);
    emit(t, OCP "play",
         fill(t, J({"media": {"uri": $1, "playback": $2, "skill_id": "$skill"}}), uri_of(t, "d"), BY_SKILL),
         NULL);
    back_to_back(t, false);

    let_stack_finish(t);
    expect_match(
        t, "the status is unchanged", player_status(t, NULL),
        fill(t, J({"data": {"player_state": $1, "title": "b", "playlist_position": 1,
                            "playlist_size": 3, "shuffle": false, "loop_state": $2}}), PLAYING, NO_LOOP));
    expect_none_yet(t, "the backend is left alone", scope,
                    "call backend.pause|backend.stop|backend.load_track|backend.set_*|backend.lower_*");

    emit(t, OCP "shuffle.toggle", NULL, NULL);
    emit(t, OCP "repeat.toggle", NULL, NULL);
    let_stack_finish(t);
    expect_match(t, "its modes are not toggled", player_status(t, NULL),
                 fill(t, J({"data": {"shuffle": false, "loop_state": $1}}), NO_LOOP));
    ask_player(t, "shuffle.set", NULL);
    ask_player(t, "repeat.set", NULL);
    const char *both_on = fill(t, J({"shuffle": true, "loop_state": $1}), LOOP_QUEUE);
    given_status(t, "both modes are on", both_on);
    emit(t, OCP "shuffle.unset", NULL, NULL);
    emit(t, OCP "repeat.unset", NULL, NULL);
    let_stack_finish(t);
    expect_match(t, "nor are they cleared", player_status(t, NULL), nested(t, "data", both_on));

    Scope *ducked = ask_player(t, "duck", NULL);
    given(t, "duck lowers the volume", ducked, "call backend.lower_volume");
    emit(t, OCP "unduck", NULL, NULL);
    emit(t, OUTPUT_ENDED, NULL, NULL);
    expect_none_yet(t, "a ducked backend stays low", ducked, "call backend.restore_volume");
    await_frame(t, ask_player(t, "unduck", NULL), "call backend.restore_volume");

    Scope *paused = given_player_state(t, "cork", PAUSED);
    emit(t, OCP "resume", NULL, NULL);
    emit(t, OCP "uncork", NULL, NULL);
    emit(t, END_MARKER, NULL, NULL);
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
    use_player(t);
    Scope *scope = watch(t);
    emit(t, OCP "play", media(t, "a", NULL), owner->context);
    given(t, "the backend is started", scope, "call backend.play");
    expect_each(t, "each report has the session", scope, OCP "*.state", nested(t, "context", owner->context));
}
