#include "support/player.h"

#define STATUS_TRIES 10

const char *uri_of(Case *t, const char *title)
{
    return expand(t, text(t, "file://$home/tracks/$nonce-%s.mp3", title));
}

json_t *track(Case *t, const char *title, const char *changes)
{
    needs_puppets(t, MEDIA); /* only the backend puppet can play it */
    const char *entry =
        fill(t, J({"uri": $1, "title": $2, "playback": $3}), uri_of(t, title), title, BY_AUDIO);
    return parse(t, merged(t, entry, changes));
}

const char *media(Case *t, const char *title, const char *playlist)
{
    if (!playlist)
        return fill(t, J({"media": $1}), track(t, title, NULL));
    json_t *entries = parse(t, J([]));
    for (; *playlist; playlist++)
        json_array_append(entries, track(t, text(t, "%c", *playlist), NULL));
    return fill(t, J({"media": $1, "playlist": $2}), track(t, title, NULL), entries);
}

Scope *ask_player(Case *t, const char *verb, const char *data)
{
    Scope *since = watch(t);
    emit(t, text(t, OCP "%s", verb), data, J({"session": {"session_id": "default"}}));
    return since;
}

const char *state_report(Case *t, const char *axis, int state)
{
    return text(t, OCP "%s.state from media %s", axis, fill(t, J({"data": {"state": $1}}), state));
}

const Frame *player_status(Case *t, const char *pattern)
{
    for (int tries = 1;; tries++) {
        /* Only the answer has a source to go back to: a status also comes unasked. */
        Scope *query =
            emit(t, OCP "status", NULL, J({"source": "$peer", "session": {"session_id": "default"}}));
        const Frame *status = given(t, "the status is answered", query,
                                    OCP "status.response" J({"context": {"destination": "$peer"}}));
        if (!pattern || matches(t, status->data, pattern) || tries == STATUS_TRIES)
            return status;
        let_stack_react(t);
    }
}

/* ovos-media puts off a stop in a track's first second, which would then land in the next case. Handing
 * playback to a skill releases the backend at once. */
static void make_idle(Case *t, G_GNUC_UNUSED void *data)
{
    const char *request =
        fill(t, J({"media": {"uri": $1, "playback": $2, "skill_id": "$skill9"}}), uri_of(t, "d"), BY_SKILL);
    await_frame(t, ask_player(t, "play", request), OCP "$skill9.play");
    await_frame(t, ask_player(t, "stop", NULL), state_report(t, "player", STOPPED));
    let_reports_land(t);
    given_status(t, "the player is idle again",
                 fill(t, J({"player_state": $1, "loop_state": $2, "shuffle": false}), STOPPED, NO_LOOP));
}

void use_player(Case *t)
{
    for (int title = 'a'; title <= 'd'; title++)
        write_file(t, text(t, "$home/tracks/$nonce-%c.mp3", title), "");
    defer(t, make_idle, NULL);
}

Scope *given_playing(Case *t, const char *request)
{
    Scope *scope = ask_player(t, "play", request);
    given(t, "the backend is started", scope, "call backend.play");
    await_frame(t, scope, state_report(t, "track", PLAYING_AUDIO));
    let_reports_land(t);
    given_status(t, "the player is playing", fill(t, J({"player_state": $1}), PLAYING));
    return scope;
}
