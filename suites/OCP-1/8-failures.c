#include "OCP-1/playback.h"

SUITE("OCP-1/8/media-needs-a-uri", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    Scope *scope = watch(t);
    ask_player(t, "play", fill(t, J({"media": {"title": "none", "playback": $1}}), BY_AUDIO));
    ask_player(t, "play",
               fill(t, J({"media": {"title": "empty", "uri": "", "playback": $1}, "playlist": [$2]}),
                    BY_AUDIO, track(t, "b", NULL)));
    ask_player(t, "play",
               fill(t, J({"media": {"title": "null", "uri": null, "playback": $1, "skill_id": "$skill"}}),
                    BY_SKILL));
    let_stack_finish(t);
    expect_match(t, "the track that was playing goes on", player_status(t, NULL),
                 fill(t, J({"data": {"player_state": $1, "title": "a"}}), PLAYING));
    expect_value(t, "nothing is dispatched",
                 count_frames(t, scope, "call backend.load_track") + count_frames(t, scope, OCP "$skill.*"),
                 J(0));
}

static const struct failure {
    CaseInfo info;
    const char *uri, *raising; /* with no URI, a good file */
} failures[] = {
    {CASE("loading-fails"), NULL, "backend.load_track"},
    {CASE("starting-fails"), NULL, "backend.play"},
    {CASE("no-backend-for-scheme"), "$nowhere/a.mp3", NULL},
    {CASE("unknown-scheme", .seconds = 2), "$word://a", NULL},
};

SUITE("OCP-1/8/invalid-media-announced", AT_THE_PLAYER, CASES(failures))
{
    const struct failure *failure = case_row(t);
    use_player(t);
    const char *uri = failure->uri ? expand(t, failure->uri) : uri_of(t, "a");
    Scope *scope = ask_player(
        t, "play", fill(t, J({"media": {"uri": $1, "title": "bad", "playback": $2}}), uri, BY_AUDIO));
    if (failure->raising)
        answer_by_raising(t, given_call(t, failure->raising), "$word2");
    expect(t, "the media is reported invalid", scope, state_report(t, "media", INVALID_MEDIA));
    let_reports_land(t);
}

SUITE("OCP-1/8/backend-death-announced", AT_THE_PLAYER, .seconds = 4)
{
    use_player(t);
    given_playing(t, media(t, "a", NULL));
    Scope *death = run_in_backend(t, PY(self.ocp_error()));
    const Frame *report =
        expect(t, "the player is reported stopped", death, state_report(t, "player", STOPPED));
    /* That report may be the backend's own, of which the player knows nothing. */
    const json_t *status = player_status(t, in_state(t, STOPPED))->data;
    if (!report->missing)
        guard_timing(t, report->at, 2.5); /* ovos-media gives up on a broken track after 3 s */
    expect_value(t, "the status agrees with the report", status, in_state(t, STOPPED));
    if (!report->missing && !matches(t, status, in_state(t, STOPPED))) {
        allow_seconds(t, 5);
        await_frame(t, after(t, death, report), state_report(t, "player", STOPPED));
    }
    expect_status(t, "the player stops in the end", in_state(t, STOPPED));
    let_reports_land(t);
}
