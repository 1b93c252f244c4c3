/* What the suites of CONVERSE-1 share. */
#pragma once

#include "support/poll.h"

#define ACTIVE_LIST "ovos.converse.active.list"

/* An age, for support/handlers.h, beyond any time-to-live that a deployment would choose: a week. */
#define ANCIENT "=604800"

/* A session in which `skills` are in both lists and $skill_holder, one of them, awaits a response. */
const char *awaiting_response(Case *t, const char *skills);

/* A list of `count` skills, $skill-0 first, for support/handlers.h. They are a tenth of a second apart. */
const char *numbered_skills(Case *t, int count);

/* A pattern for a frame whose converse_handlers has the skill, in any place. */
const char *lists_owner(Case *t, const char *skill);

/* The ids that the stack lists for this session, in either dialect, parted by spaces. NULL if it gives none.
 */
const char *listed_as_active(Case *t, const char *session);
