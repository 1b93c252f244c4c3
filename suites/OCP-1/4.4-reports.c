#include "OCP-1/playback.h"

SUITE("OCP-1/4.4/transitions-are-announced", AT_THE_PLAYER)
{
    use_player(t);
    Scope *start = given_playing(t, media(t, "a", NULL));
    expect(t, "the player starts", start, state_report(t, "player", PLAYING));
    expect(t, "the media is loaded", start, state_report(t, "media", LOADED_MEDIA));
    expect(t, "the track plays", start, state_report(t, "track", PLAYING_AUDIO));
    expect(t, "the player pauses", ask_player(t, "pause", NULL), state_report(t, "player", PAUSED));
    let_reports_land(t);
    expect(t, "the player resumes", ask_player(t, "resume", NULL), state_report(t, "player", PLAYING));
    let_reports_land(t);

    Scope *end = run_in_backend(t, PY(self.ocp_stop()));
    expect(t, "the media ends", end, state_report(t, "media", END_OF_MEDIA));
    expect(t, "the player stops", end, state_report(t, "player", STOPPED));
    /* Those two may be the backend's own. */
    expect_status(t, "the status agrees", in_state(t, STOPPED));
    let_reports_land(t);
    expect(t, "a skill's track plays", given_rendering(t, false), state_report(t, "track", PLAYING_IN_SKILL));
    expect(t, "the media is unloaded", ask_player(t, "stop", NULL), state_report(t, "media", NO_MEDIA));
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
    use_player(t);
    const Frame *idle = query(t, "status", NULL);
    expect_match(
        t, "the answer is a reply", idle,
        J({"type": "ovos.common_play.status.response", "context": {"session": {"session_id": "$session"}}}));
    expect_value(
        t, "an idle status", idle->data,
        fill(t, J({"player_state": 0, "media_state": $1, "loop_state": $2, "shuffle": false,
                   "playback_type": "@number", "media_type": "@number", "playlist_position": "@number",
                   "playlist_size": "@number", "title": "", "artist": "", "image": "", "next_track": null,
                   "next_track_hint": null}),
             NO_MEDIA, NO_LOOP));

    json_t *full = track(t, "b", J({"artist": "$word", "image": "$nowhere/b.png", "media_type": 2}));
    given_playing(t, fill(t, J({"media": $1, "playlist": [$2, $1, $3]}), full, track(t, "a", NULL),
                          track(t, "c", NULL)));
    expect_value(t, "a playing status", player_status(t, fill(t, J({"media_state": $1}), LOADED_MEDIA))->data,
                 fill(t, J({"player_state": 1, "media_state": {"@all": ["@number", {"@not": $1}]},
                            "loop_state": $2, "shuffle": false, "playback_type": $3, "media_type": 2,
                            "playlist_position": 1, "playlist_size": 3, "title": "b", "artist": "$word",
                            "image": "$nowhere/b.png", "next_track": "@any", "next_track_hint": "@any"}),
                      NO_MEDIA, NO_LOOP, BY_AUDIO));
}

SUITE("OCP-1/4.4.1/next-track", AT_THE_PLAYER)
{
    use_player(t);
    given_playing(t, media(t, "b", "abc"));
    expect_value(t, "the next entry", player_status(t, NULL)->data,
                 J({"next_track": {"title": "c"}, "next_track_hint": null}));

    given_playing(t, merged(t, media(t, "c", "abc"), J({"repeat": true})));
    expect_value(t, "the first entry, under repeat", player_status(t, NULL)->data,
                 J({"next_track": {"title": "a"}}));

    ask_player(t, "shuffle.set", NULL);
    const json_t *shuffled = player_status(t, J({"shuffle": true}))->data;
    /* A player may draw its pick in advance. */
    expect_value(t, "under shuffle", shuffled,
                 json_is_object(json_at(shuffled, "next_track"))
                     ? J({"next_track": {"uri": "@text"}, "next_track_hint": null})
                     : J({"next_track": null, "next_track_hint": "shuffle"}));
    ask_player(t, "shuffle.unset", NULL);
    given_rendering(t, false);
    expect_value(t, "a skill's queue", player_status(t, NULL)->data,
                 J({"next_track": null, "next_track_hint": "external"}));
}

/* The titles of an answer's entries, as one word. */
static const char *titles_of(Case *t, const Frame *answer)
{
    const char *titles = "";
    const json_t *entries = json_at(answer->data, "entries");
    EACH_ITEM (entry, entries)
        titles = text(t, "%s%s", titles, json_text_at(entry, "title") ?: "?");
    return entries ? titles : NULL;
}

