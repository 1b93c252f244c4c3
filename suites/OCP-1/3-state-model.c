#include "OCP-1/playback.h"

static const json_t *playback_type_for(Case *t, const char *title, const char *fields)
{
    const char *entry = merged(t, fill(t, J({"uri": $1, "title": $2}), uri_of(t, "a"), title), fields);
    ask_player(t, "play", nested(t, "media", entry));
    return json_at(player_status(t, fill(t, J({"title": $1}), title))->data, "playback_type");
}

SUITE("OCP-1/3/values-stay-on-their-axis", AT_THE_PLAYER)
{
    use_player(t);
    Scope *scope = given_playing(t, media(t, "a", NULL));
    ask_player(t, "player.state", J({"state": 77}));
    ask_player(t, "media.state", J({"state": 77}));
    ask_player(t, "track.state", J({"state": 77}));
    ask_player(t, "repeat.set", J({"mode": 77}));
    given_player_state(t, "pause", PAUSED);
    expect_match(t, "the status has no stray state", player_status(t, NULL),
                 J({"data": {"player_state": {"@between": [0, 2]}, "media_state": {"@not": 77},
                             "loop_state": {"@not": 77}}}));
    expect_value(t, "the status has no stray playback type", playback_type_for(t, "odd", J({"playback": 77})),
                 J({"@not": 77}));
    expect_each(t, "player states are 0, 1 or 2", scope, OCP "player.state",
                J({"data": {"state": {"@either": [0, 1, 2]}}}));
    expect_none(t, "no report repeats the stray value", scope, OCP "*.state" J({"data": {"state": 77}}));
}

SUITE("OCP-1/3/unknown-value-is-neutral", AT_THE_PLAYER)
{
    use_player(t);
    const json_t *neutral = playback_type_for(t, "plain", NULL);
    given_value(t, "a track with no kind has a playback type", neutral, J("@number"));
    expect_value(t, "an unknown kind has the same", playback_type_for(t, "odd", J({"playback": 77})),
                 dump(t, neutral));
}

static void expect_code(Case *t, const char *label, const char *verb, const char *data, int code)
{
    const Frame *report = await_frame(t, ask_player(t, verb, data), OCP "player.state from media");
    expect_match(t, label, report, fill(t, J({"data": {"state": $1}}), code));
    let_reports_land(t);
}

/* A skill's track, so that only the player reports and no backend does. */
SUITE("OCP-1/3.1/player-state-codes", AT_THE_PLAYER)
{
    use_player(t);
    given_status(t, "the player is idle", J({"title": ""}));
    expect_code(
        t, "playing is 1", "play",
        fill(t, J({"media": {"uri": $1, "playback": $2, "skill_id": "$skill"}}), uri_of(t, "a"), BY_SKILL),
        1);
    expect_code(t, "paused is 2", "pause", NULL, 2);
    expect_code(t, "stopped is 0", "stop", NULL, 0);
}

SUITE("OCP-1/3.2/media-state-is-independent", AT_THE_PLAYER)
{
    use_player(t);
    const json_t *idle = json_at(player_status(t, NULL)->data, "media_state");
    given_playing(t, media(t, "a", NULL));
    const json_t *loaded =
        json_at(player_status(t, fill(t, J({"media_state": $1}), LOADED_MEDIA))->data, "media_state");
    expect_value(t, "loaded media has a state of its own", loaded, fill(t, J({"@not": $1}), idle));
    given_player_state(t, "pause", PAUSED);
    expect_status(t, "a pause leaves it loaded",
                  fill(t, J({"player_state": $1, "media_state": $2}), PAUSED, loaded));
}

static void expect_mode(Case *t, const char *label, const char *verb, const char *data, const char *status)
{
    ask_player(t, verb, data);
    expect_status(t, label, status);
}

/* The status matches from the start, so only time shows a player that toggles. */
static void expect_mode_kept(Case *t, const char *label, const char *verb, const char *data,
                             const char *status)
{
    ask_player(t, verb, data);
    let_stack_finish(t);
    expect_value(t, label, player_status(t, NULL)->data, status);
}

