/* The player on a private D-Bus, with the programs of harness/puppets/conform_desktop.py. */
#pragma once

#include "OCP-1/playback.h"

/* Control of external players is on. In the second, export is off, and any session is served. */
extern const Profile with_external_control, with_control_only;

/* use_player, and an open call on the desktop. */
Call *use_desktop(Case *t);

#define BASIC_PLAYER PY(external_player)
#define FULL_PLAYER PY(full_player) /* it can also seek, shuffle and repeat */

/* Starts an external player until the case ends. NAME is a $plain; its calls are "NAME.Pause" and the like,
 * and Python has it as kept[NAME]. */
void start_external(Case *t, Call *desktop, const char *kind, const char *name, const char *status);
void set_external_status(Case *t, Call *desktop, const char *name, const char *status);

/* The control that the player has read an external one's status since now, and has had time to act on it. */
void given_noticed(Case *t, const char *name);
