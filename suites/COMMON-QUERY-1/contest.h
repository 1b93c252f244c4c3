/* Contests between the posed skills alpha, beta and gamma, in whichever dialect the plugin speaks.
 *
 * In the legacy dialect one `question:query` is both ping and request, a skill claims by saying that it is
 * `searching`, and the plugin remembers every skill for good. So the ids are fixed, and no real skill ever
 * joins this stack. */
#pragma once

#include "support/turn.h"

#define QUERY_STAGE "ovos-common-query-pipeline-plugin"
#define QUERY_PING "ovos.common_query.ping"
#define QUERY_PONG "ovos.common_query.pong"
#define QUERY_REQUEST "ovos.common_query.request"
#define QUERY_RESPONSE "ovos.common_query.response"
#define LEGACY_QUERY "question:query"
#define LEGACY_QUERY_RESPONSE "question:query.response"
#define QUERY_OPENING QUERY_PING "|" LEGACY_QUERY
#define QUERY_DISPATCH "*:common_query|question:action*"

#define QUESTION "who invented the $word"

/* The collection ceiling is CONTEST_CEILING seconds. The first also has the transformer `metadata-a`, and the
 * second the puppet `reranker`. */
extern const Profile with_short_contests, with_reranker;
#define CONTEST_CEILING 2.0

typedef struct {
    Turn *turn;
    bool legacy;
    const Frame *opening; /* the ping, or the legacy query */
} Contest;

/* Also makes the posed skills known to a legacy plugin, so it must precede any question, as in
 * `ask_question`. */
bool contests_are_legacy(Case *t);

/* An utterance for the plugin, and then for `second`. `session` may be NULL. */
Turn *ask_question(Case *t, const char *question, const char *session);

/* Waits for the turn's contest to open, as a control. The legacy dialect marks the case. */
Contest await_contest(Case *t, Turn *turn);

/* Claims for a skill. `changes` (may be NULL) is merged into the context. */
void claim_contest(Case *t, const Contest *contest, const char *skill, const char *changes);

/* Claims for these skills, parted by spaces, and waits until each has been asked. */
void enter_contest(Case *t, const Contest *contest, const char *skills);

/* QUESTION, with all three skills entered. */
Contest open_contest(Case *t, const char *session);

/* A response whose answer is `answer`; with NULL, a decline. `changes` as above. Responses go out with no
 * pause, so `let_stack_react` must part those that the plugin is to read in order. */
void respond_as(Case *t, const Contest *contest, const char *skill, const char *answer, double confidence,
                const char *changes);

/* A response whose answer is the skill's own name. */
void offer_answer(Case *t, const Contest *contest, const char *skill, double confidence);

/* All three answer, in this order and surely within the window. */
void offer_answers(Case *t, const Contest *contest, double alpha, double beta, double gamma);

/* Lets the turn end, and gives the answer that was dispatched, or "none". */
const char *winning_answer(Case *t, const Contest *contest);

/* The contest is decided at about this time, on the clock of `now`. A slow machine voids the attempt. */
void expect_contest_ends_by(Case *t, const char *label, const Contest *contest, double deadline);
#define expect_contest_ends_by(t, ...) expect_contest_ends_by(HERE(t), __VA_ARGS__)
