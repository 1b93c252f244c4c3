/* What holds of all media traffic. */
#include "support/notes.h"

#define OCP "ovos.common_play."
#define ENTRY_LISTS OCP "disambiguation.response|" OCP "likes.response|" OCP "collection.response"
#define SEARCH_SECONDS 120.0

MONITOR("OCP-1/3/values-stay-on-their-axis", .label = "a status has one of the three player states",
        .topics = OCP "status.response",
        .passes = J([{"type": "ovos.common_play.status.response", "data": {"player_state": 2}}]),
        .fails = J([{"type": "ovos.common_play.status.response", "data": {"player_state": 3}}]))
{
    if (json_at(frame->data, "player_state"))
        rule_pattern(w, J({"data": {"player_state": {"@either": [0, 1, 2]}}}));
}

MONITOR("OCP-1/3.1/player-state-codes", .label = "the player's state is reported by its code",
        .topics = OCP "player.state",
        .passes = J([{"type": "ovos.common_play.player.state", "data": {"state": 0}}]),
        .fails = J([{"type": "ovos.common_play.player.state", "data": {"state": "PLAYING"}}]))
{
    rule_pattern(w, J({"data": {"state": {"@either": [0, 1, 2]}}}));
}

MONITOR("OCP-1/4/messages-carry-a-session", .label = "each report and answer of the player has a session",
        .topics = OCP "player.state|" OCP "media.state|" OCP "track.state|" OCP
                      "status.response|" ENTRY_LISTS,
        .passes =
            J([{"type": "ovos.common_play.player.state", "context": {"session": {"session_id": "default"}}}]),
        .fails = J([{"type": "ovos.common_play.likes.response"}]))
{
    /* An answer rightly hands back a malformed one that its query had. */
    if (!frame->session || json_is_object(frame->session))
        rule_holds_if(w, json_is_object(frame->session), "context.session", "none");
}

MONITOR("OCP-1/4.2/play-begins-playback", .label = "a play request has its fields in their types",
        .topics = OCP "play",
        .passes = J([{"type": "ovos.common_play.play", "data": {"media": {"uri": "a"}}}]),
        .fails = J([{"type": "ovos.common_play.play", "data": {"media": "a"}}]))
{
    if (!json_at(frame->data, "tracks")) /* the legacy audio service's form */
        rule_pattern(w, J({"data": {"media": "@object", "playlist": {"@either": ["@empty", "@array"]},
                                    "disambiguation": {"@either": ["@empty", "@array"]},
                                    "repeat": {"@either": ["@empty", "@boolean"]}}}));
}

/* Only an utterance_id ties the two brackets to each other. */
MONITOR(
    "OCP-1/4.2/search-is-bracketed", .label = "a search that starts ends, and one that ends had started",
    .topics = OCP "search.start|" OCP "search.end",
    .passes =
        J([{"type": "ovos.utterance.handle"}, {"type": "ovos.common_play.search.start", "context": {"utterance_id": "1"}},
           {"type": "ovos.common_play.search.end", "context": {"utterance_id": "1"}}]),
    .fails =
        J([{"type": "ovos.utterance.handle"}, {"type": "ovos.common_play.search.end", "context": {"utterance_id": "1"}}]))
{
    if (!turn_facts(w)->identified)
        return;
    if (g_str_has_suffix(frame->topic, ".start")) {
        note_add(turn_state(w), "starts", 1);
        rule_owed(w, SEARCH_SECONDS, "search.end after search.start", "no search.end");
        return;
    }
    rule_settled(w);
    if (field_int(turn_state(w), "starts"))
        rule_kept(w);
    else if (turn_facts(w)->whole)
        rule_broken(w, "search.start before search.end", "no search.start");
}

static bool holds_uri(const json_t *playlist, const char *uri)
{
    EACH_ITEM (entry, playlist)
        if (field_is(entry, "uri", uri) || holds_uri(json_at(entry, "playlist"), uri))
            return true;
    return false;
}

