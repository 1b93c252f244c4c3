#include "OCP-1/playback.h"

const Profile with_video_and_skills = {
    .name = "video",
    .needs = MEDIA | SKILLS,
    .setup.config = J({"media": {"video_players": {"puppet-video": {"module": "puppet-video"}}}}),
    .setup.puppets = J({"opm.media.video": {"puppet-video": "conform_media:VideoBackend"}}),
};

const Backend backends[] = {{CASE("main"), "backend", BY_AUDIO}, {VIDEO_CASE}};

const char *backend_call(Case *t, const char *method)
{
    const Backend *backend = case_row(t);
    return text(t, "call %s.%s", backend->name, method);
}

void given_backend_playing(Case *t)
{
    const Backend *backend = case_row(t);
    const char *kind = fill(t, J({"playback": $1}), backend->playback);
    const char *request =
        fill(t, J({"media": $1, "playlist": [$1, $2]}), track(t, "a", kind), track(t, "b", kind));
    given(t, "the backend is started", ask_player(t, "play", request), backend_call(t, "play"));
    let_reports_land(t);
    given_status(t, "the player is playing", in_state(t, PLAYING));
}

Scope *given_rendering(Case *t, bool can_seek)
{
    ask_player(
        t, "announce",
        merged(t, J({"skill_id": "$skill", "skill_name": "$word"}), can_seek ? J({"can_seek": true}) : NULL));
    Scope *scope = ask_player(
        t, "play",
        fill(t, J({"media": {"uri": $1, "playback": $2, "skill_id": "$skill"}}), uri_of(t, "a"), BY_SKILL));
    given_status(t, "the skill's track plays",
                 fill(t, J({"player_state": $1, "playback_type": $2}), PLAYING, BY_SKILL));
    let_reports_land(t);
    return scope;
}

Scope *given_player_state(Case *t, const char *verb, int state)
{
    Scope *scope = ask_player(t, verb, NULL);
    given(t, text(t, "%s is obeyed", verb), scope, state_report(t, "player", state));
    let_reports_land(t);
    return scope;
}

/* A player that knows no `mode` gets there by a toggle, which 3.3 judges apart. */
void given_repeat_track(Case *t)
{
    const char *on_repeat = fill(t, J({"loop_state": $1}), LOOP_TRACK);
    ask_player(t, "repeat.set", J({"mode": "track"}));
    if (!matches(t, player_status(t, fill(t, J({"loop_state": {"@not": $1}}), NO_LOOP))->data, on_repeat))
        ask_player(t, "repeat.toggle", NULL);
    given_status(t, "the track is on repeat", on_repeat);
}

void expect_loads(Case *t, const char *label, const Scope *scope, const char *title)
{
    const char *uri = json_text_at(await_frame(t, scope, "call backend.load_track")->data, "uri");
    expect_text(t, label,
                !uri                                 ? "missing"
                : g_str_equal(uri, uri_of(t, title)) ? title
                                                     : "another track",
                title);
    let_reports_land(t);
}

Scope *run_in_backend(Case *t, const char *source)
{
    Scope *since = watch(t);
    Call *desk = given_call(t, "backend.desk");
    run_python(t, desk, source);
    dismiss(t, desk);
    return since;
}
