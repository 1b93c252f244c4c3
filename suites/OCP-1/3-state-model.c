#include "support/player.h"

/* Shows what the player makes of a track with this `playback`, which may be "@absent". */
static const json_t *playback_type_for(Case *t, const char *title, const char *playback)
{
    json_t *entry = parse(t, merged(t, J({"uri": "$uri_a"}), playback));
    json_object_set_new(entry, "title", json_string(title));
    let(t, "entry", entry);
    ask_player(t, "play", J({"media": "$entry"}));
    return json_at(status_reaching(t, text(t, "{\"title\": \"%s\"}", title)), "playback_type");
}

SUITE("OCP-1/3/values-stay-on-their-axis", AT_THE_PLAYER)
{
    take_player(t);
    Scope *scope = given_playing(t, J({"media": "$a"}));
    ask_player(t, "player.state", J({"state": 77}));
    ask_player(t, "media.state", J({"state": 77}));
    ask_player(t, "track.state", J({"state": 77}));
    ask_player(t, "repeat.set", J({"mode": 77}));
    given_player_state(t, "pause", "$paused");
    expect_value(
        t, "the status has no stray state", player_status(t),
        J({"player_state": {"@between": [0, 2]}, "media_state": {"@not": 77}, "loop_state": {"@not": 77}}));
    expect_value(t, "the status has no stray playback type", playback_type_for(t, "odd", J({"playback": 77})),
                 J({"@not": 77}));
    expect_each(t, "player states are 0, 1 or 2", scope, OCP "player.state",
                J({"data": {"state": {"@either": [0, 1, 2]}}}));
    expect_none(t, "no report repeats the stray value", scope, OCP "*.state" J({"data": {"state": 77}}));
}

SUITE("OCP-1/3/unknown-value-is-neutral", AT_THE_PLAYER)
{
    take_player(t);
    const json_t *neutral = playback_type_for(t, "plain", NULL);
    given_value(t, "a track with no kind has a playback type", neutral, J("@number"));
    expect_value(t, "an unknown kind has the same", playback_type_for(t, "odd", J({"playback": 77})),
                 dump(t, neutral));
}

static void expect_code(Case *t, const char *label, const char *verb, const char *data, const char *code)
{
    const Frame *report = await_frame(t, ask_player(t, verb, data), OCP "player.state from media");
    expect_value(t, label, json_at(report->data, "state"), code);
    let_stack_react(t);
}

/* A skill's track, so that only the player reports and no backend does. */
SUITE("OCP-1/3.1/player-state-codes", AT_THE_PLAYER)
{
    take_player(t);
    given_status(t, "the player is idle", J({"title": ""}));
    expect_code(t, "playing is 1", "play", J({"media": "$rendered"}), "1");
    expect_code(t, "paused is 2", "pause", NULL, "2");
    expect_code(t, "stopped is 0", "stop", NULL, "0");
}

SUITE("OCP-1/3.2/media-state-is-independent", AT_THE_PLAYER)
{
    take_player(t);
    let(t, "idle", json_at(player_status(t), "media_state"));
    given_playing(t, J({"media": "$a"}));
    let(t, "loaded", json_at(status_reaching(t, J({"media_state": "$loaded_media"})), "media_state"));
    expect_value(t, "loaded media has a state of its own", parse(t, J("$loaded")), J({"@not": "$idle"}));
    given_player_state(t, "pause", "$paused");
    expect_status(t, "a pause leaves it loaded", J({"player_state": "$paused", "media_state": "$loaded"}));
}

static void expect_mode(Case *t, const char *label, const char *verb, const char *data, const char *status)
{
    ask_player(t, verb, data);
    let_stack_react(t);
    expect_status(t, label, status);
}

SUITE("OCP-1/3.3/loop-and-shuffle", AT_THE_PLAYER, .seconds = 1.5)
{
    take_player(t);
    given_playing(t, J({"media": "$a", "playlist": ["$a", "$b"]}));
    expect_mode(t, "shuffle.set", "shuffle.set", NULL, J({"shuffle": true, "loop_state": "$no_loop"}));
    expect_mode(t, "shuffle.set again", "shuffle.set", NULL, J({"shuffle": true}));
    expect_mode(t, "shuffle.toggle to off", "shuffle.toggle", NULL, J({"shuffle": false}));
    expect_mode(t, "shuffle.toggle to on", "shuffle.toggle", NULL, J({"shuffle": true}));
    expect_mode(t, "shuffle.unset", "shuffle.unset", NULL, J({"shuffle": false}));

    expect_mode(t, "repeat.toggle", "repeat.toggle", NULL, J({"loop_state": {"@not": "$no_loop"}}));
    expect_mode(t, "repeat.unset", "repeat.unset", NULL, J({"loop_state": "$no_loop"}));
    expect_mode(t, "repeat.set for the track", "repeat.set", J({"mode": "track"}),
                J({"loop_state": "$loop_track"}));
    expect_mode(t, "repeat.set with no mode", "repeat.set", NULL,
                J({"loop_state": "$loop_queue", "shuffle": false}));
    expect_mode(t, "repeat.set again", "repeat.set", J({"mode": "queue"}), J({"loop_state": "$loop_queue"}));

    given_repeat_track(t);
    expect_mode(t, "repeat.set from the track", "repeat.set", NULL, J({"loop_state": "$loop_queue"}));
    given_repeat_track(t);
    expect_mode(t, "repeat.unset from the track", "repeat.unset", NULL, J({"loop_state": "$no_loop"}));
}

/* Each contradicts a player that is paused on the first of two tracks. */
static const struct forgery {
    CaseInfo info;
    const char *topic, *data;
} forgeries[] = {
    {CASE("player-state"), "player.state", J({"state": "$playing"})},
    {CASE("track-state"), "track.state", J({"state": "$playing_in_skill"})},
    {CASE("media-state"), "media.state", J({"state": "$end_of_media"})},
};

SUITE("OCP-1/3.3/single-writer", AT_THE_PLAYER, CASES(forgeries))
{
    const struct forgery *forgery = case_row(t);
    take_player(t);
    given_playing(t, J({"media": "$a", "playlist": ["$a", "$b"]}));
    given_player_state(t, "pause", "$paused");
    ask_player(t, forgery->topic, forgery->data);
    expect_value(t, "the state is unchanged", settled_status(t),
                 J({"player_state": "$paused", "title": "a"}));
}

SUITE("OCP-1/3.4/pause-is-no-track-state", AT_THE_PLAYER)
{
    take_player(t);
    given(t, "track states are reported", given_playing(t, J({"media": "$a"})), OCP "track.state");
    expect_none(t, "a pause is not one", given_player_state(t, "pause", "$paused"),
                OCP "track.state" J({"data": {"state": {"@not": "$playing_audio"}}}));
}

SUITE("OCP-1/3.4/track-lifecycle", AT_THE_PLAYER)
{
    take_player(t);
    reserve_calls(t, "backend.play");
    Scope *scope = ask_player(t, "play", J({"media": "$a"}));
    Call *start = given_call(t, "backend.play");
    expect(t, "the track is queued", scope, state_report(t, "track", "$queued_audio"));
    let_stack_react(t);
    expect_that(t, "it is not playing before the backend is",
                first_frame(t, scope, state_report(t, "track", "$playing_audio"))->missing, "it is");

    Scope *started = watch(t);
    dismiss(t, start);
    expect_each(t, "then it is playing, and nothing else", started, OCP "track.state",
                J({"data": {"state": "$playing_audio"}}));
}
