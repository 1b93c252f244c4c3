/* The session's two recency lists, active_handlers and converse_handlers, its response_mode and its pipeline.
 *
 * `skills` is a template of ids parted by spaces, head first. Each is 10 s older than the one before it,
 * unless it names its age in seconds: "$skill_a=30 $skill_b=10". Results are templates of a session. */
#pragma once

#include "support/suite.h"

/* A session with the one list `field`. */
const char *handler_list(Case *t, const char *field, const char *skills);

/* Both lists, so that the case does not depend on which one the stack reads. */
const char *recent_skills(Case *t, const char *skills);

/* `session` with a response_mode for `skill` that expires so many seconds from now. */
const char *with_response_mode(Case *t, const char *session, const char *skill, double seconds);

/* `session` (may be NULL) with a pipeline of these stages, parted by spaces. */
const char *with_stages(Case *t, const char *session, const char *stages);

/* The ids in a list of handlers, or of plain ids, parted by spaces. */
const char *handler_ids(Case *t, const json_t *list);

/* The list `field` of the frame's session holds these ids, in this order; "" is an empty or omitted list. */
void expect_listed(Case *t, const char *label, const Frame *frame, const char *field, const char *skills);
#define expect_listed(t, ...) expect_listed(HERE(t), __VA_ARGS__)
