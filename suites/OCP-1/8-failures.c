#include "support/player.h"

SUITE("OCP-1/8/media-needs-a-uri", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a"}));
    Scope *scope = watch(t);
    ask_player(t, "play", J({"media": {"title": "none", "playback": "$by_audio"}}));
    ask_player(t, "play",
               J({"media": {"title": "empty", "uri": "", "playback": "$by_audio"}, "playlist": ["$b"]}));
    ask_player(t, "play",
               J({"media": {"title": "null", "uri": null, "playback": "$by_skill", "skill_id": "$skill"}}));
    expect_value(t, "the track that was playing goes on", settled_status(t),
                 J({"player_state": "$playing", "title": "a"}));
    expect_that(t, "nothing is dispatched",
                first_frame(t, scope, "call backend.load_track")->missing &&
                    first_frame(t, scope, OCP "$skill.*")->missing,
                "a track is");
}

static const struct failure {
    CaseInfo info;
    const char *uri, *raising;
} failures[] = {
    {CASE("loading-fails"), "$uri_a", "backend.load_track"},
    {CASE("starting-fails"), "$uri_a", "backend.play"},
    {CASE("no-backend-for-scheme"), "$nowhere/a.mp3", NULL},
    {CASE("unknown-scheme", .seconds = 2), "$word://a", NULL},
};

SUITE("OCP-1/8/invalid-media-announced", AT_THE_PLAYER, CASES(failures))
{
    const struct failure *failure = case_row(t);
    take_player(t);
    let(t, "uri", expand(t, failure->uri));
    Scope *scope =
        ask_player(t, "play", J({"media": {"uri": "$uri", "title": "bad", "playback": "$by_audio"}}));
    if (failure->raising)
        answer_by_raising(t, given_call(t, failure->raising), "$word2");
    expect(t, "the media is reported invalid", scope, state_report(t, "media", "$invalid_media"));
    let_stack_react(t);
}

SUITE("OCP-1/8/backend-death-announced", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a"}));
    expect(t, "the player is reported stopped", backend_reports(t, "ocp_error"),
           state_report(t, "player", "$stopped"));
    let_stack_react(t);
}