static void set_modes(Case *t)
{
    given_playing(t, media(t, "a", "ab"));
    expect_mode(t, "shuffle.set", "shuffle.set", NULL,
                fill(t, J({"shuffle": true, "loop_state": $1}), NO_LOOP));
    expect_mode_kept(t, "shuffle.set again", "shuffle.set", NULL, J({"shuffle": true}));
    expect_mode(t, "shuffle.toggle to off", "shuffle.toggle", NULL, J({"shuffle": false}));
    expect_mode(t, "shuffle.toggle to on", "shuffle.toggle", NULL, J({"shuffle": true}));
    expect_mode(t, "shuffle.unset", "shuffle.unset", NULL, J({"shuffle": false}));

    const char *off = fill(t, J({"loop_state": $1}), NO_LOOP),
               *queue = fill(t, J({"loop_state": $1}), LOOP_QUEUE);
    expect_mode(t, "repeat.toggle", "repeat.toggle", NULL, fill(t, J({"loop_state": {"@not": $1}}), NO_LOOP));
    expect_mode(t, "repeat.unset", "repeat.unset", NULL, off);
    expect_mode(t, "repeat.set for the track", "repeat.set", J({"mode": "track"}),
                fill(t, J({"loop_state": $1}), LOOP_TRACK));
    expect_mode(t, "repeat.set with no mode", "repeat.set", NULL,
                fill(t, J({"loop_state": $1, "shuffle": false}), LOOP_QUEUE));
    expect_mode_kept(t, "repeat.set again", "repeat.set", J({"mode": "queue"}), queue);

    given_repeat_track(t);
    expect_mode(t, "repeat.set from the track", "repeat.set", NULL, queue);
    given_repeat_track(t);
    expect_mode(t, "repeat.unset from the track", "repeat.unset", NULL, off);
    ask_player(t, "shuffle.unset", NULL);
    expect_mode_kept(t, "unsetting what is off", "repeat.unset", NULL, merged(t, off, J({"shuffle": false})));
}

static void play_through_queue(Case *t)
{
    given_playing(t, media(t, "b", "abc"));
    expect_loads(t, "a track's end advances the queue", run_in_backend(t, PY(self.ocp_stop())), "c");
    ask_player(t, "repeat.set", NULL);
    given_status(t, "the queue is on repeat", fill(t, J({"loop_state": $1}), LOOP_QUEUE));
    expect_loads(t, "on repeat the first track follows the last", run_in_backend(t, PY(self.ocp_stop())),
                 "a");

    ask_player(t, "repeat.unset", NULL);
    given_playing(t, media(t, "c", "abc"));
    Scope *end = run_in_backend(t, PY(self.ocp_stop()));
    expect_status(t, "with no loop the queue ends", in_state(t, STOPPED));
    expect_none(t, "and nothing more is loaded", end, "call backend.load_track");
}

static const struct aspect {
    CaseInfo info;
    void (*judge)(Case *t);
} aspects[] = {
    {CASE("main", .seconds = 3), set_modes},
    {CASE("end-of-queue", .seconds = 1.5), play_through_queue},
};

SUITE("OCP-1/3.3/loop-and-shuffle", AT_THE_PLAYER, CASES(aspects))
{
    const struct aspect *aspect = case_row(t);
    use_player(t);
    aspect->judge(t);
}

/* Each contradicts a player that is paused on the first of two tracks. */
static const struct forgery {
    CaseInfo info;
    const char *topic;
    int state;
} forgeries[] = {
    {CASE("player-state"), "player.state", PLAYING},
    {CASE("track-state"), "track.state", PLAYING_IN_SKILL},
    {CASE("media-state"), "media.state", END_OF_MEDIA},
};

SUITE("OCP-1/3.3/single-writer", AT_THE_PLAYER, CASES(forgeries))
{
    const struct forgery *forgery = case_row(t);
    use_player(t);
    given_playing(t, media(t, "a", "ab"));
    given_player_state(t, "pause", PAUSED);
    ask_player(t, forgery->topic, fill(t, J({"state": $1}), forgery->state));
    let_stack_finish(t);
    expect_value(t, "the state is unchanged", player_status(t, NULL)->data,
                 fill(t, J({"player_state": $1, "title": "a"}), PAUSED));
}

SUITE("OCP-1/3.4/pause-is-no-track-state", AT_THE_PLAYER)
{
    use_player(t);
    given(t, "track states are reported", given_playing(t, media(t, "a", NULL)), OCP "track.state");
    expect_none(t, "a pause is not one", given_player_state(t, "pause", PAUSED),
                fill(t, OCP "track.state" J({"data": {"state": {"@not": $1}}}), PLAYING_AUDIO));
}

SUITE("OCP-1/3.4/track-lifecycle", AT_THE_PLAYER)
{
    use_player(t);
    reserve_calls(t, "backend.play");
    Scope *scope = ask_player(t, "play", media(t, "a", NULL));
    Call *start = given_call(t, "backend.play");
    expect(t, "the track is queued", scope, state_report(t, "track", QUEUED_AUDIO));
    let_stack_react(t); /* an early report may follow that one */
    expect_none_yet(t, "it is not playing before the backend is", scope,
                    state_report(t, "track", PLAYING_AUDIO));

    Scope *started = watch(t);
    dismiss(t, start);
    expect_each(t, "then it is playing, and nothing else", started, OCP "track.state",
                fill(t, J({"data": {"state": $1}}), PLAYING_AUDIO));
}
