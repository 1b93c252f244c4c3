/* The player on a private D-Bus, with the programs of harness/puppets/conform_desktop.py. */
#pragma once

#include "support/player.h"

/* Export is asked for, since the spec leaves its default open. Control of external players is as shipped. */
extern const Profile with_export;
#define ON_A_DESKTOP .profile = &with_export, .alone = true

/* Control of external players is on. In the second, export is off, and any session is served. */
extern const Profile with_external_control, with_control_only;

/* take_player, and an open call on the desktop. */
Call *take_desktop(Case *t);

/* The MPRIS names on the bus, as soon as there is one. */
const json_t *mpris_names(Case *t, Call *desktop);

/* The control that the player is exported; the next two address it. `arguments` is a JSON array. */
void given_exported(Case *t, Call *desktop);
const json_t *mpris_properties(Case *t, Call *desktop);
Scope *call_mpris(Case *t, Call *desktop, const char *arguments);

/* Starts an external player, whose calls are "NAME.Pause" and the like, until the case ends. NAME is a $word.
 */
void start_external(Case *t, Call *desktop, const char *name, const char *status);
void set_external_status(Case *t, Call *desktop, const char *name, const char *status);

/* The same for one that can also seek, shuffle and repeat. `arguments` is a JSON array: property, value. */
void start_full_external(Case *t, Call *desktop, const char *name, const char *status);
void set_external_property(Case *t, Call *desktop, const char *name, const char *arguments);

/* The control that the player has read an external one's status since now, and has had time to act on it. */
void given_noticed(Case *t, const char *name);
