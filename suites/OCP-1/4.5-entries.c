#include "support/player.h"

static void expect_plays(Case *t, const char *entry)
{
    let(t, "entry", parse(t, entry));
    Scope *scope = ask_player(t, "play", J({"media": "$entry"}));
    expect(t, "the backend loads it", scope, track_loaded(t, "$uri_a"));
    expect(t, "the backend plays it", scope, "call backend.play");
    expect(t, "the player reports it", scope, state_report(t, "player", "$playing"));
    let_stack_react(t);
}

SUITE("OCP-1/4.5/uri-suffices", AT_THE_PLAYER, .seconds = 2)
{
    take_player(t);
    given_rendering(t, false);
    given_player_state(t, "stop", "$stopped");
    expect_plays(t, J({"uri": "$uri_a"}));
}

static void expect_plays_from_queue(Case *t, const char *fields)
{
    let(t, "queued", parse(t, merged(t, J("$c"), fields)));
    given_playing(t, J({"media": "$b", "playlist": ["$b", "$queued", "$d"]}));
    expect_loads(t, "it plays from a queue too", ask_player(t, "next", NULL), "$uri_c");
}

/* A player that believed the first would leave the track to a skill; one that read the second would choke. */
static const struct claim {
    CaseInfo info;
    const char *status;
} claims[] = {
    {CASE("a-known-code"), J({"status": "$playing_in_skill"})},
    {CASE("no-code"), J({"status": "$word"})},
};

SUITE("OCP-1/4.5/status-field-ignored", AT_THE_PLAYER, CASES(claims))
{
    const struct claim *claim = case_row(t);
    take_player(t);
    expect_plays(t, merged(t, J("$a"), claim->status));
    expect_plays_from_queue(t, claim->status);
}

SUITE("OCP-1/4.5/unknown-fields-ignored", AT_THE_PLAYER)
{
    take_player(t);
    const char *unknown = J({"$word": {"deep": [1]}, "album": null});
    expect_plays(t, merged(t, J("$a"), unknown));
    expect_plays_from_queue(t, unknown);
}

#define NESTED_QUEUE                                                                  \
    "{\"media\": \"$a\", \"playlist\": [\"$a\", {\"title\": \"outer\", \"playlist\":" \
    " [{\"title\": \"inner\", \"playlist\": [\"$b\"]}, \"$c\"]}, \"$d\"]}"

SUITE("OCP-1/4.5.1/nested-playlists-flatten", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, NESTED_QUEUE);
    json_t *played = parse(t, "[]");
    const json_t *last = parse(t, J("$uri_d")), *uri = NULL;
    while (json_array_size(played) < 3 && !json_same(uri, last)) {
        uri = json_at(
            given(t, "next loads a track", ask_player(t, "next", NULL), "call backend.load_track")->data,
            "uri");
        let_stack_react(t);
        json_array_append(played, json_at(player_status(t), "title"));
    }
    expect_value(t, "the leaves play in order", played, J(["b", "c", "d"]));
}

SUITE("OCP-1/4.5.2/status-counts-leaves", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, merged(t, NESTED_QUEUE, J({"media": "$d"})));
    expect_value(t, "the last of four leaves", player_status(t),
                 J({"playlist_size": 4, "playlist_position": 3}));
}

static const struct move {
    CaseInfo info;
    const char *verb, *uri;
} moves[] = {
    {CASE("track-ends"), NULL, "$uri_b"},
    {CASE("next"), "next", "$uri_c"},
    {CASE("previous"), "previous", "$uri_a"},
};

SUITE("OCP-1/4.5.2/repeat-track", AT_THE_PLAYER, CASES(moves))
{
    const struct move *move = case_row(t);
    take_player(t);
    given_playing(t, J({"media": "$b", "playlist": ["$a", "$b", "$c"]}));
    given_repeat_track(t);
    expect_loads(t, "the right track is loaded",
                 move->verb ? ask_player(t, move->verb, NULL) : backend_reports(t, "ocp_stop"), move->uri);
}
