#include "support/player.h"

SUITE("OCP-1/4.4/transitions-are-announced", AT_THE_PLAYER)
{
    take_player(t);
    Scope *start = given_playing(t, J({"media": "$a"}));
    expect(t, "the player starts", start, state_report(t, "player", "$playing"));
    expect(t, "the media is loaded", start, state_report(t, "media", "$loaded_media"));
    expect(t, "the track plays", start, state_report(t, "track", "$playing_audio"));
    expect(t, "the player pauses", ask_player(t, "pause", NULL), state_report(t, "player", "$paused"));
    let_stack_react(t);
    expect(t, "the player resumes", ask_player(t, "resume", NULL), state_report(t, "player", "$playing"));
    let_stack_react(t);

    Scope *end = backend_reports(t, "ocp_stop");
    expect(t, "the media ends", end, state_report(t, "media", "$end_of_media"));
    expect(t, "the player stops", end, state_report(t, "player", "$stopped"));
    let_stack_react(t);
    expect(t, "a skill's track plays", given_rendering(t, false),
           state_report(t, "track", "$playing_in_skill"));
    expect(t, "the media is unloaded", ask_player(t, "stop", NULL), state_report(t, "media", "$no_media"));
    expect_each(t, "every state is a number", start, OCP "*.state", J({"data": {"state": "@number"}}));
}

/* From another session, since queries are open to all. 4.4.2 names no topic for its answers. */
static const Frame *query(Case *t, const char *verb, const char *data)
{
    Scope *scope = emit(t, text(t, OCP "%s", verb), data, J({"source": "$peer"}));
    return await_frame(t, scope, OCP "* from media" J({"context": {"destination": "$peer"}}));
}

SUITE("OCP-1/4.4.1/status-shape", AT_THE_PLAYER)
{
    take_player(t);
    const Frame *idle = query(t, "status", NULL);
    expect_match(
        t, "the answer is a reply", idle,
        J({"type": "ovos.common_play.status.response", "context": {"session": {"session_id": "$session"}}}));
    expect_value(
        t, "an idle status", idle->data,
        J({"player_state": 0, "media_state": "$no_media", "loop_state": "$no_loop", "shuffle": false,
           "playback_type": "@number", "media_type": "@number", "playlist_position": "@number",
           "playlist_size": "@number", "title": "", "artist": "", "image": "", "next_track": null,
           "next_track_hint": null}));

    let(t, "full",
        parse(t, merged(t, J("$b"), J({"artist": "$word", "image": "$nowhere/b.png", "media_type": 2}))));
    given_playing(t, J({"media": "$full", "playlist": ["$a", "$full", "$c"]}));
    expect_value(
        t, "a playing status", status_reaching(t, J({"media_state": "$loaded_media"})),
        J({"player_state": 1, "media_state": {"@all": ["@number", {"@not": "$no_media"}]},
           "loop_state": "$no_loop", "shuffle": false, "playback_type": "$by_audio", "media_type": 2,
           "playlist_position": 1, "playlist_size": 3, "title": "b", "artist": "$word",
           "image": "$nowhere/b.png", "next_track": "@any", "next_track_hint": "@any"}));
}

SUITE("OCP-1/4.4.1/next-track", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$b", "playlist": ["$a", "$b", "$c"]}));
    expect_value(t, "the next entry", player_status(t),
                 J({"next_track": {"title": "c"}, "next_track_hint": null}));

    given_playing(t, J({"media": "$c", "playlist": ["$a", "$b", "$c"], "repeat": true}));
    expect_value(t, "the first entry, under repeat", player_status(t), J({"next_track": {"title": "a"}}));

    ask_player(t, "shuffle.set", NULL);
    const json_t *shuffled = status_reaching(t, J({"shuffle": true}));
    /* A player may draw its pick in advance. */
    expect_value(t, "under shuffle", shuffled,
                 json_is_object(json_at(shuffled, "next_track"))
                     ? J({"next_track": {"uri": "@text"}, "next_track_hint": null})
                     : J({"next_track": null, "next_track_hint": "shuffle"}));
    ask_player(t, "shuffle.unset", NULL);
    given_rendering(t, false);
    expect_value(t, "a skill's queue", player_status(t),
                 J({"next_track": null, "next_track_hint": "external"}));
}

/* The titles of an answer's entries, as one word. */
static const json_t *titles_of(Case *t, const Frame *answer)
{
    const char *titles = "";
    size_t i;
    json_t *entry, *entries = json_at(answer->data, "entries");
    json_array_foreach (entries, i, entry)
        titles = text(t, "%s%s", titles, json_text_at(entry, "title") ?: "?");
    return entries ? parse(t, text(t, "\"%s\"", titles)) : NULL;
}

SUITE("OCP-1/4.4.2/candidates", AT_THE_PLAYER)
{
    take_player(t);
    given_playing(t, J({"media": "$a", "disambiguation": [
        "$d", {"uri": "$uri_a", "title": "a", "playback": "$by_audio", "match_confidence": 20},
        {"uri": "$uri_b", "title": "b", "match_confidence": 90},
         {"uri": "$uri_c", "title": "c", "match_confidence": 55}]}));
    expect_value(t, "by confidence, the unscored last", titles_of(t, query(t, "disambiguation", NULL)),
                 J("bcad"));

    given_playing(t, J({"media": "$a", "disambiguation": [
        {"uri": "$uri_a", "title": "a", "playback": "$by_audio", "match_confidence": 20},
        {"title": "p", "match_confidence": 80, "playlist": ["$b", "$c"]}]}));
    expect_value(t, "the last request's, with their nesting", titles_of(t, query(t, "disambiguation", NULL)),
                 J("pa"));

    /* By 4.2.1 the playlist stands in for them, and by 4.4.2 there are none. Either will do. */
    given_playing(t, J({"media": "$d"}));
    expect_value(t, "a request with none leaves no old ones", titles_of(t, query(t, "disambiguation", NULL)),
                 J({"@either": ["d", ""]}));
}

