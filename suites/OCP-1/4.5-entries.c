#include "OCP-1/playback.h"

static void expect_plays(Case *t, const json_t *entry)
{
    Scope *scope = ask_player(t, "play", fill(t, J({"media": $1}), entry));
    expect(t, "the backend loads it", scope, track_loaded(t, "a"));
    expect(t, "the backend plays it", scope, "call backend.play");
    expect(t, "the player reports it", scope, state_report(t, "player", PLAYING));
    let_reports_land(t);
}

SUITE("OCP-1/4.5/uri-suffices", AT_THE_PLAYER, .seconds = 2)
{
    use_player(t);
    given_rendering(t, false);
    given_player_state(t, "stop", STOPPED);
    expect_plays(t, parse(t, fill(t, J({"uri": $1}), uri_of(t, "a"))));
}

static void expect_plays_from_queue(Case *t, const char *fields)
{
    given_playing(t, fill(t, J({"media": $1, "playlist": [$1, $2, $3]}), track(t, "b", NULL),
                          track(t, "c", fields), track(t, "d", NULL)));
    expect_loads(t, "it plays from a queue too", ask_player(t, "next", NULL), "c");
}

/* A player that believed the first would leave the track to a skill; one that read the second would choke. */
static const struct claim {
    CaseInfo info;
    bool known;
} claims[] = {{CASE("a-known-code"), true}, {CASE("no-code"), false}};

SUITE("OCP-1/4.5/status-field-ignored", AT_THE_PLAYER, CASES(claims))
{
    const struct claim *claim = case_row(t);
    const char *status = claim->known ? fill(t, J({"status": $1}), PLAYING_IN_SKILL) : J({"status": "$word"});
    use_player(t);
    expect_plays(t, track(t, "a", status));
    expect_plays_from_queue(t, status);
}

SUITE("OCP-1/4.5/unknown-fields-ignored", AT_THE_PLAYER)
{
    use_player(t);
    const char *unknown = J({"$word": {"deep": [1]}, "album": null});
    expect_plays(t, track(t, "a", unknown));
    expect_plays_from_queue(t, unknown);
}

static const char *in_nested_queue(Case *t, const char *title)
{
    const char *request = J({"media": $5, "playlist": [
        $1, {"title": "outer", "playlist": [{"title": "inner", "playlist": [$2]}, $3]}, $4]});
    return fill(t, request, track(t, "a", NULL), track(t, "b", NULL), track(t, "c", NULL),
                track(t, "d", NULL), track(t, title, NULL));
}

SUITE("OCP-1/4.5.1/nested-playlists-flatten", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, in_nested_queue(t, "a"));
    json_t *played = parse(t, J([]));
    for (bool last = false; !last && json_array_size(played) < 3;) {
        const Frame *load =
            given(t, "next loads a track", ask_player(t, "next", NULL), "call backend.load_track");
        last = g_strcmp0(json_text_at(load->data, "uri"), uri_of(t, "d")) == 0;
        let_reports_land(t);
        json_array_append(played, json_at(player_status(t, NULL)->data, "title"));
    }
    expect_value(t, "the leaves play in order", played, J(["b", "c", "d"]));
}

SUITE("OCP-1/4.5.2/status-counts-leaves", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, in_nested_queue(t, "d"));
    expect_value(t, "the last of four leaves", player_status(t, NULL)->data,
                 J({"playlist_size": 4, "playlist_position": 3}));
}

static const struct move {
    CaseInfo info;
    const char *verb, *title;
} moves[] = {
    {CASE("track-ends"), NULL, "b"},
    {CASE("next"), "next", "c"},
    {CASE("previous"), "previous", "a"},
};

SUITE("OCP-1/4.5.2/repeat-track", AT_THE_PLAYER, CASES(moves))
{
    const struct move *move = case_row(t);
    use_player(t);
    given_playing(t, media(t, "b", "abc"));
    given_repeat_track(t);
    expect_loads(t, "the right track is loaded",
                 move->verb ? ask_player(t, move->verb, NULL) : run_in_backend(t, PY(self.ocp_stop())),
                 move->title);
}