MONITOR(
    "OCP-1/4.2.1/media-located-by-uri", .label = "the track to play is in its playlist", .topics = OCP "play",
    .passes =
        J([{"type": "ovos.common_play.play", "data": {"media": {"uri": "a"}, "playlist": [{"playlist": [{"uri": "a"}]}]}}]),
    .fails =
        J([{"type": "ovos.common_play.play", "data": {"media": {"uri": "a"}, "playlist": [{"uri": "b"}]}}]))
{
    if (*field(frame->data, "media.uri") && field_size(frame->data, "playlist") &&
        !field_size(frame->data, "media.playlist"))
        rule_holds_if(w, holds_uri(json_at(frame->data, "playlist"), field(frame->data, "media.uri")),
                      "an entry with the uri of media", "none");
}

MONITOR("OCP-1/4.2.2/seek", .label = "a seek is given in numbers", .topics = OCP "seek|" OCP "*.seek",
        .passes = J([{"type": "ovos.common_play.seek", "data": {"seconds": -5}}]),
        .fails = J([{"type": "ovos.common_play.seek", "data": {"seconds": "5"}}]))
{
    rule_pattern(
        w,
        J({"data": {"seekValue": {"@either": ["@empty", "@number"]}, "seconds": {"@either": ["@empty", "@number"]}}}));
}

MONITOR("OCP-1/4.2.2/one-seek-field", .label = "a seek has one of its two fields", .topics = OCP "seek",
        .passes = J([{"type": "ovos.common_play.seek", "data": {"seekValue": 0}}]),
        .fails = J([{"type": "ovos.common_play.seek", "data": {"seekValue": 0, "seconds": 5}}]))
{
    rule_holds_if(w,
                  value_matches(w, frame->data, J({"seekValue": "@empty"})) !=
                      value_matches(w, frame->data, J({"seconds": "@empty"})),
                  "either seekValue or seconds", "both or neither");
}

MONITOR(
    "OCP-1/4.3.1/seek-needs-declaration", .label = "only a skill that can seek is sent a seek",
    .topics = OCP "announce|" OCP "*.seek",
    .passes = J([{"type": "ovos.common_play.announce", "data": {"skill_id": "a", "can_seek": true}},
                 {"type": "ovos.common_play.a.seek"}, {"type": "ovos.common_play.b.seek"}]),
    .fails =
        J([{"type": "ovos.common_play.announce", "data": {"skill_id": "a"}}, {"type": "ovos.common_play.a.seek"}]))
{
    if (g_str_equal(frame->topic, OCP "announce"))
        json_object_set_new(note_on(w, worded(w, OCP "%s.seek", field(frame->data, "skill_id"))), "can",
                            json_boolean(json_is_true(json_at(frame->data, "can_seek"))));
    else if (note_if_any(w, frame->topic))
        rule_holds_if(w, json_is_true(json_at(note_if_any(w, frame->topic), "can")),
                      "can_seek in its announcement", "none");
}

/* §4.4 calls these states numbers, and §4.6 symbols. */
MONITOR("OCP-1/4.4/transitions-are-announced", .label = "a report has its state",
        .topics = OCP "media.state|" OCP "track.state",
        .passes = J([{"type": "ovos.common_play.media.state", "data": {"state": 1}}]),
        .fails = J([{"type": "ovos.common_play.track.state", "data": {"status": 1}}]))
{
    rule_pattern(w, J({"data": {"state": {"@either": ["@number", "@text"]}}}));
}