/* Asks again until the likes are as wanted, since a query may overtake the request. */
static bool likes_reach(Case *t, const char *pattern)
{
    for (int tries = 0; tries < 10; tries++) {
        let_stack_react(t);
        if (matches(t, json_at(query(t, "likes", NULL)->data, "entries"), pattern))
            return true;
    }
    return false;
}

static void forget_likes(Case *t, G_GNUC_UNUSED void *data)
{
    ask_player(t, "unlike", J({"uri": "$uri_a"}));
    ask_player(t, "unlike", J({"uri": "$uri_b"}));
    ask_player(t, "unlike", J({"uri": "$uri_c"}));
    given_that(t, "nothing is liked", likes_reach(t, "[]"), "something is");
}

static void expect_likes(Case *t, const char *label, const char *verb, const char *data, const char *entries)
{
    ask_player(t, verb, data);
    expect_that(t, label, likes_reach(t, entries), "other entries");
}

static void like_and_unlike(Case *t)
{
    given_playing(t, J({"media": "$a"}));
    emit(t, OCP "like", J({"uri": "$uri_c"}), NULL);
    expect_likes(t, "like adds the named track, and not another session's", "like", J({"uri": "$uri_b"}),
                 J([{"uri": "$uri_b"}]));
    expect_likes(t, "like with no uri adds what is playing", "like", NULL,
                 J({"@unordered": [{"uri": "$uri_a"}, {"uri": "$uri_b"}]}));
    emit(t, OCP "unlike", J({"uri": "$uri_a"}), NULL); /* from another session, so that track stays */
    let_stack_react(t);
    expect_likes(t, "unlike removes the named track", "unlike", J({"uri": "$uri_b"}), J([{"uri": "$uri_a"}]));
    expect_likes(t, "unlike with no uri removes what is playing", "unlike", NULL, "[]");
}

/* The player need not know the named track's title. */
static void like_another_track(Case *t)
{
    given_playing(t, J({"media": "$a", "playlist": ["$a", "$b"]}));
    ask_player(t, "like", J({"uri": "$uri_b"}));
    given_that(t, "a song is liked", likes_reach(t, J([{"uri": "$uri_b"}])), "none is");
    expect_match(t, "it is not named after the playing track", query(t, "likes", NULL),
                 J({"data": {"entries": [{"title": {"@either": ["@absent", {"@not": "a"}]}}]}}));
}

static const struct liking {
    CaseInfo info;
    void (*judge)(Case *t);
} likings[] = {
    {CASE("main"), like_and_unlike},
    {CASE("another-track"), like_another_track},
};

SUITE("OCP-1/4.4.2/likes", AT_THE_PLAYER, CASES(likings))
{
    const struct liking *liking = case_row(t);
    take_player(t);
    defer(t, forget_likes, NULL);
    liking->judge(t);
}

SUITE("OCP-1/4.4.3/unknown-collection-is-empty", .needs = MEDIA)
{
    given_that(t, "the player answers queries", !query(t, "status", NULL)->missing, "missing");
    expect_match(t, "the answer has the name and no entries", query(t, "collection", J({"name": "$word"})),
                 J({"type": "ovos.common_play.collection.response",
                    "data": {"name": "$word", "entries": [], "error": "@absent"}}));
}

SUITE("OCP-1/4.4.3/liked-songs-reserved", AT_THE_PLAYER, .seconds = 2)
{
    take_player(t);
    defer(t, forget_likes, NULL);
    ask_player(t, "like", J({"uri": "$uri_a"}));
    given_that(t, "a song is liked", likes_reach(t, J([{"uri": "$uri_a"}])), "none is");
    const Frame *answer = query(t, "collection", J({"name": "liked songs"}));
    given_that(t, "the collection query is answered", !answer->missing, "missing");
    const char *none = J({"entries": "@empty"});
    expect_that(t, "it gives no liked songs", matches(t, answer->data, none), "it does");
    const Frame *capitalised = query(t, "collection", J({"name": "Liked songs"}));
    expect_that(t, "nor under the name with a capital",
                capitalised->missing || matches(t, capitalised->data, none), "it does");
}

SUITE("OCP-1/4.5/status-field-omitted", AT_THE_PLAYER)
{
    take_player(t);
    defer(t, forget_likes, NULL);
    given_playing(t, J({"media": "$a", "disambiguation": ["$a"]}));
    ask_player(t, "like", NULL);
    given_that(t, "a song is liked", likes_reach(t, J([{"uri": "$uri_a"}])), "none is");
    const char *no_status = J({"entries": [{"status": "@absent"}]});
    expect_value(t, "a candidate has none", query(t, "disambiguation", NULL)->data, no_status);
    expect_value(t, "a liked song has none", query(t, "likes", NULL)->data, no_status);
}
