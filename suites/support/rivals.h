/* Checks of which pongs count in a poll of several candidates, which STOP-1, CONVERSE-1 and FALLBACK-1 share.
 */
#pragma once

#include "support/poll.h"

/* Enlists $skill_a, $skill_b and $skill_c, shows that $skill_a wins when all claim, and gives the session. */
const char *given_rivals(Case *t, const PollProtocol *protocol);

/* A row of a table of pongs that must not count as claims; the fields are those of `send_pong`. */
typedef struct {
    CaseInfo info;
    const char *flag, *data, *context;
} BadPong;

/* The best candidate sends this pong, and the next one a good claim, which must win. */
void expect_bad_pong_loses(Case *t, const PollProtocol *protocol, const BadPong *pong);

/* The best candidate's claim for one utterance arrives in the round of the next. */
void expect_stale_pong_loses(Case *t, const PollProtocol *protocol);

/* The best candidate claims once the round is over. */
void expect_late_pong_loses(Case *t, const PollProtocol *protocol);

/* The best candidate answers twice, first one way and then the other. */
void expect_first_pong_stands(Case *t, const PollProtocol *protocol);
