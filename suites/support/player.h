/* The media player, its backend puppet (harness/puppets/conform_media.py) and skills that the suite poses.
 *
 * A player may serve the session "default" alone, so requests go there and each case has the player to
 * itself. take_player defines these names: $a $b $c $d   audio entries, titled "a" to "d"     $uri_a to
 * $uri_d   their files $rendered     an entry that $skill renders and one for each state, in player.c. The
 * spec numbers only the player's states; the rest are OVOS's codes. */
#pragma once

#include "support/suite.h"

#define OCP "ovos.common_play."
#define AT_THE_PLAYER .needs = MEDIA, .alone = true

/* Starts a case. The player is idle, and is made so again at the end. */
void take_player(Case *t);

/* A request in the default session. The scope holds everything from then on. */
Scope *ask_player(Case *t, const char *verb, const char *data);

/* A selector for a report on the axis "player", "media" or "track". */
const char *state_report(Case *t, const char *axis, const char *state);

/* A selector for the backend's loading of this file. */
const char *track_loaded(Case *t, const char *uri);

/* Controls. Each returns once the player has heard its own reports, which could undo the next request. */
Scope *given_playing(Case *t, const char *request);
Scope *given_rendering(Case *t, bool can_seek);
Scope *given_player_state(Case *t, const char *verb, const char *state);
void given_repeat_track(Case *t);

/* The first track that the backend loads in this scope is `uri`. */
void expect_loads(Case *t, const char *label, const Scope *scope, const char *uri);

/* The status's data now; or as soon as it matches, since a query may overtake a request. */
const json_t *player_status(Case *t);
const json_t *status_reaching(Case *t, const char *pattern);
#define expect_status(t, label, pattern) expect_value(t, label, status_reaching(t, pattern), pattern)
#define given_status(t, label, pattern) given_value(t, label, status_reaching(t, pattern), pattern)

/* The same status after the grace time, for what a request must not have changed. */
const json_t *settled_status(Case *t);

/* Has the backend find that its track has ended ("ocp_stop") or failed ("ocp_error"). */
Scope *backend_reports(Case *t, const char *method);