SUITE("OCP-1/4.4.2/candidates", AT_THE_PLAYER)
{
    use_player(t);
    json_t *a = track(t, "a", NULL), *scored = track(t, "a", J({"match_confidence": 20}));
    given_playing(t, fill(t, J({"media": $1, "disambiguation": [$2, $3,
                                {"uri": $4, "title": "b", "match_confidence": 90},
                                {"uri": $5, "title": "c", "match_confidence": 55}]}), a, track(t, "d", NULL),
                          scored, uri_of(t, "b"), uri_of(t, "c")));
    expect_value(t, "by confidence, the unscored last", titles_of(t, query(t, "disambiguation", NULL)),
                 J("bcad"));

    given_playing(t, fill(t, J({"media": $1, "disambiguation": [$2,
                                {"title": "p", "match_confidence": 80, "playlist": [$3, $4]}]}), a, scored,
                          track(t, "b", NULL), track(t, "c", NULL)));
    expect_value(t, "the last request's, with their nesting", titles_of(t, query(t, "disambiguation", NULL)),
                 J("pa"));

    /* By 4.2.1 the playlist stands in for them, and by 4.4.2 there are none. Either will do. */
    given_playing(t, media(t, "d", NULL));
    expect_value(t, "a request with none leaves no old ones", titles_of(t, query(t, "disambiguation", NULL)),
                 J({"@either": ["d", ""]}));
}

/* Asks again until the likes are as wanted, since a query may overtake the request. */
static const json_t *await_likes(Case *t, const char *pattern)
{
    for (int tries = 1;; tries++) {
        const json_t *likes = json_at(query(t, "likes", NULL)->data, "entries");
        if (matches(t, likes, pattern) || tries == 10)
            return likes;
        let_stack_react(t);
    }
}

#define given_likes(t, label, entries) given_value(t, label, await_likes(t, entries), entries)
#define by_uri(t, title) fill(t, J({"uri": $1}), uri_of(t, title))

static void forget_likes(Case *t, G_GNUC_UNUSED void *data)
{
    ask_player(t, "unlike", by_uri(t, "a"));
    ask_player(t, "unlike", by_uri(t, "b"));
    ask_player(t, "unlike", by_uri(t, "c"));
    given_likes(t, "nothing is liked", J([]));
}

static void expect_likes(Case *t, const char *label, const char *verb, const char *data, const char *entries)
{
    ask_player(t, verb, data);
    expect_value(t, label, await_likes(t, entries), entries);
}

static void like_and_unlike(Case *t)
{
    given_playing(t, media(t, "a", NULL));
    emit(t, OCP "like", by_uri(t, "c"), NULL);
    expect_likes(t, "like adds the named track, and not another session's", "like", by_uri(t, "b"),
                 fill(t, J([{"uri": $1}]), uri_of(t, "b")));
    expect_likes(t, "like with no uri adds what is playing", "like", NULL,
                 fill(t, J({"@unordered": [{"uri": $1}, {"uri": $2}]}), uri_of(t, "a"), uri_of(t, "b")));
    emit(t, OCP "unlike", by_uri(t, "a"), NULL); /* from another session, so that track stays */
    expect_likes(t, "unlike removes the named track", "unlike", by_uri(t, "b"),
                 fill(t, J([{"uri": $1}]), uri_of(t, "a")));
    expect_likes(t, "unlike with no uri removes what is playing", "unlike", NULL, J([]));
}

/* The player need not know the named track's title. */
static void like_another_track(Case *t)
{
    given_playing(t, media(t, "a", "ab"));
    ask_player(t, "like", by_uri(t, "b"));
    given_likes(t, "a song is liked", fill(t, J([{"uri": $1}]), uri_of(t, "b")));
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
    use_player(t);
    defer(t, forget_likes, NULL);
    liking->judge(t);
}

SUITE("OCP-1/4.4.3/unknown-collection-is-empty", .needs = MEDIA)
{
    given_match(t, "the player answers queries", query(t, "status", NULL), J({}));
    expect_match(t, "the answer has the name and no entries", query(t, "collection", J({"name": "$word"})),
                 J({"type": "ovos.common_play.collection.response",
                    "data": {"name": "$word", "entries": [], "error": "@absent"}}));
}

SUITE("OCP-1/4.4.3/liked-songs-reserved", AT_THE_PLAYER, .seconds = 2)
{
    use_player(t);
    defer(t, forget_likes, NULL);
    ask_player(t, "like", by_uri(t, "a"));
    given_likes(t, "a song is liked", fill(t, J([{"uri": $1}]), uri_of(t, "a")));
    const Frame *answer = query(t, "collection", J({"name": "liked songs"}));
    given_match(t, "the collection query is answered", answer, J({}));
    expect_match(t, "it gives no liked songs", answer, J({"data": {"entries": "@empty"}}));
    expect_match(t, "nor under the name with a capital", query(t, "collection", J({"name": "Liked songs"})),
                 J({"data": {"entries": "@empty"}}));
}

SUITE("OCP-1/4.5/status-field-omitted", AT_THE_PLAYER)
{
    use_player(t);
    defer(t, forget_likes, NULL);
    given_playing(t, fill(t, J({"media": $1, "disambiguation": [$1]}), track(t, "a", NULL)));
    ask_player(t, "like", NULL);
    given_likes(t, "a song is liked", fill(t, J([{"uri": $1}]), uri_of(t, "a")));
    const char *no_status = J({"entries": [{"status": "@absent"}]});
    expect_value(t, "a candidate has none", query(t, "disambiguation", NULL)->data, no_status);
    expect_value(t, "a liked song has none", query(t, "likes", NULL)->data, no_status);
}
