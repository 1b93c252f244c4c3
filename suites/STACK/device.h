/* A stack with skills as a device has them: one that core loads itself, and one under ovos-workshop's
 * launcher. Both are harness/puppets/conform_device_skill.py. */
#pragma once

#include "support/turn.h"

typedef struct {
    const char *name, *id;
    const char *phrase; /* of its intent `go`; the slot {thing} follows */
} DeviceSkill;

extern const DeviceSkill installed_skill, launched_skill;

extern const Profile on_a_device;

/* Comes first, with the control that the installed skill has loaded. When the case ends the launcher is
 * stopped, and whatever else it stopped is started. */
void use_device(Case *t);

/* Does not wait. */
void launch_skill(Case *t);

/* Waits until the skill has loaded and the stack has come to rest; false if it does not load. */
bool await_loaded(Case *t, const Scope *since, const DeviceSkill *skill);

/* Launches the skill, with the control that it loads. */
void given_launched(Case *t);

/* Waits out a bus client's pause between two tries to connect; false if the service does not come. */
bool await_connected(Case *t, const Scope *since, const char *service);

/* The skill's phrase and `thing`, through the real matcher. `session` may be NULL. */
Turn *say_to_skill(Case *t, const DeviceSkill *skill, const char *thing, const char *session);

/* The control that a turn reaches the skill's intent. */
void given_it_works(Case *t, const DeviceSkill *skill);

/* Its intent and its fallback are each reached once, and it is heard. */
void expect_it_works(Case *t, const DeviceSkill *skill);

/* The audio service renders what the skill says. */
void expect_it_is_voiced(Case *t, const DeviceSkill *skill);

/* Core, the audio service and the launcher each connect. If so it waits until they are ready, and is true. */
bool expect_all_to_join(Case *t, const Scope *since);
