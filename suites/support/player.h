/* The media player and its backend puppet (harness/puppets/conform_media.py).
 * A player may serve the session "default" alone, so requests go there and each case has it to itself. */
#pragma once

#include "support/suite.h"

#define OCP "ovos.common_play."
#define AT_THE_PLAYER .needs = MEDIA, .alone = true

/* The spec numbers only the player's states; the rest are OVOS's codes. */
enum {
    STOPPED,
    PLAYING,
    PAUSED
};
enum {
    NO_MEDIA = 1,
    LOADED_MEDIA = 3,
    END_OF_MEDIA = 7,
    INVALID_MEDIA = 8
};
enum {
    PLAYING_IN_SKILL = 20,
    PLAYING_AUDIO = 23,
    QUEUED_AUDIO = 33
};
enum {
    NO_LOOP,
    LOOP_QUEUE,
    LOOP_TRACK
};
enum {
    BY_SKILL = 0,
    BY_AUDIO = 2
};

/* Starts a case, with audio tracks titled "a" to "d". The player is idle, and is made so again at the end. */
void use_player(Case *t);

/* A track's file; its entry, with `changes` (may be NULL) merged in; and the data of a request to play it:
 * media(t, "b", "abc") has a playlist of three, and media(t, "b", NULL) none. */
const char *uri_of(Case *t, const char *title);
json_t *track(Case *t, const char *title, const char *changes);
const char *media(Case *t, const char *title, const char *playlist);

/* A request in the default session. Gives a `watch`. */
Scope *ask_player(Case *t, const char *verb, const char *data);

/* A selector for a report on the axis "player", "media" or "track". */
const char *state_report(Case *t, const char *axis, int state);

/* The player acts on its own reports, which could undo the next request. Controls wait for that. */
#define let_reports_land let_stack_react

/* The control that a request to play starts the backend. Gives a `watch`. */
Scope *given_playing(Case *t, const char *request);

/* The status now or, given a pattern, as soon as its data matches: a query may overtake a request. */
const Frame *player_status(Case *t, const char *pattern);
#define expect_status(t, label, pattern) expect_value(t, label, player_status(t, pattern)->data, pattern)
#define given_status(t, label, pattern) given_value(t, label, player_status(t, pattern)->data, pattern)
