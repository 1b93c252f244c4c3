#include "support/player.h"

#define STATUS_TRIES 10

static const char codes[] = J({
    "stopped": 0, "playing": 1, "paused": 2,
    "no_media": 1, "loaded_media": 3, "end_of_media": 7, "invalid_media": 8,
    "playing_in_skill": 20, "playing_audio": 23, "queued_audio": 33,
    "no_loop": 0, "loop_queue": 1, "loop_track": 2,
    "by_skill": 0, "by_audio": 2});

Scope *ask_player(Case *t, const char *verb, const char *data)
{
    Scope *since = watch(t);
    emit(t, text(t, OCP "%s", verb), data, J({"session": {"session_id": "default"}}));
    return since;
}

const char *state_report(Case *t, const char *axis, const char *state)
{
    return text(t, OCP "%s.state from media {\"data\": {\"state\": \"%s\"}}", axis, state);
}

const char *track_loaded(Case *t, const char *uri)
{
    return text(t, "call backend.load_track {\"data\": {\"uri\": \"%s\"}}", uri);
}

const json_t *player_status(Case *t)
{
    /* Only the answer has a source to go back to: a status also comes unasked. */
    Scope *query = emit(t, OCP "status", NULL, J({"source": "$peer", "session": {"session_id": "default"}}));
    return given(t, "the status is answered", query,
                 OCP "status.response" J({"context": {"destination": "$peer"}}))
        ->data;
}

const json_t *status_reaching(Case *t, const char *pattern)
{
    const json_t *status = player_status(t);
    for (int tries = 1; tries < STATUS_TRIES && !matches(t, status, pattern); tries++) {
        let_stack_react(t);
        status = player_status(t);
    }
    return status;
}

const json_t *settled_status(Case *t)
{
    let_stack_finish(t);
    return player_status(t);
}

/* ovos-media puts off a stop in a track's first second, which would then land in the next case. Handing
 * playback to a skill releases the backend at once. */
static void make_idle(Case *t, G_GNUC_UNUSED void *data)
{
    await_frame(t,
                ask_player(t, "play",
                           J({"media": {"uri": "$uri_d", "playback": "$by_skill", "skill_id": "$skill9"}})),
                OCP "$skill9.play");
    await_frame(t, ask_player(t, "stop", NULL), state_report(t, "player", "$stopped"));
    let_stack_react(t);
    given_status(t, "the player is idle again",
                 J({"player_state": "$stopped", "loop_state": "$no_loop", "shuffle": false}));
}

void take_player(Case *t)
{
    const char *name;
    json_t *code, *table = parse(t, codes);
    json_object_foreach (table, name, code)
        let(t, name, code);
    for (int letter = 'a'; letter <= 'd'; letter++) {
        const char *path = text(t, "$home/tracks/$nonce-%c.mp3", letter);
        write_file(t, path, "");
        let(t, text(t, "uri_%c", letter), expand(t, text(t, "file://%s", path)));
        let(t, text(t, "%c", letter),
            parse(t, text(t, "{\"uri\": \"$uri_%c\", \"title\": \"%c\", \"playback\": \"$by_audio\"}", letter,
                          letter)));
    }
    let(t, "rendered", parse(t, J({"uri": "$uri_a", "playback": "$by_skill", "skill_id": "$skill"})));
    defer(t, make_idle, NULL);
}

Scope *given_playing(Case *t, const char *request)
{
    Scope *scope = ask_player(t, "play", request);
    given(t, "the backend is started", scope, "call backend.play");
    await_frame(t, scope, state_report(t, "track", "$playing_audio"));
    let_stack_react(t);
    given_status(t, "the player is playing", J({"player_state": "$playing"}));
    return scope;
}

Scope *given_rendering(Case *t, bool can_seek)
{
    ask_player(
        t, "announce",
        merged(t, J({"skill_id": "$skill", "skill_name": "$word"}), can_seek ? J({"can_seek": true}) : NULL));
    let_stack_react(t);
    Scope *scope = ask_player(t, "play", J({"media": "$rendered"}));
    given_status(t, "the skill's track plays", J({"player_state": "$playing", "playback_type": "$by_skill"}));
    let_stack_react(t);
    return scope;
}

Scope *given_player_state(Case *t, const char *verb, const char *state)
{
    Scope *scope = ask_player(t, verb, NULL);
    given(t, text(t, "%s is obeyed", verb), scope, state_report(t, "player", state));
    let_stack_react(t);
    return scope;
}

Scope *backend_reports(Case *t, const char *method)
{
    Scope *since = watch(t);
    Call *desk = given_call(t, "backend.desk");
    run_python(t, desk, fill(t, PY(getattr(self, $1)()), method));
    dismiss(t, desk);
    return since;
}

/* A player that knows no `mode` gets there by a toggle, which 3.3 judges apart. */
void given_repeat_track(Case *t)
{
    ask_player(t, "repeat.set", J({"mode": "track"}));
    if (!matches(t, status_reaching(t, J({"loop_state": {"@not": "$no_loop"}})),
                 J({"loop_state": "$loop_track"})))
        ask_player(t, "repeat.toggle", NULL);
    given_status(t, "the track is on repeat", J({"loop_state": "$loop_track"}));
}

void expect_loads(Case *t, const char *label, const Scope *scope, const char *uri)
{
    const char *loaded = json_text_at(await_frame(t, scope, "call backend.load_track")->data, "uri");
    expect_that(t, label, g_strcmp0(loaded, expand(t, uri)) == 0, loaded ? "another track" : "missing");
    let_stack_react(t);
}
