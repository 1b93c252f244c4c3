/* What the suites of CONVERSE-1 share. */
#pragma once

#include "support/poll.h"

#define ACTIVE_LIST "ovos.converse.active.list"

/* An age, for support/handlers.h, beyond any time-to-live that a deployment would choose: a week. */
#define ANCIENT "=604800"

/* A session in which `skills` are engaged and $skill_holder, one of them, awaits a response. */
const char *awaiting_response(Case *t, const char *skills);

/* The two turns that the plugin can win, as rows for CASES. Both are won by $skill_holder, the middle one of
 * $skill_a, $skill_holder and $skill_c. `changes` (may be NULL) is merged into the session. */
typedef struct {
    CaseInfo info;
    bool by_response_mode;
} ReservedTurn;
extern const ReservedTurn reserved_turns[2];
const Frame *given_reserved_dispatch(Case *t, Turn **turn, const char *changes);

/* The ids that the stack lists for this session, in either dialect, parted by spaces. */
const char *listed_as_active(Case *t, const char *session);

/* A list of `count` skills, $skill-0 first, for support/handlers.h. They are a tenth of a second apart. */
const char *numbered_skills(Case *t, int count);

/* Whether the frame's converse_handlers has the skill, in any place. */
void expect_owner(Case *t, const char *label, const Frame *frame, const char *skill, bool listed);

/* One owner declines with this code and another claims: the first stays on the list, or does not. */
void expect_listed_after_code(Case *t, const char *code, bool stays);
