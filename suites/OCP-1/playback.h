/* What the suites of OCP-1 share. */
#pragma once

#include "support/player.h"

/* A pattern for the status, and a selector for the backend's loading of a track. */
#define in_state(t, state) fill(t, J({"player_state": $1}), state)
#define track_loaded(t, title) fill(t, "call backend.load_track" J({"data": {"uri": $1}}), uri_of(t, title))

#define BY_VIDEO 1

/* A video backend beside the one for audio, and the skill host: one stack serves the few cases of both. */
extern const Profile with_video_and_skills;
#define VIDEO_CASE CASE("video", .profile = &with_video_and_skills), "video", BY_VIDEO

/* The cases of a rule that the player keeps apart for each kind of backend. */
typedef struct {
    CaseInfo info;
    const char *name; /* of its puppet */
    int playback;
} Backend;
extern const Backend backends[2];

/* The control that the row's backend plays "a", the first of two tracks; and a selector for a call of it. */
void given_backend_playing(Case *t);
const char *backend_call(Case *t, const char *method);

/* Controls: $skill announces itself and plays a track of its own; a request leads to this player state; the
 * track is put on repeat. The scopes are from the request on. */
Scope *given_rendering(Case *t, bool can_seek);
Scope *given_player_state(Case *t, const char *verb, int state);
void given_repeat_track(Case *t);

/* The first track that the backend loads in this scope has this title. */
void expect_loads(Case *t, const char *label, const Scope *scope, const char *title);

/* Runs Python on a thread of the backend, which is `self`. Gives a `watch`. */
Scope *run_in_backend(Case *t, const char *source);