MONITOR(
    "OCP-1/4.4.1/status-shape", .label = "each status has all its fields", .topics = OCP "status.response",
    .passes =
        J([{"type": "ovos.common_play.status.response",
            "data": {"player_state": 0, "media_state": 1, "loop_state": 0, "shuffle": false, "playback_type": 0, "media_type": 0,
                     "playlist_position": 0, "playlist_size": 0, "title": "", "artist": "", "image": "",
                     "next_track": null, "next_track_hint": null}}]),
    .fails = J([{"type": "ovos.common_play.status.response", "data": {"player_state": 0}}]))
{
    rule_pattern(
        w,
        J({"data": {"player_state": "@number", "media_state": {"@either": ["@number", "@text"]}, "loop_state": "@number",
                    "shuffle": "@boolean", "playback_type": "@number", "media_type": "@number",
                    "playlist_position": "@number", "playlist_size": "@number", "title": "@string", "artist": "@string",
                    "image": "@string", "next_track": "@any", "next_track_hint": "@any"}}));
}

MONITOR(
    "OCP-1/4.4.1/next-track", .label = "a status has the next track or a hint, and not both",
    .topics = OCP "status.response",
    .passes =
        J([{"type": "ovos.common_play.status.response", "data": {"next_track": null, "next_track_hint": "shuffle"}}]),
    .fails =
        J([{"type": "ovos.common_play.status.response", "data": {"next_track": {"uri": "a"}, "next_track_hint": "shuffle"}}]))
{
    if (json_is_null(json_at(frame->data, "next_track")))
        rule_pattern(w,
                     J({"data": {"next_track_hint": {"@either": ["@absent", null, "shuffle", "external"]}}}));
    else if (json_at(frame->data, "next_track"))
        rule_pattern(w, J({"data": {"next_track": "@object", "next_track_hint": "@empty"}}));
}

MONITOR(
    "OCP-1/4.4.2/candidates", .label = "candidates come most confident first",
    .topics = OCP "disambiguation.response",
    .passes =
        J([{"type": "ovos.common_play.disambiguation.response", "data": {"entries": [{"match_confidence": 0}, {}]}}]),
    .fails =
        J([{"type": "ovos.common_play.disambiguation.response", "data": {"entries": [{}, {"match_confidence": 1}]}}]))
{
    double last = G_MAXDOUBLE;
    bool sorted = json_is_array(json_at(frame->data, "entries"));
    EACH_ITEM (entry, json_at(frame->data, "entries")) {
        const json_t *given = json_at(entry, "match_confidence");
        double confidence = json_is_number(given) ? json_number_value(given) : -G_MAXDOUBLE;
        sorted &= confidence <= last;
        last = confidence;
    }
    rule_holds_if(w, sorted, "entries by falling match_confidence", "no such list");
}

MONITOR("OCP-1/4.4.2/likes", .label = "the liked songs are a list of entries", .topics = OCP "likes.response",
        .passes = J([{"type": "ovos.common_play.likes.response", "data": {"entries": []}}]),
        .fails = J([{"type": "ovos.common_play.likes.response", "data": {"entries": [{"title": "a"}]}}]))
{
    rule_pattern(
        w,
        J({"data": {"entries": {"@all": ["@array", {"@each": {"@either": [{"uri": "@text"}, {"playlist": {"@first": "@object"}}]}}]}}}));
}

MONITOR(
    "OCP-1/4.4.3/unknown-collection-is-empty", .label = "any collection is answered with its name and a list",
    .topics = OCP "collection.response",
    .passes = J([{"type": "ovos.common_play.collection.response", "data": {"name": "a", "entries": []}}]),
    .fails = J([{"type": "ovos.common_play.collection.response", "data": {"name": "a", "error": "unknown"}}]))
{
    rule_pattern(w, J({"data": {"name": "@string", "entries": "@array"}}));
}

MONITOR(
    "OCP-1/4.5/status-field-omitted", .label = "no entry in an answer has a status", .topics = ENTRY_LISTS,
    .passes = J([{"type": "ovos.common_play.likes.response", "data": {"entries": [{"uri": "a"}]}}]),
    .fails =
        J([{"type": "ovos.common_play.likes.response", "data": {"entries": [{"uri": "a", "status": 1}]}}]))
{
    if (field_size(frame->data, "entries"))
        rule_holds_if(w, !value_matches(w, frame->data, J({"entries": {"@has": {"status": "@any"}}})),
                      "no status", "an entry with a status");
}
